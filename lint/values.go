package lint

import (
	"github.com/synclint/synclint/lint/internal/unread"
)

// UnreadValue is a key of an Application's Helm values that its chart cannot read.
type UnreadValue struct {
	Application *Application
	Chart       string
	// Key is the path of the key. Meant is a path close to it that the chart does read, or nil.
	Key, Meant []string
	// At is shown without the value, since a key that is misspelt cannot say that it holds a secret.
	At Place
}

// UnreadValues returns the keys that no template can read. It leaves out those whose text may serve something else:
// another chart, an ApplicationSet's generator, or a YAML alias.
func (r *Repository) UnreadValues() []UnreadValue {
	return convert(unread.Values(r.snapshot.Fleet, r.snapshot.Locator), func(value unread.Value) UnreadValue {
		at := Place{Path: value.Place.Path, Line: value.Place.Line, Field: value.Place.Field, Key: true, masked: true}
		if at.Path == "" {
			at.Object = r.object(value.App.Manifest)
		}
		return UnreadValue{Application: r.apps[value.App], Chart: value.Chart, Key: value.Path, Meant: value.Meant, At: at}
	})
}
