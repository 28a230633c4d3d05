package site

import (
	"crypto/sha256"
	"fmt"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Trigger is an object that makes a mutator change another.
type Trigger struct {
	ID fleet.ObjectID
	*fleet.Object
	// Doubt is set if it may be on another cluster.
	Doubt  doubt.Doubt
	digest source.Digest
}

// triggerKey is a mutator and an object that it is set off for.
type triggerKey struct {
	entry  *mutator.Mutator
	target mutator.Target
}

type triggerAt struct {
	key    triggerKey
	index  fleet.Index
	digest source.Digest
}

// kindMutators holds the entries of the catalogue that change a kind, and those that it sets off.
type kindMutators struct{ changing, triggered []*mutator.Mutator }

func (s *Surveyor) mutatorsOf(kind manifest.GroupKind) kindMutators {
	return s.byKind.Get(kind, func() (found kindMutators) {
		for i := range s.mutators {
			entry := &s.mutators[i]
			if entry.Changes(kind) {
				found.changing = append(found.changing, entry)
			}
			if entry.IsTriggeredBy(kind) {
				found.triggered = append(found.triggered, entry)
			}
		}
		return found
	})
}

func (s *Surveyor) triggersIn(object *fleet.Object, index fleet.Index) []triggerAt {
	if !object.IsApplied() {
		return nil
	}
	var triggers []triggerAt
	for _, entry := range s.mutatorsOf(object.GroupKind()).triggered {
		for _, target := range entry.Targets(manifest.Set(object.Body, "/metadata/namespace", object.Namespace)) {
			triggers = append(triggers, triggerAt{key: triggerKey{entry, target}, index: index})
		}
	}
	if len(triggers) > 0 {
		digest := sha256.Sum256(manifest.JSON(object.Body))
		for i := range triggers {
			triggers[i].digest = digest
		}
	}
	return triggers
}

// Triggers returns the objects here that set a mutator off for an object.
func (s Site) Triggers(entry *mutator.Mutator, object fleet.Key) []Trigger {
	target := mutator.Target{Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}
	return s.triggersAt(triggerKey{entry, target})
}

// summariseTriggers covers all the triggers for the objects of a namespace.
func (s Site) summariseTriggers(namespace string) string {
	var text []byte
	for _, key := range s.cluster.triggersIn[namespace] {
		for _, trigger := range s.triggersAt(key) {
			text = fmt.Appendf(text, "%q %q %v %x %t", key.entry.ID, key.target, trigger.ID, trigger.digest, trigger.Doubt.Exists())
		}
	}
	return string(text)
}

func (s Site) triggersAt(key triggerKey) []Trigger {
	var here []Trigger
	for _, trigger := range s.cluster.triggers[key] {
		if s.has(trigger.Owner) {
			trigger.Doubt = s.Doubt(trigger.Owner)
			here = append(here, trigger)
		}
	}
	return here
}
