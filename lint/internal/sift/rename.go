package sift

import (
	"regexp"
	"sync"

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

// renames holds the Applications that only one side of a change has, each with a pattern for its name as a word.
type renames map[holder]func() *regexp.Regexp

func renamesBetween(base, head *fleet.Fleet) renames {
	inBase, inHead := holdersOf(base), holdersOf(head)
	found := renames{}
	for _, side := range []map[holder]bool{inBase, inHead} {
		for h := range side {
			if inBase[h] != inHead[h] {
				found[h] = sync.OnceValue(func() *regexp.Regexp {
					return regexp.MustCompile(`\b` + regexp.QuoteMeta(h.name) + `\b`)
				})
			}
		}
	}
	return found
}

// acrossMoves is a key under which an occurrence of an Application that has gone equals the same one of an Application
// that has come, if the objects keep their names.
func (r renames) acrossMoves(o *Occurrence) Identity {
	id := o.Identity()
	if r[holder{o.Application, o.Environment}] != nil {
		id.Application, id.Environment = "*", ""
	}
	return id
}

// acrossRenames is acrossMoves for an Application whose name is also in those of its namespace and its objects.
func (r renames) acrossRenames(o *Occurrence) Identity {
	name := r[holder{o.Application, o.Environment}]
	if name == nil {
		return o.Identity()
	}
	id := wording(0)(o)
	id.Application, id.Environment = "*", ""
	id.Resource = name().ReplaceAllString(id.Resource, "*")
	id.Cause = name().ReplaceAllString(id.Cause, "*")
	return id
}
