package fix

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/sift"
)

// reach foresees, without another run, which other objects an edit would change because they are made from its text.
type reach struct {
	tree *sift.Tree
	// families holds those of the objects that an edit is wanted for.
	families map[family][]*fleet.Object
	// wanted holds the edits of all findings that are not suppressed.
	wanted map[wish]bool
	// bystanders remembers the answers of bystanderOf, which are alike for all objects of one text.
	bystanders map[textChange]*fleet.Object
}

// family is the objects that may be made from one text.
type family struct {
	kind, path string
	line       int
}

func familyOf(object *fleet.Object) family {
	origin := object.Origin
	for holder := object; holder.Owner != nil && holder.Owner.IsSet; holder = holder.Owner.Manifest {
		origin = holder.Owner.Manifest.Origin
	}
	return family{object.GroupKind().Kind, origin.Path, origin.Line}
}

// change is an edit without its object.
type change struct {
	action       edit.Action
	field, value string
}

func changeOf(e sift.Edit) change {
	// Each of several objects may add an item of its own to one list.
	if e.Action == edit.Append {
		return change{action: e.Action, field: e.Field}
	}
	return change{e.Action, e.Field, string(manifest.JSON(e.Value))}
}

type wish struct {
	object *fleet.Object
	change
}

type textChange struct {
	family
	at spotKey
	change
}

type spotKey struct {
	path, pointer string
	manifest.Position
}

func keyOf(spot locate.Spot) spotKey { return spotKey{spot.Path, spot.Pointer, spot.Position} }

// editsOf yields the edits of some occurrences' reports, each with its object.
func editsOf(occurrences []*sift.Occurrence) iter.Seq[sift.Edit] {
	return func(yield func(sift.Edit) bool) {
		for _, report := range (&sift.Finding{Occurrences: occurrences}).Reports() {
			for _, e := range report.Edits {
				e.Object = cmp.Or(e.Object, report.Object)
				if e.Object != nil && !yield(e) {
					return
				}
			}
		}
	}
}

func newReach(result *sift.Result) *reach {
	r := &reach{
		tree:       result.Tree,
		families:   map[family][]*fleet.Object{},
		wanted:     map[wish]bool{},
		bystanders: map[textChange]*fleet.Object{},
	}
	for e := range editsOf(result.Unwanted) {
		r.wanted[wish{e.Object, changeOf(e)}] = true
		r.families[familyOf(e.Object)] = nil
	}
	for _, app := range result.Fleet.All() {
		objects := app.Objects
		if app.IsRoot() {
			objects = append(slices.Clip(objects), app.Manifest)
		}
		for _, object := range objects {
			if relatives, isEdited := r.families[familyOf(object)]; isEdited {
				r.families[familyOf(object)] = append(relatives, object)
			}
		}
	}
	return r
}

// bystander returns an object that a finding's edits would change although no finding asks for that, or nil.
func (r *reach) bystander(finding sift.Finding) *fleet.Object {
	for e := range editsOf(finding.Occurrences) {
		if other := r.bystanderOf(e); other != nil {
			return other
		}
	}
	return nil
}

func (r *reach) bystanderOf(e sift.Edit) *fleet.Object {
	relatives := r.families[familyOf(e.Object)]
	if len(relatives) < 2 {
		return nil
	}
	spot := r.tree.Locator.Field(e.Object, e.Field)
	key := textChange{familyOf(e.Object), keyOf(spot), changeOf(e)}
	if other, isKnown := r.bystanders[key]; isKnown {
		return other
	}
	r.bystanders[key] = nil
	for _, other := range relatives {
		if !r.wanted[wish{other, key.change}] && wouldChange(e, other) && r.isMadeFrom(other, spot, e) {
			r.bystanders[key] = other
			break
		}
	}
	return r.bystanders[key]
}

// wouldChange reports whether an edit makes a difference to an object.
func wouldChange(e sift.Edit, object *fleet.Object) bool {
	value, has := manifest.Lookup(object.Body, e.Field)
	switch e.Action {
	case edit.Set:
		return !has || !bytes.Equal(manifest.JSON(value), manifest.JSON(e.Value))
	case edit.Append:
		return true
	}
	return has
}

// isMadeFrom reports whether another object would take the edit's field from the spot that is edited.
func (r *reach) isMadeFrom(other *fleet.Object, edited locate.Spot, e sift.Edit) bool {
	own := r.tree.Locator.Field(other, e.Field)
	if keyOf(own) == keyOf(edited) {
		return true
	}
	// What is added to a plain base reaches every overlay that does not set the field itself.
	isInBase := edited.Sketch == nil && edited.Path == other.Origin.Path && other.Origin.Item == e.Object.Origin.Item
	return isInBase && !manifest.Has(other.Body, e.Field)
}

// withCaution adds to a remedy that following it to the letter would change a bystander too.
func withCaution(remedy string, bystander *fleet.Object) string {
	name := bystander.Resource().Label()
	if bystander.Owner != nil {
		name += " of " + bystander.Owner.Name()
	}
	caution := "the same text makes " + name + ", so write the change where it does not reach that"
	if strings.Contains(remedy, "\n") {
		return remedy + "\n# " + caution
	}
	return remedy + "; " + caution
}
