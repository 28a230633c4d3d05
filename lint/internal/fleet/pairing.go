package fleet

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
)

// Pairing says which Application before a change is which after it.
type Pairing struct {
	Base, Head    *Fleet
	before, after map[*App]*App
	// live holds the objects of an Application of the base, once they are asked for.
	live memo.Table[*App, map[Key]*Object]
}

// Pair pairs the Applications of two states. Those of one identity are told apart by their environment and their
// installation, as far as that is needed: a root's file may have been moved.
func Pair(base, head *Fleet) *Pairing {
	p := &Pairing{Base: base, Head: head, before: map[*App]*App{}, after: map[*App]*App{}}
	p.pairBy(func(id AppID) AppID { return id })
	p.pairBy(func(id AppID) AppID { return AppID{Identity: id.Identity, Environment: id.Environment} })
	p.pairBy(func(id AppID) AppID { return AppID{Identity: id.Identity} })
	// Both states are read with one configuration.
	for i, outside := range head.Outside {
		p.before[outside.App] = base.Outside[i].App
	}
	return p
}

// pairBy pairs the Applications that are left, where each side has only one with a key.
func (p *Pairing) pairBy(key func(AppID) AppID) {
	unpaired := func(apps []*App, paired map[*App]*App) map[AppID][]*App {
		byKey := map[AppID][]*App{}
		for _, app := range apps {
			if paired[app] == nil {
				byKey[key(app.ID)] = append(byKey[key(app.ID)], app)
			}
		}
		return byKey
	}
	earlier := unpaired(p.Base.Apps, p.after)
	for k, later := range unpaired(p.Head.Apps, p.before) {
		if len(later) == 1 && len(earlier[k]) == 1 {
			p.before[later[0]] = earlier[k][0]
			p.after[earlier[k][0]] = later[0]
		}
	}
}

// Before returns what an Application of the head was in the base, or nil. A nil Pairing has no base.
func (p *Pairing) Before(app *App) *App {
	if p == nil {
		return nil
	}
	return p.before[app]
}

// Earlier returns what an object of the head was in the base, or nil. That is an object which the same Application
// applied under the same name, or the manifest of the same Application.
func (p *Pairing) Earlier(object *Object) *Object {
	if owner := p.Before(object.Owner); owner != nil && !owner.IsSet {
		return p.live.Get(owner, owner.appliedByKey)[object.Key()]
	}
	if defined := p.Before(p.Head.DefinedBy(object)); defined != nil {
		return defined.Manifest
	}
	return nil
}

func (a *App) appliedByKey() map[Key]*Object {
	applied := map[Key]*Object{}
	for _, object := range a.Objects {
		if object.IsApplied() && object.Name() != "" {
			applied[object.Key()] = object
		}
	}
	return applied
}

// After returns what an Application of the base is in the head, or nil.
func (p *Pairing) After(app *App) *App { return p.after[app] }

// ChangedField returns the field of an Application of the head that most likely makes it render other things: one in
// its sources, generators or destination that differs from the base, or else its first source or generator.
func (p *Pairing) ChangedField(app *App) string {
	blocks := []string{"/spec/sources", "/spec/source", "/spec/generators"}
	i := slices.IndexFunc(blocks, func(block string) bool { return manifest.Has(app.Object, block) })
	if i < 0 {
		return "/spec"
	}
	before := p.Before(app)
	if before == nil {
		return blocks[i]
	}
	differences := manifest.Differences(manifest.Map(before.Object), manifest.Map(app.Object))
	changed := slices.DeleteFunc(differences, func(field string) bool {
		isRelevant := manifest.Within(field, blocks[i]) || manifest.Within(field, "/spec/destination")
		return !isRelevant || !manifest.Has(app.Object, field)
	})
	if len(changed) == 0 {
		return blocks[i]
	}
	return slices.Min(changed)
}
