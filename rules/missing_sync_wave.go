package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/lint"
)

var missingSyncWave = &lint.Rule{
	ID:       "missing-sync-wave",
	Summary:  "An Application that is not ordered after the one that provides its CRD, namespace or admission webhook.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("missing-sync-wave"),
	Run:      checkOrder,
}

func checkOrder(pass *lint.Pass) error {
	var reversed, racing []lint.Dependency
	for _, d := range pass.Dependencies() {
		if d.Order == lint.Reversed {
			reversed = append(reversed, d)
		} else if canLoseRace(d) {
			racing = append(racing, d)
		}
	}
	limits := waveLimitsOf(pass.Dependencies())
	pair := func(d lint.Dependency) [2]*lint.Object { return [2]*lint.Object{d.Then, d.Provider.Manifest} }
	for _, group := range gather.By(reversed, pair) {
		pass.Report(reversedReport(group, limits))
	}
	for _, group := range raceGroups(racing) {
		pass.Report(raceReport(group, limits))
	}
	return nil
}

// canLoseRace reports whether nothing orders a dependency, and its consumer may give up before the provider is there.
func canLoseRace(d lint.Dependency) bool {
	retries, pauses := d.Consumer.Retries()
	switch d.Order {
	case lint.Racing:
		return retries == 0 || d.Provider != d.Consumer && pauses < amplePauses
	case lint.Unawaited:
		return retries == 0
	}
	return false
}

// raceGroups returns the races by provider. An Application that reaches into the namespaces of many others is one cause,
// and gets one group.
func raceGroups(racing []lint.Dependency) [][]lint.Dependency {
	var groups [][]lint.Dependency
	var forNamespaces []lint.Dependency
	for _, group := range gather.By(racing, providerOf) {
		if slices.ContainsFunc(group, func(d lint.Dependency) bool { return d.Need != lint.NeedsNamespace }) {
			groups = append(groups, group)
		} else {
			forNamespaces = append(forNamespaces, group...)
		}
	}
	var rest []lint.Dependency
	for _, group := range gather.By(forNamespaces, consumerOf) {
		if len(gather.By(group, providerOf)) > 1 {
			groups = append(groups, group)
		} else {
			rest = append(rest, group...)
		}
	}
	return append(groups, gather.By(rest, providerOf)...)
}

// dependencyReport fills in what the reports of a provider's dependencies have in common, and returns what they need.
func dependencyReport(group []lint.Dependency, limits waveLimits) (report lint.Report, needs string) {
	consumers := map[*lint.Application]bool{}
	source := group[0].Source
	source.Message = "this provides " + group[0].String()
	report.Related = []lint.Place{source}
	for _, d := range group {
		if !consumers[d.Consumer] {
			consumers[d.Consumer] = true
			report.Applications = append(report.Applications, d.Consumer)
			user := lint.Place{Object: d.Objects[0], Field: d.Field, Message: d.Consumer.Name + " needs " + d.String()}
			report.Related = append(report.Related, user)
		}
	}
	// Providers may share a line of a template. The API group or namespace tells them apart, on any cluster.
	report.Cause, _, _ = strings.Cut(group[0].Name, "/")
	report.Spared = spared(group)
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

func isCertain(d lint.Dependency) bool { return d.Doubt == "" }

// pointAtWave makes a report one about an object's wave.
func pointAtWave(report *lint.Report, object *lint.Object, label string) {
	report.Object = object
	report.At = waveOf(object, "")
	report.Label = label
}

func reversedReport(group []lint.Dependency, limits waveLimits) lint.Report {
	d := group[max(0, slices.IndexFunc(group, isCertain))]
	report, needs := dependencyReport(group, limits)
	pointAtWave(&report, d.Then, "before its provider")
	parent := d.Then.Application
	var why string
	switch {
	case parent == d.Consumer:
		why = fmt.Sprintf("%s fails in %s for want of %s, so the sync never gets to %s",
			d.Then, stepName(d.Then), needs, sourceName(d))
	case parent.IsSet:
		report.At.Field = "/metadata/labels"
		why = fmt.Sprintf("it needs %s from %s, which a later RollingSync step of %s syncs",
			needs, d.Provider.Name, parent.Name)
	default:
		why = fmt.Sprintf("it needs %s from %s, which %s holds back until %s is healthy",
			needs, d.Provider.Name, parent.Name, stepName(d.Then))
	}
	report.Symptom = failsOnNewCluster
	report.Message = why
	report.Doubts = []string{d.Doubt}
	if d.First != nil {
		report.Related = append(report.Related, waveOf(d.First, "the provider comes later"))
	}
	return report
}

func raceReport(group []lint.Dependency, limits waveLimits) lint.Report {
	d := group[0]
	report, needs := dependencyReport(group, limits)
	report.Severity = lint.Warning
	// A provider that comes with the same merge is as late on a running cluster as on a new one.
	report.FirstInstall = !slices.ContainsFunc(group, func(d lint.Dependency) bool { return d.Arriving })
	report.Headline = "{apps} may lose a race with what this change adds"
	if report.FirstInstall {
		report.Headline = "{apps} may lose a race on a first install"
	}
	report.Topic = report.Headline
	switch {
	case len(gather.By(group, providerOf)) > 1:
		pointAtWave(&report, d.Consumer.Manifest, "may come too soon")
		report.Cause = "namespaces"
	case d.Provider == d.Consumer:
		pointAtWave(&report, d.Objects[0], "may come too soon")
	default:
		pointAtWave(&report, d.Provider.Manifest, "nothing waits for this")
	}
	var providers []string
	for _, each := range group {
		if each.Provider != each.Consumer {
			providers = append(providers, each.Provider.Name)
		} else {
			providers = append(providers, sourceName(each))
		}
	}
	report.Message = fmt.Sprintf("on a new cluster {apps} may sync before %s can provide %s", someOf(providers), needs)
	shortest := amplePauses
	for _, consumer := range report.Applications {
		_, pauses := consumer.Retries()
		shortest = min(shortest, pauses)
	}
	if shortest == 0 {
		report.Message += "; without retries that sync stays failed"
	} else {
		report.Effect = lint.NoEffect
		report.Message += fmt.Sprintf("; retries give up after %s", shortest)
	}
	if !slices.ContainsFunc(group, isCertain) {
		report.Doubts = []string{d.Doubt}
	}
	return report
}
