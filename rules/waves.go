package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint"
)

const waveKey = "argocd.argoproj.io/sync-wave"

var waveField = annotationField(waveKey)

func annotationField(key string) string { return lint.Pointer("metadata", "annotations", key) }

// waveOf returns the line of an object's wave, or else that of its name.
func waveOf(object *lint.Object, message string) lint.Place {
	if _, has := object.Get(waveField); has {
		return lint.Place{Object: object, Field: waveField, Message: message}
	}
	return lint.Place{Object: object, Field: "/metadata/name", Message: message}
}

func setWave(object *lint.Object, wave int) lint.Edit {
	return lint.Edit{Object: object, Field: waveField, Action: lint.Set, Value: strconv.Itoa(wave)}
}

func waveLine(wave int) string { return fmt.Sprintf("%s: \"%d\"", waveKey, wave) }

// annotationsYAML returns the lines of a remedy that set annotations.
func annotationsYAML(lines ...string) string {
	return "\nmetadata:\n  annotations:\n    " + strings.Join(lines, "\n    ")
}

// firstPhase returns the phase in which an applied object is first applied.
func firstPhase(object *lint.Object) string { return object.Phases()[0] }

// stepName returns "wave 1", or "PreSync" with any wave.
func stepName(object *lint.Object) string {
	switch phase := firstPhase(object); {
	case phase == "Sync":
		return fmt.Sprintf("wave %d", object.Wave)
	case object.Wave == 0:
		return phase
	default:
		return fmt.Sprintf("%s wave %d", phase, object.Wave)
	}
}

// qualify makes a warning of a report that depends on something unseen, and names that.
func qualify(report *lint.Report, doubt string) {
	if doubt != "" {
		report.Severity = lint.Warning
		report.Message += " (" + doubt + ")"
	}
}

// someOf returns "a", "a and b" or "a, b and 3 more", of names that may repeat.
func someOf(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) <= 2 {
		return strings.Join(names, " and ")
	}
	return fmt.Sprintf("%s, %s and %d more", names[0], names[1], len(names)-2)
}

// groupInOrder gathers items by key, in the order in which the keys first appear.
func groupInOrder[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		i, known := index[key(item)]
		if !known {
			i, index[key(item)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// sourceName names what brings a dependency.
func sourceName(d lint.Dependency) string {
	switch {
	case d.Provider != d.Consumer:
		return "Application " + d.Provider.Name
	case d.Source.Object == d.Provider.Manifest:
		return "the operator of " + d.Source.Object.Text(d.Source.Field)
	}
	return d.Source.Object.String()
}
