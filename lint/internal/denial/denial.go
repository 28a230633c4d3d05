// Package denial says what comes of the policies' verdicts on a fleet: which objects a quota has no room for, and what
// each denial does to its Application's sync. It runs after the verdicts, as it needs them all, and the order of each sync.
package denial

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/plan"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/chain"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/policy/podsecurity"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Denial is a policy's objection to an object, or to what a controller creates for it.
type Denial struct {
	chain.Violation
	Object *fleet.Object
	Effect verdict.Effect
	// Outrun is set if the first sync applies the object before the policy, so that only a later change is refused.
	Outrun bool
	Doubts []doubt.Doubt
	// Places holds where the policy says so, and then what binds it.
	Places []Place
	// Tightening is set if an edit to the policy, since the base revision, brings it about.
	Tightening *Tightening
	// Admitted and Copies say, for a quota, how many fit of how many. Sharers holds what has taken the rest.
	Admitted, Copies int
	Sharers          []*fleet.Object
}

// Place is a field of an object in Git.
type Place struct {
	Object *fleet.Object
	Field  string
}

// All returns the denials in a fleet, given what the policies say to each of its Applications. change may be nil.
func All(apps []*fleet.App, verdicts [][]verdict.Judged, sites *site.Sites, change *fleet.Pairing) []Denial {
	var all []Denial
	var books books
	for i, app := range apps {
		judged := verdicts[i]
		if !slices.ContainsFunc(judged, func(j verdict.Judged) bool { return len(j.Violations)+len(j.Demands) > 0 }) {
			continue
		}
		s := newSync(app, sites)
		judged = slices.SortedStableFunc(slices.Values(judged), func(a, b verdict.Judged) int {
			return cmp.Compare(s.moments[app.At(a.Object)].order, s.moments[app.At(b.Object)].order)
		})
		for _, j := range judged {
			object := app.At(j.Object)
			denials := books.charge(object, j.Demands)
			for _, violation := range j.Violations {
				denials = append(denials, Denial{Violation: violation, Object: object})
			}
			for _, d := range denials {
				d = s.complete(d, j.Doubt)
				if change != nil && d.Mode == policy.Enforce && d.Kind != policy.Broken {
					d.Tightening = tighteningOf(d, change)
				}
				all = append(all, d)
			}
		}
	}
	return all
}

// sync is the order in which one Application applies its objects.
type sync struct {
	site    site.Site
	moments map[*fleet.Object]moment
}

type moment struct {
	// step counts the waves, and order the objects.
	step, order int
	// awaited is set if the sync waits for the object to be healthy.
	awaited bool
}

func newSync(app *fleet.App, sites *site.Sites) sync {
	s := sync{site: sites.Destination(app), moments: map[*fleet.Object]moment{}}
	for i, step := range plan.Steps(app) {
		for _, object := range step.Objects {
			if _, isEarlier := s.moments[object]; !isEarlier {
				s.moments[object] = moment{step: i, order: len(s.moments)}
			}
		}
		for _, object := range step.Waits {
			at := s.moments[object]
			at.awaited = true
			s.moments[object] = at
		}
	}
	return s
}

func (s sync) complete(d Denial, ofSchema doubt.Doubt) Denial {
	d.Doubts = append(d.Doubts, ofSchema)
	if len(d.Unevaluated) > 0 {
		d.Doubts = append(d.Doubts, doubt.MutatedUnseen.Of(d.Unevaluated[0].String()))
	}
	if !d.Object.IsSynced() {
		d.Doubts = append(d.Doubts, doubt.HookRuns.Doubt())
	}
	for _, source := range d.Sources {
		s.addSource(&d, source)
	}
	s.addNamespace(&d)
	d.Doubts = phrase.Distinct(slices.DeleteFunc(d.Doubts, func(d doubt.Doubt) bool { return !d.Exists() }))
	switch {
	case d.Mode != policy.Enforce, d.Outrun, d.IsTolerated:
		d.Effect = verdict.NoEffect
	case d.Child == "":
		d.Effect = verdict.SyncFails
	case s.moments[d.Object].awaited:
		d.Effect = verdict.SyncHangs
	default:
		d.Effect = verdict.Unhealthy
	}
	return d
}

func (s sync) addSource(d *Denial, source policy.Source) {
	if source.GroupKind == manifest.Namespace {
		s.addLabel(d, source)
		return
	}
	held, found := s.site.Find(fleet.Key(source.Key))
	if !found {
		return
	}
	d.Places = append(d.Places, Place{held.Source, source.Field})
	d.Doubts = append(d.Doubts, held.Doubt)
	if kyverno.IsPolicy(source.GroupKind) {
		d.Doubts = append(d.Doubts, s.site.KyvernoDoubt())
	}
	own := s.moments[d.Object]
	at, isOwn := s.moments[held.Source]
	switch {
	case isOwn && at.step > own.step:
		d.Outrun = true
	case isOwn && at.order > own.order:
		d.Doubts = append(d.Doubts, doubt.InForce.Of(d.Policy.String()))
	}
}

// addLabel finds who gives a namespace a label.
func (s sync) addLabel(d *Denial, source policy.Source) {
	for _, held := range s.site.Declarations(source.Name) {
		if manifest.Has(held.Object().Body, source.Field) {
			field := held.Field + manifest.Pointer(manifest.Keys(source.Field)[1:]...)
			d.Places = append(d.Places, Place{held.Source, field})
			d.Doubts = append(d.Doubts, held.Doubt)
			return
		}
	}
}

// addNamespace adds the doubts about a namespace that a denial may have read, or found without a label.
func (s sync) addNamespace(d *Denial) {
	isByDefault := d.Policy.Kind == podsecurity.Kind && len(d.Sources) == 0
	isBound := len(d.Sources) > 1
	if !isByDefault && !isBound {
		return
	}
	for _, held := range s.site.Declarations(d.Object.Namespace) {
		d.Doubts = append(d.Doubts, held.Doubt)
		// Argo CD does not look after such a namespace, and on Talos people label it by hand.
		if isByDefault && held.IsBare {
			d.Doubts = append(d.Doubts, doubt.LabelledByHand.Of(d.Object.Namespace))
			return
		}
	}
	if unrendered := s.site.Unrendered(d.Object.Namespace); isByDefault && len(unrendered) > 0 {
		d.Doubts = append(d.Doubts, doubt.LabelledUnseen.Of(unrendered[0].Name()))
	}
}
