package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/lint"
)

const waveKey = "argocd.argoproj.io/sync-wave"

var waveField = annotationField(waveKey)

// waveOf returns the line of an object's wave, or else that of its name.
func waveOf(object *lint.Object, message string) lint.Place {
	if has(object, waveField) {
		return lint.Place{Object: object, Field: waveField, Message: message}
	}
	return nameOf(object, message)
}

func setWave(object *lint.Object, wave int) lint.Edit {
	return setAnnotation(object, waveKey, strconv.Itoa(wave))
}

func waveLine(wave int) string { return fmt.Sprintf("%s: \"%d\"", waveKey, wave) }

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

// compareSteps orders two objects of one Application by when they are applied.
func compareSteps(a, b *lint.Object) int {
	phases := []string{"PreSync", "Sync", "PostSync"}
	if order := slices.Index(phases, firstPhase(a)) - slices.Index(phases, firstPhase(b)); order != 0 {
		return order
	}
	return cmp.Compare(a.Wave, b.Wave)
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

func consumerOf(d lint.Dependency) *lint.Application { return d.Consumer }
func providerOf(d lint.Dependency) *lint.Application { return d.Provider }

// spared returns the consumers whose needs the base revision meets, each one of them.
func spared(dependencies []lint.Dependency) (consumers []*lint.Application) {
	for _, needs := range gather.By(dependencies, consumerOf) {
		if !slices.ContainsFunc(needs, func(d lint.Dependency) bool { return !d.Met }) {
			consumers = append(consumers, needs[0].Consumer)
		}
	}
	return consumers
}
