package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/source"
)

// Held is an object that a sync puts on a cluster, and that a policy is or reads.
type Held struct {
	*holding
	// Doubt is set if it may be on another cluster, or in another form.
	Doubt doubt.Doubt
}

// holding is a Held, whichever Application asks.
type holding struct {
	ID fleet.ObjectID
	// Source is the object in Git. For a namespace it may be the manifest of the Application that creates it.
	Source *fleet.Object
	// Field is where, in Source, the object's metadata stands.
	Field string
	// Object returns it as it is sent to the cluster.
	Object func() policy.Object
	// IsBare is set for a namespace that CreateNamespace=true makes without any metadata.
	IsBare bool

	app  *fleet.App
	name string
	// digest sums up the object. mark sums up its ID and all that it is made from, which is quicker.
	digest, mark func() source.Digest
}

// shelf holds the objects of one kind in one namespace. Each Namespace is on a shelf of its own, under its name.
type shelf struct {
	kind      manifest.GroupKind
	namespace string
}

func shelve(apps []*fleet.App) map[shelf][]*holding {
	shelves := map[shelf][]*holding{}
	add := func(app *fleet.App, index fleet.Index, key fleet.Key, object func() policy.Object) *holding {
		id := fleet.ObjectID{App: app.ID, Index: index}
		h := &holding{ID: id, Source: app.At(index), Field: "/metadata", app: app, name: key.Name}
		h.Object = sync.OnceValue(object)
		h.digest = sync.OnceValue(func() source.Digest {
			return sha256.Sum256(manifest.JSON([]any{h.Object().Body, manifest.SortedKeys(h.Object().Unknown)}))
		})
		h.mark = sync.OnceValue(h.sum)
		at := shelf{key.GroupKind, key.Namespace}
		if key.GroupKind == manifest.Namespace {
			at.namespace = key.Name
		}
		shelves[at] = append(shelves[at], h)
		return h
	}
	for _, app := range apps {
		if app.IsSet {
			continue
		}
		destination := fleet.Key{GroupKind: manifest.Namespace, Name: app.Destination().Namespace}
		createsNamespace := destination.Name != "" && app.HasSyncOption("CreateNamespace=true")
		for i, object := range app.Objects {
			if object.IsSynced() {
				add(app, fleet.Index(i), object.Key(), func() policy.Object { return AsSent(object, object.Body) })
				// Argo CD leaves a namespace to its manifest.
				createsNamespace = createsNamespace && object.Key() != destination
			}
		}
		if createsNamespace {
			h := add(app, fleet.ManifestIndex, destination, func() policy.Object { return createdNamespace(app) })
			h.Field = managedMetadata
			h.IsBare = !manifest.Has(app.Object, managedMetadata)
		}
	}
	return shelves
}

func (h *holding) sum() source.Digest {
	if h.ID.Index == fleet.ManifestIndex {
		return sha256.Sum256(fmt.Append(nil, h.digest(), h.ID))
	}
	o := h.Source
	data, _ := o.Body.AppendBinary(make([]byte, 0, o.Head.Size)) // A render holds only JSON values.
	return sha256.Sum256(fmt.Append(data, h.ID, o.Namespace, o.Marks(), o.Unstable, o.Unknown, h.app.StandIn.Exists()))
}

const managedMetadata = "/spec/syncPolicy/managedNamespaceMetadata"

func createdNamespace(app *fleet.App) policy.Object {
	managed := manifest.MapAt(app.Object, manifest.Keys(managedMetadata)...)
	metadata := manifest.Merge(managed, manifest.Map{"name": app.Destination().Namespace})
	return withUnknowns(manifest.Object{"apiVersion": "v1", "kind": manifest.Namespace.Kind, "metadata": metadata}, nil)
}

// AsSent gives a form of an object its namespace and its tracking mark, and notes which of its values are unknown.
func AsSent(object *fleet.Object, body manifest.Object) policy.Object {
	form := *object
	form.Body = manifest.Remove(body, "/metadata/namespace")
	return withUnknowns(form.AsApplied(), slices.Concat(object.Unstable, object.Unknown, object.MadeUp()))
}

func withUnknowns(body manifest.Object, unknown []string) policy.Object {
	object := policy.Object{Body: body, Unknown: map[string]policy.Missing{}}
	for _, field := range slices.Concat(unknown, kyverno.Placeholders(body, apiserver.Placeholders(body))) {
		object.Unknown[field] = policy.Missing{Kind: policy.MissingValue}
	}
	return object
}

// onShelf returns what is here. The Application's own objects come first, then those that are surely on its cluster.
func (s Site) onShelf(at shelf) []Held {
	var here []Held
	for _, h := range s.cluster.shelves()[at] {
		if s.has(h.app) {
			here = append(here, Held{holding: h, Doubt: s.Doubt(h.app)})
		}
	}
	slices.SortStableFunc(here, func(a, b Held) int {
		return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(s.distance(a), s.distance(b)))
	})
	return here
}

func (s Site) distance(h Held) int {
	switch {
	case h.app == s.app:
		return 0
	case !h.Doubt.Exists():
		return 1
	}
	return 2
}

// Held returns the objects of a kind in a namespace, in the order of their names. Of several with one name it returns
// the nearest. Callers share the result.
func (s Site) Held(kind manifest.GroupKind, namespace string) []Held {
	at := shelf{kind, namespace}
	holdings := s.cluster.shelves()[at]
	if len(holdings) == 0 {
		return nil
	}
	view := shelfView{cluster: s.cluster, shelf: at, installation: s.app.Installation}
	if s.app.Installation.Merged {
		view.root = s.app.Root
	}
	if slices.ContainsFunc(holdings, func(h *holding) bool { return h.app == s.app }) {
		view.holder = s.app
	}
	return s.sites.held.Get(view, func() []Held { return s.nearest(at) })
}

// shelfView is all that Held depends on, which many Applications have in common.
type shelfView struct {
	cluster *cluster
	shelf
	installation *fleet.Installation
	root         int
	// holder is the Application that asks, if it has put something on the shelf.
	holder *fleet.App
}

func (s Site) nearest(at shelf) []Held {
	var distinct []Held
	for _, h := range s.onShelf(at) {
		last := len(distinct) - 1
		if last < 0 || distinct[last].name != h.name {
			distinct = append(distinct, h)
		} else if !h.Doubt.Exists() && !manifest.Equal(h.Source.Body["spec"], distinct[last].Source.Body["spec"]) {
			distinct[last].Doubt = doubt.Rival.Of(h.app.Name()).With(h.Source.Key().Label())
		}
	}
	for i, h := range distinct {
		distinct[i].Doubt = cmp.Or(h.Doubt, h.app.StandIn)
	}
	return distinct
}

// Find returns the object with a key, if it is here.
func (s Site) Find(key fleet.Key) (Held, bool) {
	all := s.Held(key.GroupKind, key.Namespace)
	i := slices.IndexFunc(all, func(h Held) bool { return h.name == key.Name })
	if i < 0 {
		return Held{}, false
	}
	return all[i], true
}

// Declarations returns what gives a namespace its metadata or, if nothing does, what creates it.
func (s Site) Declarations(namespace string) []Held {
	all := s.onShelf(shelf{manifest.Namespace, namespace})
	for _, isBetter := range []func(Held) bool{
		func(h Held) bool { return !h.IsBare },
		func(h Held) bool { return !h.Doubt.Exists() },
	} {
		if slices.ContainsFunc(all, isBetter) {
			all = slices.DeleteFunc(all, func(h Held) bool { return !isBetter(h) })
		}
	}
	// Whoever else creates it, the namespace is the same.
	if len(all) > 0 && all[0].IsBare {
		return all[:1]
	}
	return all
}

// Namespace returns what is known of a namespace here. Where its declarations disagree, the value is unknown.
func (s Site) Namespace(name string) *policy.Namespace {
	declarations := s.Declarations(name)
	if len(declarations) == 0 {
		return policy.UnseenNamespace(name)
	}
	merged := declarations[0].Object()
	for _, declaration := range declarations[1:] {
		other := declaration.Object()
		for _, section := range []string{"labels", "annotations"} {
			for key, value := range manifest.MapAt(other.Body, "metadata", section) {
				field := manifest.Pointer("metadata", section, key)
				earlier, isSet := manifest.Lookup(merged.Body, field)
				if isSet && !manifest.Equal(earlier, value) || len(other.UnknownAt(field)) > 0 {
					merged = merged.WithUnknown(field, policy.Missing{Kind: policy.MissingNamespace, Name: name})
				}
				merged.Body = manifest.Set(merged.Body, field, value)
			}
		}
	}
	return policy.NewNamespace(merged)
}
