package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/synclint/synclint/lint"
)

var missingSyncWave = &lint.Rule{
	ID:       "missing-sync-wave",
	Summary:  "An Application that is not ordered after the one that provides its CRD, namespace or admission webhook.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("missing-sync-wave"),
	Run: func(pass *lint.Pass) error {
		var reversed, racing []lint.Dependency
		for _, d := range pass.Dependencies() {
			retries, pauses := d.Consumer.Retries()
			switch {
			case d.Order == lint.Reversed:
				reversed = append(reversed, d)
			case d.Order != lint.Racing && d.Order != lint.Unawaited:
			case retries == 0, d.Order == lint.Racing && d.Provider != d.Consumer && pauses < amplePauses:
				racing = append(racing, d)
			}
		}
		limits := waveLimitsOf(pass.Dependencies())
		for _, group := range groupInOrder(reversed, func(d lint.Dependency) [2]*lint.Object { return [2]*lint.Object{d.Then, d.Provider.Manifest} }) {
			pass.Report(reversedReport(group, limits))
		}
		for _, group := range raceGroups(racing) {
			pass.Report(raceReport(group, limits))
		}
		return nil
	},
}

// raceGroups returns the races by provider. An Application that reaches into the namespaces of many others is one cause,
// and gets one group.
func raceGroups(racing []lint.Dependency) [][]lint.Dependency {
	var groups [][]lint.Dependency
	var forNamespaces []lint.Dependency
	provider := func(d lint.Dependency) *lint.Application { return d.Provider }
	for _, group := range groupInOrder(racing, provider) {
		if slices.ContainsFunc(group, func(d lint.Dependency) bool { return d.Need != lint.NeedsNamespace }) {
			groups = append(groups, group)
		} else {
			forNamespaces = append(forNamespaces, group...)
		}
	}
	var rest []lint.Dependency
	for _, group := range groupInOrder(forNamespaces, func(d lint.Dependency) *lint.Application { return d.Consumer }) {
		if len(groupInOrder(group, provider)) > 1 {
			groups = append(groups, group)
		} else {
			rest = append(rest, group...)
		}
	}
	return append(groups, groupInOrder(rest, provider)...)
}

// amplePauses is how long retries must go on to outlast any provider that starts at all. ampleRetryYAML gets there.
const (
	amplePauses    = 30 * time.Minute
	ampleRetryYAML = "\nspec:\n  syncPolicy:\n    retry:\n      limit: 15\n      backoff: {duration: 5s, factor: 2, maxDuration: 3m}"
)

// waveLimits holds, for each object whose wave orders a dependency, the latest wave that it must follow and the earliest
// that it must precede.
type waveLimits struct{ after, before map[*lint.Object]int }

func waveLimitsOf(dependencies []lint.Dependency) waveLimits {
	limits := waveLimits{map[*lint.Object]int{}, map[*lint.Object]int{}}
	for _, d := range dependencies {
		if !hasWaves(d) {
			continue
		}
		if wave, known := limits.after[d.Then]; !known || d.First.Wave > wave {
			limits.after[d.Then] = d.First.Wave
		}
		if wave, known := limits.before[d.First]; !known || d.Then.Wave < wave {
			limits.before[d.First] = d.Then.Wave
		}
	}
	return limits
}

// hasWaves reports whether a dependency's order is a matter of two waves in one phase.
func hasWaves(d lint.Dependency) bool {
	return d.First != nil && d.Then != nil && !d.First.Application.IsSet && firstPhase(d.First) == firstPhase(d.Then)
}

// reorder returns the objects to move, and their new wave, that order a provider's dependencies and upset no other.
func (l waveLimits) reorder(group []lint.Dependency) (objects []*lint.Object, wave int) {
	first, earliest, latest := group[0].First, math.MaxInt, math.MinInt
	canLower := group[0].Provider != group[0].Consumer
	for _, d := range group {
		if !hasWaves(d) || !d.Steerable && d.Order != lint.Reversed {
			return nil, 0
		}
		earliest, latest, canLower = min(earliest, d.Then.Wave), max(latest, d.First.Wave), canLower && d.First == first
	}
	if after, limited := l.after[first]; canLower && (!limited || after < earliest-1) {
		return []*lint.Object{first}, earliest - 1
	}
	for _, users := range groupInOrder(group, func(d lint.Dependency) *lint.Object { return d.Then }) {
		then := users[0].Then
		if before, limited := l.before[then]; limited && before <= latest+1 {
			return nil, 0
		}
		if objects = append(objects, then); then.Application == users[0].Consumer {
			objects = append(objects, users[0].Objects[1:]...)
		}
	}
	return objects, latest + 1
}

// dependencyReport fills in what the reports of a provider's dependencies have in common, and returns what they need.
func dependencyReport(group []lint.Dependency, limits waveLimits) (report lint.Report, needs string) {
	consumers := map[*lint.Application]bool{}
	source := group[0].Source
	source.Message = "this provides " + group[0].String()
	report.Related = []lint.Place{source}
	for _, d := range group {
		if !consumers[d.Consumer] {
			consumers[d.Consumer], report.Applications = true, append(report.Applications, d.Consumer)
			report.Related = append(report.Related, lint.Place{Object: d.Objects[0], Field: d.Field, Message: d.Consumer.Name + " needs " + d.String()})
		}
	}
	// Providers may share a line of a template. The API group or namespace tells them apart, on any cluster.
	report.Cause, _, _ = strings.Cut(group[0].Name, "/")
	report.Unsafe = true
	report.Remedy, report.Edits = orderingRemedy(group, report.Applications, limits)
	return report, needsOf(group)
}

// needsOf returns such as "the CRD for Certificate and Issuer, and namespace web".
func needsOf(group []lint.Dependency) string {
	names := map[lint.Need][]string{}
	for _, d := range group {
		names[d.Need] = append(names[d.Need], d.Name[strings.LastIndexByte(d.Name, '/')+1:])
	}
	var parts []string
	if kinds := names[lint.NeedsKind]; kinds != nil {
		parts = append(parts, "the CRD for "+someOf(kinds))
	} else if checked := names[lint.NeedsWebhook]; checked != nil {
		parts = append(parts, "the admission webhook for "+someOf(checked))
	}
	if namespaces := names[lint.NeedsNamespace]; namespaces != nil {
		parts = append(parts, "namespace "+someOf(namespaces))
	}
	return strings.Join(parts, ", and ")
}

// whyNoWave says why no wave is offered for a race.
func whyNoWave(group []lint.Dependency) string {
	for _, d := range group {
		switch {
		case d.Order == lint.Unawaited:
			return "nothing waits for the waves (see ineffective-sync-wave)"
		case d.Then == nil:
			return "they have no parent whose waves could order them"
		case d.Then.Application.IsSet:
			return "only RollingSync can order the Applications of one ApplicationSet"
		case d.First == nil:
			return "the provider is not rendered, so it has no wave"
		case !d.Steerable:
			return "waves do not reach through an ApplicationSet"
		}
	}
	return "another wave would upset what else depends on them"
}

func orderingRemedy(group []lint.Dependency, consumers []*lint.Application, limits waveLimits) (remedy string, edits []lint.Edit) {
	var names []string
	for _, consumer := range consumers {
		names = append(names, consumer.Name)
	}
	if !slices.ContainsFunc(group, func(d lint.Dependency) bool {
		return d.Need != lint.NeedsNamespace || d.Objects[0].Namespace != d.Consumer.Manifest.Text("/spec/destination/namespace")
	}) {
		for _, consumer := range consumers {
			edits = append(edits, lint.Edit{Object: consumer.Manifest, Field: "/spec/syncPolicy/syncOptions", Action: lint.Append, Value: "CreateNamespace=true"})
		}
		return "add to " + someOf(names) + ":\nspec:\n  syncPolicy:\n    syncOptions:\n      - CreateNamespace=true", edits
	}
	d := group[0]
	isWithin := d.Provider == d.Consumer
	if objects, wave := limits.reorder(group); objects != nil && d.Order != lint.Unawaited {
		var moved []string
		for _, object := range objects {
			moved, edits = append(moved, object.String()), append(edits, setWave(object, wave))
		}
		remedy = "set on " + someOf(moved)
		if awaits, _ := d.First.Application.AwaitsChildren(); !awaits && !isWithin {
			remedy = "give Applications a health check (synclint explain ineffective-sync-wave), and " + remedy
		}
		return remedy + ":" + annotationsYAML(waveLine(wave)), edits
	}
	switch {
	case d.Order != lint.Reversed:
		return whyNoWave(group) + "; let " + someOf(names) + " retry for half an hour:" + ampleRetryYAML, nil
	case d.Then.Application.IsSet:
		return "put " + d.First.Name + " in an earlier RollingSync step than " + d.Then.Name, nil
	}
	return fmt.Sprintf("move %s to where it is applied after %s, such as an Application of its own in a later wave", d.Objects[0], sourceName(d)), nil
}

func reversedReport(group []lint.Dependency, limits waveLimits) lint.Report {
	d := group[max(0, slices.IndexFunc(group, func(d lint.Dependency) bool { return d.Doubt == "" }))]
	report, needs := dependencyReport(group, limits)
	report.Object, report.At, report.Label = d.Then, waveOf(d.Then, ""), "before its provider"
	parent := d.Then.Application
	switch {
	case parent == d.Consumer:
		report.Message = fmt.Sprintf("{apps} cannot sync on a new cluster: %s fails in %s for want of %s, so the sync never gets to %s", d.Then, stepName(d.Then), needs, sourceName(d))
	case parent.IsSet:
		report.At.Field = "/metadata/labels"
		report.Message = fmt.Sprintf("{apps} cannot sync on a new cluster: it needs %s from %s, which a later RollingSync step of %s syncs", needs, d.Provider.Name, parent.Name)
	default:
		report.Message = fmt.Sprintf("{apps} cannot sync on a new cluster: it needs %s from %s, which %s holds back until %s is healthy", needs, d.Provider.Name, parent.Name, stepName(d.Then))
	}
	if d.First != nil {
		report.Related = append(report.Related, waveOf(d.First, "the provider comes later"))
	}
	qualify(&report, d.Doubt)
	return report
}

func raceReport(group []lint.Dependency, limits waveLimits) lint.Report {
	d, shortest := group[0], amplePauses
	report, needs := dependencyReport(group, limits)
	for _, consumer := range report.Applications {
		_, pauses := consumer.Retries()
		shortest = min(shortest, pauses)
	}
	report.Severity, report.Object, report.At, report.Label = lint.Warning, d.Provider.Manifest, waveOf(d.Provider.Manifest, ""), "nothing waits for this"
	if d.Provider == d.Consumer {
		report.Object, report.At, report.Label = d.Objects[0], waveOf(d.Objects[0], ""), "may come too soon"
	}
	var providers []string
	for _, each := range group {
		providers = append(providers, strings.TrimPrefix(sourceName(each), "Application "))
		if each.Provider != d.Provider {
			report.Object, report.At, report.Label, report.Cause = d.Consumer.Manifest, waveOf(d.Consumer.Manifest, ""), "may come too soon", "namespaces"
		}
	}
	report.Message = fmt.Sprintf("on a new cluster {apps} may sync before %s can provide %s", someOf(providers), needs)
	if shortest == 0 {
		report.Message += "; without retries that sync stays failed"
	} else {
		report.Effect = lint.NoEffect
		report.Message += fmt.Sprintf("; retries give up after %s", shortest)
	}
	if !slices.ContainsFunc(group, func(d lint.Dependency) bool { return d.Doubt == "" }) {
		qualify(&report, d.Doubt)
	}
	return report
}
