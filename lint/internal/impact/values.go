package impact

import (
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/secret"
)

// Value is one field of an update, with secrets masked. A side that lacks the field is nil.
type Value struct {
	Field         string
	Before, After any
}

// Values returns what an update changes.
func (i *Impact) Values(c *Change) []Value {
	if len(c.Fields) == 0 {
		return nil
	}
	before, after := secret.MaskDiff(c.After.GroupKind(), c.Before.Body, c.After.Body, i.secrets())
	values := make([]Value, len(c.Fields))
	for i, field := range c.Fields {
		values[i].Field = field
		values[i].Before, _ = manifest.Lookup(before, field)
		values[i].After, _ = manifest.Lookup(after, field)
	}
	return values
}

// secretsOf collects the values of all Secrets, which other objects and the Applications' Helm values may repeat.
func secretsOf(apps []*fleet.App) *secret.Values {
	values := &secret.Values{}
	for _, app := range apps {
		for _, object := range app.Objects {
			if object.GroupKind() == manifest.Secret {
				values.AddObject(object.Body)
			}
		}
	}
	return values
}
