package rules

import (
	"fmt"
	"math"
	"time"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/lint"
)

// amplePauses is how long retries must go on to outlast any provider that starts at all. ampleRetryYAML gets there.
const (
	amplePauses    = 30 * time.Minute
	ampleRetryYAML = `
spec:
  syncPolicy:
    retry:
      limit: 15
      backoff: {duration: 5s, factor: 2, maxDuration: 3m}`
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
	first := group[0].First
	earliest, latest := math.MaxInt, math.MinInt
	canLower := group[0].Provider != group[0].Consumer
	for _, d := range group {
		if !hasWaves(d) || !d.Steerable && d.Order != lint.Reversed {
			return nil, 0
		}
		earliest = min(earliest, d.Then.Wave)
		latest = max(latest, d.First.Wave)
		canLower = canLower && d.First == first
	}
	if after, limited := l.after[first]; canLower && (!limited || after < earliest-1) {
		return []*lint.Object{first}, earliest - 1
	}
	for _, users := range gather.By(group, func(d lint.Dependency) *lint.Object { return d.Then }) {
		then := users[0].Then
		if before, limited := l.before[then]; limited && before <= latest+1 {
			return nil, 0
		}
		objects = append(objects, then)
		if then.Application == users[0].Consumer {
			objects = append(objects, users[0].Objects[1:]...)
		}
	}
	return objects, latest + 1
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

// lacksOnlyOwnNamespace reports whether CreateNamespace would meet all of the dependencies.
func lacksOnlyOwnNamespace(group []lint.Dependency) bool {
	for _, d := range group {
		destination := d.Consumer.Manifest.Text("/spec/destination/namespace")
		if d.Need != lint.NeedsNamespace || d.Objects[0].Namespace != destination {
			return false
		}
	}
	return true
}

func orderingRemedy(group []lint.Dependency, consumers []*lint.Application, limits waveLimits) (string, []lint.Edit) {
	var names []string
	for _, consumer := range consumers {
		names = append(names, consumer.Name)
	}
	if lacksOnlyOwnNamespace(group) {
		const option = "CreateNamespace=true"
		var edits []lint.Edit
		for _, consumer := range consumers {
			edits = append(edits, addSyncOption(consumer, option))
		}
		return "add to " + someOf(names) + ":" + syncOptionYAML(option), edits
	}
	d := group[0]
	objects, wave := limits.reorder(group)
	switch {
	case objects != nil && d.Order != lint.Unawaited:
		return waveRemedy(d, objects, wave)
	case d.Order != lint.Reversed:
		return whyNoWave(group) + "; let " + someOf(names) + " retry for half an hour:" + ampleRetryYAML, nil
	case d.Then.Application.IsSet:
		return "put " + d.First.Name + " in an earlier RollingSync step than " + d.Then.Name, nil
	}
	const move = "move %s to where it is applied after %s, such as an Application of its own in a later wave"
	return fmt.Sprintf(move, d.Objects[0], sourceName(d)), nil
}

// waveRemedy orders a dependency by moving objects to a wave.
func waveRemedy(d lint.Dependency, objects []*lint.Object, wave int) (remedy string, edits []lint.Edit) {
	var moved []string
	for _, object := range objects {
		moved = append(moved, object.String())
		edits = append(edits, setWave(object, wave))
	}
	remedy = "set on " + someOf(moved)
	if awaits, _ := d.First.Application.AwaitsChildren(); !awaits && d.Provider != d.Consumer {
		remedy = "give Applications a health check (synclint explain ineffective-sync-wave), and " + remedy
		edits = nil // The wave alone would order nothing.
	}
	return remedy + ":" + annotationsYAML(waveLine(wave)), edits
}
