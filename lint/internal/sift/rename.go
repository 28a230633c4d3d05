package sift

import (
	"regexp"

	"github.com/synclint/synclint/lint/internal/fleet"
)

// holder is an Application as occurrences name it.
type holder struct{ name, environment string }

func holdersOf(f *fleet.Fleet) map[holder]bool {
	holders := map[holder]bool{}
	for _, app := range f.Apps {
		holders[holder{app.Name(), app.Environment}] = true
	}
	return holders
}

// acrossRenames returns a key under which an occurrence of an Application that has gone equals the same one of an
// Application that has come. The old name is often that of the namespace and of the objects too.
func acrossRenames(base, head *fleet.Fleet) func(*Occurrence) Identity {
	inBase, inHead := holdersOf(base), holdersOf(head)
	return func(o *Occurrence) Identity {
		own := holder{o.Application, o.Environment}
		if inBase[own] == inHead[own] {
			return o.Identity()
		}
		name := regexp.MustCompile(`\b` + regexp.QuoteMeta(o.Application) + `\b`)
		id := wording(0)(o)
		id.Application, id.Environment = "*", ""
		id.Resource = name.ReplaceAllString(id.Resource, "*")
		id.Cause = name.ReplaceAllString(id.Cause, "*")
		return id
	}
}

// acrossMoves is acrossRenames for an Application whose objects keep their names, which may hold the old one.
func acrossMoves(base, head *fleet.Fleet) func(*Occurrence) Identity {
	inBase, inHead := holdersOf(base), holdersOf(head)
	return func(o *Occurrence) Identity {
		id := o.Identity()
		if own := (holder{o.Application, o.Environment}); inBase[own] != inHead[own] {
			id.Application, id.Environment = "*", ""
		}
		return id
	}
}
