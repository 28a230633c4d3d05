package site

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Log holds what was read of an Application's sites. A result that follows from the Application and from those
// readings holds for as long as the Log does. The zero Log is empty. It is not safe for concurrent use.
type Log struct {
	// Facets are in the order in which they were first read, and Answers sums up what the sites said to them.
	Facets  []Facet
	Answers source.Digest
}

// Facet is one thing that can be asked of a site. It is plain data, so that a Log can be kept on disk.
type Facet struct {
	_     struct{} `cbor:",toarray"`
	Topic topic
	// OnHost tells the cluster that holds the Application from the one that it deploys to.
	OnHost bool
	// Group is a whole API version for the topics that depend on one. Name is that of a namespace, product or mutator.
	Group, Kind, Name string
}

type topic uint8

const (
	ofSchemas topic = iota
	ofUnserved
	ofNaming
	ofVersion
	ofPlatform
	ofTriggers
	ofPrograms
	ofWebhook
	ofAnyPolicy
	ofHeld
	ofEverywhere
	ofNamespace
	ofForeignMutators
	ofKyverno
	ofGatekeeper
)

// answer returns a text that differs whenever the site's answer does.
func (f Facet) answer(s Site) string {
	kind := manifest.GroupKind{Group: f.Group, Kind: f.Kind}
	versioned := versionKind{f.Group, f.Kind}
	switch f.Topic {
	case ofSchemas:
		return s.schemasOf(versioned).summary
	case ofUnserved:
		return s.Unserved(versioned.object()).String()
	case ofNaming:
		return fmt.Sprint(s.Naming(kind))
	case ofVersion:
		return fmt.Sprint(s.Version(f.Name))
	case ofPlatform:
		return s.Platform()
	case ofTriggers:
		return s.summariseTriggers(f.Name)
	case ofPrograms:
		return string(manifest.JSON(s.programsOf(f.Name)))
	case ofWebhook:
		return s.MutatingWebhook(kind)
	case ofAnyPolicy:
		return fmt.Sprint(s.HasPolicies())
	case ofHeld:
		return summarise(s.Held(kind, f.Name))
	case ofEverywhere:
		return summarise(s.everywhere(kind))
	case ofNamespace:
		return summarise(s.Declarations(f.Name))
	case ofForeignMutators:
		return summarise(s.foreignMutators())
	case ofKyverno:
		return s.summariseKyverno(f.Name)
	case ofGatekeeper:
		return summarise(s.gatekeeperParts())
	}
	panic(fmt.Sprint("no answer to topic ", f.Topic))
}

// Close sums up the answers, once all has been read.
func (l *Log) Close(sites *Sites, app *fleet.App) { l.Answers = l.sum(sites, app) }

// Holds reports whether the sites of an Application still give the answers that they gave when the Log was closed.
func (l *Log) Holds(sites *Sites, app *fleet.App) bool { return l.sum(sites, app) == l.Answers }

func (l *Log) sum(sites *Sites, app *fleet.App) source.Digest {
	var answers []byte
	for _, f := range l.Facets {
		at := sites.Destination(app)
		if f.OnHost {
			at = sites.Host(app)
		}
		answer := f.answer(at)
		answers = append(binary.AppendUvarint(answers, uint64(len(answer))), answer...)
	}
	return sha256.Sum256(answers)
}
