package managed

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// FuzzOwners asks that no managedFields make it panic, and that it names no more owners than there are entries.
func FuzzOwners(f *testing.F) {
	f.Add(`{f:spec: {f:ports: {'k:{"port":80}': {.: {}, f:name: {}}}}}`, "/spec/ports/0/name")
	f.Add(`{f:spec: {f:tags: {'v:"a"': {}, 'i:1': {}}}}`, "/spec/tags/0")
	f.Fuzz(func(t *testing.T, fields, field string) {
		object, err := manifest.ParseMap([]byte(`{spec: {ports: [{port: 80, name: a}], tags: [a]},
  metadata: {managedFields: [{manager: m, fieldsV1: ` + fields + `}]}}`))
		if err != nil {
			return
		}
		managed := Of(object)
		if len(managed.Owners(object, field)) > len(managed.Entries) || len(managed.Claimants(object, field)) > len(managed.Entries) {
			t.Error("an entry is named twice")
		}
	})
}
