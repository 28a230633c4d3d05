package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// DriftKind is a way in which an object comes to differ from its manifest.
type DriftKind string

// The kinds of drift.
const (
	// DroppedZero is a declared zero value that is not kept.
	DroppedZero DriftKind = "dropped-zero"
	// AddedDefault is a field that is added where the diff can see it.
	AddedDefault DriftKind = "added-default"
	// PrunedField is a field that the schema lacks.
	PrunedField DriftKind = "pruned-field"
	// Mutation is a declared field that something in the catalogue changes.
	Mutation DriftKind = "mutation"
	// UnstableValue differs from one render to the next.
	UnstableValue DriftKind = "unstable-value"
)

// Drift is one cause of difference between an object's manifest and what the cluster will hold.
type Drift struct {
	Kind   DriftKind
	Object *Object
	// Field is the field of the manifest that is to blame. Fields holds all that the diff shows because of it.
	Field  string
	Fields []string
	// Values holds what the cluster has at the fields that are the cause's own doing. It is empty for a Secret.
	Values map[string]any
	// Source is the id of the catalogue's entry, or "".
	Source string
	// Why says what happens. Remedy is the catalogue's advice, or "".
	Why, Remedy string
	// Doubts says what it depends on that the repository does not show.
	Doubts []string
	// Ignored is set for a Mutation, UnstableValue or PrunedField that ignoreDifferences hides.
	Ignored bool
	// Paths holds the narrowest jq paths that would hide it. Respect is set if a sync that undoes it does harm.
	Paths   []string
	Respect bool
	// Passing is set if a sync of the Application cures it until something else happens, so that self-heal does not loop.
	Passing bool
	// Unlikely is set if only some versions of an operator have it, and the manifest looks written for another.
	Unlikely bool
	// Trigger is the object that sets it off, or nil.
	Trigger *Object
}

// Drift returns every cause of drift, also in objects that are presumed from a chart that is not at hand.
func (r *Repository) Drift() []Drift { return r.predicted().drift }

var driftKinds = map[cluster.ChangeKind]DriftKind{
	cluster.Dropped: DroppedZero, cluster.Pruned: PrunedField, cluster.Defaulted: AddedDefault,
	cluster.Respelt: Mutation, cluster.Mutated: Mutation, cluster.Unstable: UnstableValue,
}

func (r *Repository) drift(object *Object, verdict *diff.Verdict, cause diff.Cause) Drift {
	d := Drift{
		Kind: driftKinds[cause.Kind], Object: object, Field: cause.Field, Fields: cause.Fields, Ignored: cause.Ignored, Values: map[string]any{},
		Why: why(object, cause), Trigger: r.object(cause.Trigger), Passing: cause.OnSync || cause.Kind == cluster.Unstable, Respect: cause.Kind == cluster.Unstable,
		Doubts: doubts(object, verdict, cause),
	}
	if cause.Kind == cluster.Defaulted && len(cause.Own) > 0 {
		d.Field = cause.Own[0]
		d.Unlikely = cause.Mutator == nil && verdict.Basis.IsSpelledOutFor(object.Body, cause.Own)
	}
	for _, field := range cause.Own {
		if value, has := manifest.Lookup(cause.Live, field); has && object.object.Body.GroupKind() != manifest.Secret {
			d.Values[field] = value
		}
	}
	for _, field := range cause.Fields {
		if len(cause.Own) == 0 || slices.Contains(cause.Own, field) {
			d.Paths = appendMissing(d.Paths, jqPath(field, verdict.Outcome))
		}
	}
	if entry := cause.Mutator; entry != nil {
		d.Source, d.Remedy, d.Respect = entry.ID, entry.Remedy, entry.Respect
		if entry.Ignore != "" {
			d.Paths = []string{entry.Ignore}
		}
	}
	if presumed := object.presumed; presumed != nil {
		d.Source, d.Remedy = cmp.Or(d.Source, presumed.Hazard.ID), presumed.Hazard.Remedy
		if cause.Kind == cluster.Unstable {
			d.Why = cmp.Or(presumed.Hazard.Cause, d.Why)
		}
	}
	return d
}

func why(object *Object, cause diff.Cause) string {
	switch {
	case cause.Mutator != nil:
		return cause.Mutator.Cause
	case cause.ByArgoCD && cause.Kind == cluster.Defaulted:
		return "Argo CD adds it to the live Application at each of its syncs"
	case cause.ByArgoCD && cause.OnSync:
		return "Argo CD removes it from the live Application at each of that Application's syncs"
	case cause.ByArgoCD:
		return "Argo CD removes it from the live Application"
	case cause.Kind == cluster.Unstable && len(object.object.Volatile) > 0:
		return "the chart uses " + nameList(object.object.Volatile)
	}
	return map[cluster.ChangeKind]string{
		cluster.Dropped: "the API server does not store it", cluster.Pruned: "the API server drops it", cluster.Defaulted: "the API server adds defaults",
		cluster.Respelt: "the API server respells it", cluster.Unstable: "the chart makes it up anew",
	}[cause.Kind]
}

func doubts(object *Object, verdict *diff.Verdict, cause diff.Cause) []string {
	var all []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	app, basis := object.object.Owner, verdict.Basis
	settings := app.Installation.Settings
	if presumed := object.presumed; presumed != nil {
		add(true, "judged from the name and values of chart %s, which is not at hand", presumed.Chart.Name)
	}
	add(cause.Doubt != "", "%s", cause.Doubt)
	if cause.Mutator == nil && !cause.ByArgoCD && cause.Kind != cluster.Unstable && !manifest.Within(cause.Field, "/metadata") {
		add(basis.Product != "" && !basis.VersionKnown, "with %s %s", basis.Product, versionRange(cause.From, cause.To))
		add(basis.Foreign || basis.Product == "" && cause.Sometimes, "if the cluster has the CRD that %s renders", ownerOf(basis))
	}
	if cause.OnSync {
		child := argocd.Application{Object: object.Body}
		add(!child.Automated(), "once %s has been synced", object.Name)
		add(child.Automated() && app.SelfHeals(), "until self-heal puts it back")
		add(cause.Kind == cluster.Defaulted, "as read from Argo CD's source")
	}
	isUnseen := !settings.Seen[argocd.ParamsConfigMap] || settings.Unreadable[argocd.ServerSideDiffKey] != ""
	add(cause.Curable && isUnseen && !argocd.HasItem(app.Object, argocd.CompareOptionsAnnotation, "ServerSideDiff=false"), "unless server-side diff is on for the whole controller")
	for _, key := range manifest.SortedKeys(settings.Unreadable) {
		subject, isIgnore := strings.CutPrefix(key, "resource.customizations.ignoreDifferences.")
		if key == "resource.customizations" || isIgnore && (subject == "all" || strings.HasSuffix(subject, object.Kind)) {
			add(true, "unless %s ignores it", settings.Unreadable[key])
			break
		}
	}
	return all
}

func ownerOf(basis *cluster.Basis) string {
	if basis.Definition == nil {
		return "the configuration"
	}
	return basis.Definition.Owner.Name()
}

func versionRange(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

var jqName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// jqPath returns the path of a field in every item of the lists that hold it.
func jqPath(pointer string, outcome diff.Outcome) string {
	var path strings.Builder
	keys, at := manifest.Keys(pointer), ""
	for i, key := range keys {
		live, _ := manifest.Lookup(outcome.Live, at)
		desired, _ := manifest.Lookup(outcome.Desired, at)
		_, inList := live.([]any)
		_, inDesiredList := desired.([]any)
		_, err := strconv.Atoi(key)
		switch isIndex := err == nil && (inList || inDesiredList || live == nil); {
		case isIndex && i == len(keys)-1:
			path.WriteString("[" + key + "]")
		case isIndex:
			path.WriteString("[]?")
		case jqName.MatchString(key):
			path.WriteString("." + key)
		default:
			path.WriteString("." + strconv.Quote(key))
		}
		at += manifest.Pointer(key)
	}
	return path.String()
}
