package diff

import (
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var crdStatus = &mutator.Mutator{
	ID: "crd-status", Remedy: "delete status", Ignore: ".status",
	Cause: "the API server fills the empty status, which ignoreResourceStatusField has Argo CD compare",
}

// compareCRDStatus adds the placeholders that generators leave in a CRD's status to the diff, where the settings do not
// hide them. What the status of any other kind becomes is not known, and is taken to be only an addition.
func (c *comparison) compareCRDStatus() {
	if c.kind != manifest.CRD || c.settings.IgnoresStatus(c.kind) {
		return
	}
	for _, filled := range []struct {
		field string
		value any
	}{
		{"/status/acceptedNames/kind", manifest.Get(c.target, "spec", "names", "kind")},
		{"/status/acceptedNames/plural", manifest.Get(c.target, "spec", "names", "plural")},
		{"/status/conditions", []any{manifest.Map{"type": "Established", "status": "True"}}},
		{"/status/storedVersions", []any{storageVersion(c.target)}},
	} {
		if declared, has := manifest.Lookup(c.target, filled.field); has && manifest.IsZero(declared) {
			c.Live, c.comparesStatus = manifest.Set(c.Live, filled.field, filled.value), true
			c.Changes = append(c.Changes, cluster.Change{Kind: cluster.Mutated, Field: filled.field, Stage: mutator.Server, Mutator: crdStatus})
		}
	}
	if c.comparesStatus {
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
