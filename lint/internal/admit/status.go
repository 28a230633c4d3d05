package admit

import (
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var crdStatus = &mutator.Mutator{
	ID: "crd-status", Remedy: "delete status", Ignore: ".status",
	Cause: "the API server fills the empty status, which ignoreResourceStatusField has Argo CD compare",
}

// fillStatus fills the blanks that generators leave in a CRD's status, where Argo CD compares it. What the status of
// any other kind becomes is not known, and is taken to be only an addition.
func (c *chain) fillStatus() {
	if c.Key.GroupKind != manifest.CRD || !c.ComparesStatus {
		return
	}
	for _, filled := range []struct {
		field string
		value any
	}{
		{"/status/acceptedNames/kind", manifest.Get(c.Object, "spec", "names", "kind")},
		{"/status/acceptedNames/plural", manifest.Get(c.Object, "spec", "names", "plural")},
		{"/status/conditions", []any{manifest.Map{"type": "Established", "status": "True"}}},
		{"/status/storedVersions", []any{storageVersion(c.Object)}},
	} {
		if declared, has := manifest.Lookup(c.Object, filled.field); has && manifest.IsZero(declared) {
			c.Live = manifest.Set(c.Live, filled.field, filled.value)
			c.HasStatus = true
			c.Changes = append(c.Changes, Change{Kind: Mutated, Field: filled.field, Stage: mutator.Server, Mutator: crdStatus})
		}
	}
	if c.HasStatus {
		c.Admitted = manifest.Set(c.Admitted, "/status", c.Live["status"])
	}
}

func storageVersion(crd manifest.Object) string {
	for _, version := range manifest.Maps(crd, "spec", "versions") {
		if version["storage"] == true {
			return manifest.String(version, "name")
		}
	}
	return ""
}
