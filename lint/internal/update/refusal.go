package update

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Kind is a way in which an update is refused.
type Kind int

// The kinds.
const (
	// Invalid is any other, which the server's Detail explains.
	Invalid Kind = iota
	Immutable
	// Frozen is a change to a ConfigMap or Secret that is marked immutable.
	Frozen
	// Shrunk is a claim that asks for less.
	Shrunk
	// Leftover is a field that the old object has, and that the apply does not remove although the new one rules it out.
	Leftover
	// Guarded is refused by an operator's webhook. Detail is the catalogue's verdict.
	Guarded
)

// Refusal is one reason why an update fails, although the new manifest could be created.
type Refusal struct {
	// Field is the pointer of what is refused, and Changed holds those of the manifest's edits that bring that about.
	Field   string
	Changed []string
	Kind    Kind
	Detail  string
	// HoldsData is set if deleting the object would lose data.
	HoldsData bool
	Doubts    []doubt.Doubt
}

func withDoubt(refusals []Refusal, d doubt.Doubt) []Refusal {
	for i := range refusals {
		refusals[i].Doubts = append(refusals[i].Doubts, d)
	}
	return refusals
}

// write is a trial under one schema and method.
type write struct {
	*trial
	schema *apiserver.Schema
	by     method
	// live is the stored object, and written what the sync asks to have in its place.
	live, written manifest.Object
}

func (w write) request(object manifest.Object) apiserver.Request {
	return apiserver.Request{Object: object, Schema: w.schema}
}

// refusals returns those that are due to the update, and not to the manifest by itself.
func (w write) refusals() []Refusal {
	found := w.server.ValidateUpdate(w.request(w.written), w.live).Refusals
	if len(found) == 0 {
		return nil
	}
	// What the server would not create is not there to be updated, or is only a patch of what is.
	if len(w.server.Validate(w.request(w.last)).Refusals) > 0 && w.schema == nil {
		return nil
	}
	onCreation := w.server.AsItStands(w.request(w.desired))
	after := w.server.Default(w.written)
	if w.schema != nil {
		after = w.server.Stored(w.request(w.written))
	}
	var refusals []Refusal
	for _, r := range found {
		if slices.ContainsFunc(onCreation, r.IsLike) {
			continue
		}
		for _, field := range w.narrow(r, after) {
			isNew := !slices.ContainsFunc(refusals, func(other Refusal) bool { return other.Field == field })
			if refusal, stands := w.describe(r, field, after); stands && isNew {
				refusals = append(refusals, refusal)
			}
		}
	}
	if w.by == replace {
		return w.ofEdits(refusals)
	}
	return refusals
}

// ofEdits sums up the refusals of a replacement, which also drops all that the server had filled in. It keeps those of
// the manifest's own edits, or else the first.
func (w write) ofEdits(refusals []Refusal) []Refusal {
	var kept []Refusal
	for _, refusal := range refusals {
		edits := slices.DeleteFunc(w.editsNear(refusal.Field), func(edit string) bool { return !manifest.Within(edit, refusal.Field) })
		if len(edits) > 0 {
			refusal.Changed = edits
			kept = append(kept, refusal)
		}
	}
	if len(kept) == 0 {
		return refusals[:min(len(refusals), 1)]
	}
	return kept
}

// saysImmutable matches the ways in which the server says that a field is fixed.
var saysImmutable = regexp.MustCompile(`immutable|(may|can) ?not (be )?change|updates to .* forbidden`)

// narrow returns the fields to report for a refusal. Where the server refuses a whole spec, those are the fields in it
// whose change alone is refused.
func (w write) narrow(r apiserver.Refusal, after manifest.Object) []string {
	if w.schema != nil {
		return []string{r.Field}
	}
	if r.Field != "/spec" {
		// The server names an item where it means the list, and has a Secret's stringData in its data.
		field := strings.Replace(r.Field, "/stringData", "/data", 1)
		return []string{strings.TrimSuffix(strings.Replace(field, "/clusterIPs", "/clusterIP", 1), "/clusterIP/0")}
	}
	var fields []string
	for _, changed := range differences(w.live["spec"], after["spec"], "/spec") {
		keys := manifest.Keys(changed)
		depth := 2
		if keys[1] == "csi" { // A volume's driver and handle are fixed, but not all else there.
			depth = min(3, len(keys))
		}
		field := manifest.Pointer(keys[:depth]...)
		alone := manifest.Remove(w.live, field)
		if value, has := manifest.Lookup(after, field); has {
			alone = manifest.Set(w.live, field, value)
		}
		isRefused := func() bool {
			return slices.ContainsFunc(w.server.ValidateUpdate(w.request(alone), w.live).Refusals, r.IsLike)
		}
		if !slices.Contains(fields, field) && isRefused() {
			fields = append(fields, field)
		}
	}
	return fields
}

// describe returns the refusal of one field. It does not stand if the sync leaves that field as it is after all.
func (w write) describe(r apiserver.Refusal, field string, after manifest.Object) (_ Refusal, stands bool) {
	refusal := Refusal{Field: field, Detail: r.Detail, Doubts: w.doubts(field)}
	before, _ := manifest.Lookup(w.live, field)
	now, isThere := manifest.Lookup(after, field)
	changed := w.asWritten(differences(before, now, field))
	isFixed := w.schema == nil && saysImmutable.MatchString(r.Detail)
	switch {
	case len(changed) == 0 && isThere && !manifest.Has(w.desired, field):
		refusal.Kind = Leftover
	case field == "/spec/resources/requests/storage" && w.schema == nil:
		refusal.Kind = Shrunk
	case isFixed && w.live["immutable"] == true && field != "/type":
		refusal.Kind = Frozen
	case isFixed:
		refusal.Kind = Immutable
	}
	if len(changed) == 0 {
		changed = w.editsNear(field)
	}
	refusal.Changed = w.meant(changed)
	return refusal, len(refusal.Changed) > 0
}

// asWritten returns the pointers of changed fields as the manifest has them.
func (w write) asWritten(changed []string) []string {
	for i, field := range changed {
		if key, isData := strings.CutPrefix(field, "/data"); isData && manifest.Has(w.desired, "/stringData"+key) {
			changed[i] = "/stringData" + key
		}
	}
	return changed
}

// editsNear returns the manifest's edits in the smallest block around a field that has any.
func (w write) editsNear(field string) []string {
	for {
		before, _ := manifest.Lookup(w.last, field)
		after, _ := manifest.Lookup(w.desired, field)
		if edits := differences(before, after, field); len(edits) > 0 || field == "" {
			return edits
		}
		field = manifest.Parent(field)
	}
}

// differences returns the deepest pointers, from at downward, at which two values differ. An absent map is an empty one,
// and lists of different lengths differ as a whole.
func differences(a, b any, at string) []string {
	entriesA, isMapA := a.(manifest.Map)
	entriesB, isMapB := b.(manifest.Map)
	itemsA, _ := a.([]any)
	itemsB, _ := b.([]any)
	var pointers []string
	switch {
	case manifest.Equal(a, b):
	case (isMapA || a == nil) && (isMapB || b == nil):
		for _, key := range manifest.SortedKeys(manifest.Merge(entriesA, entriesB)) {
			pointers = append(pointers, differences(entriesA[key], entriesB[key], at+manifest.Pointer(key))...)
		}
	case len(itemsA) == len(itemsB) && len(itemsA) > 0:
		for i := range itemsA {
			pointers = append(pointers, differences(itemsA[i], itemsB[i], manifest.Index(at, i))...)
		}
	default:
		pointers = []string{at}
	}
	return pointers
}

// assignedFields get a value from the cluster if the manifest gives none.
var assignedFields = []string{"/spec/clusterIP", "/spec/storageClassName", "/spec/volumeName", "/spec/loadBalancerClass"}

// doubts says why the old object may be gone, or may already have the new value.
func (t *trial) doubts(field string) []doubt.Doubt {
	value, _ := manifest.Lookup(t.desired, field)
	mayBeAssigned := slices.Contains(assignedFields, field) && !manifest.Has(t.last, field) && value != nil && value != "None"
	var kind doubt.Kind
	switch {
	case manifest.Has(t.last, "/spec/ttlSecondsAfterFinished"):
		kind = doubt.DeletedByTTL
	case t.last.Kind() == "Job" && manifest.Get(t.last, "spec", "suspend") == true:
		kind = doubt.StillSuspended
	case t.old.Timing.Hook && !runsInSyncs(t.old):
		kind = doubt.HookNeverRan
	case field == "/roleRef" && !t.object.Owner.Installation.Settings.Version.AtLeast(3, 5):
		kind = doubt.EarlyPatchRelease
	case mayBeAssigned:
		kind = doubt.AlreadyAssigned
	default:
		return nil
	}
	return []doubt.Doubt{kind.Doubt()}
}

func runsInSyncs(hook *fleet.Object) bool {
	return slices.ContainsFunc(hook.Timing.Phases, func(phase argocd.Phase) bool { return strings.HasSuffix(string(phase), "Sync") })
}
