package site

import (
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Reader is a Site that notes in a Log what is asked of it. To let a verdict read something new of a cluster, give it
// a method here, with a topic. One Reader is safe for concurrent use.
type Reader struct {
	site   Site
	onHost bool
	log    *Log
	// noting guards noted and the log.
	noting *sync.Mutex
	noted  map[Facet]bool
}

// Destination returns a Reader of the cluster that an Application deploys to.
func (l *Log) Destination(sites *Sites, app *fleet.App) Reader {
	return Reader{site: sites.Destination(app), log: l, noting: new(sync.Mutex), noted: map[Facet]bool{}}
}

// Host returns a Reader of the cluster that an Application is stored on.
func (l *Log) Host(sites *Sites, app *fleet.App) Reader {
	return Reader{site: sites.Host(app), onHost: true, log: l, noting: new(sync.Mutex), noted: map[Facet]bool{}}
}

func (r Reader) note(f Facet) {
	f.OnHost = r.onHost
	r.noting.Lock()
	defer r.noting.Unlock()
	if !r.noted[f] {
		r.noted[f] = true
		r.log.Facets = append(r.log.Facets, f)
	}
}

// Mutators returns the entries of the catalogue that are about a kind. Like Title, it is the same for every site.
func (r Reader) Mutators(kind manifest.GroupKind) []*mutator.Mutator {
	return r.site.sites.mutatorsOf(kind).changing
}

// Title returns a product's name for messages.
func (r Reader) Title(product string) string { return r.site.sites.Title(product) }

// Schemas is Site.Schemas.
func (r Reader) Schemas(object manifest.Object) *Schemas {
	r.note(Facet{Topic: ofSchemas, Group: object.APIVersion(), Kind: object.Kind()})
	return r.site.Schemas(object)
}

// Version is Site.Version.
func (r Reader) Version(product string) *semver.Version {
	r.note(Facet{Topic: ofVersion, Name: product})
	return r.site.Version(product)
}

// Platform is Site.Platform.
func (r Reader) Platform() string {
	r.note(Facet{Topic: ofPlatform})
	return r.site.Platform()
}

// Triggers is Site.Triggers.
func (r Reader) Triggers(entry *mutator.Mutator, object fleet.Key) []Trigger {
	r.note(Facet{Topic: ofTriggers, Name: object.Namespace})
	return r.site.Triggers(entry, object)
}

// Programs returns how the program of a mutator is run here, once for each place where the repository shows it.
func (r Reader) Programs(entry *mutator.Mutator) []any {
	r.note(Facet{Topic: ofPrograms, Name: entry.ID})
	return r.site.programsOf(entry.ID)
}
