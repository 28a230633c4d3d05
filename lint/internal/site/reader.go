package site

import (
	"fmt"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Log holds what was read of an Application's sites. A result that follows from the Application and from those
// readings holds for as long as the Log does. The zero Log is empty. It is not safe for concurrent use.
type Log struct{ answers map[reading]string }

type reading struct {
	// onHost tells the cluster that holds the Application from the one that it deploys to.
	onHost bool
	facet  facet
}

// facet is one thing that can be asked of a site. It must be comparable, and lead to nothing of a fleet.
type facet interface {
	// answer returns a text that differs whenever the site's answer does.
	answer(Site) string
}

// Holds reports whether the sites of an Application still give the same answers.
func (l *Log) Holds(sites *Sites, app *fleet.App) bool {
	for asked, answer := range l.answers {
		at := sites.Destination(app)
		if asked.onHost {
			at = sites.Host(app)
		}
		if asked.facet.answer(at) != answer {
			return false
		}
	}
	return true
}

// Reader is a Site that notes in a Log what is asked of it. To let a verdict read something new of a cluster, give it
// a method here, with a facet.
type Reader struct {
	site   Site
	onHost bool
	log    *Log
}

// Destination returns a Reader of the cluster that an Application deploys to.
func (l *Log) Destination(sites *Sites, app *fleet.App) Reader {
	return Reader{site: sites.Destination(app), log: l}
}

// Host returns a Reader of the cluster that an Application is stored on.
func (l *Log) Host(sites *Sites, app *fleet.App) Reader {
	return Reader{site: sites.Host(app), onHost: true, log: l}
}

func (r Reader) note(f facet) {
	if r.log.answers == nil {
		r.log.answers = map[reading]string{}
	}
	asked := reading{r.onHost, f}
	if _, isNoted := r.log.answers[asked]; !isNoted {
		r.log.answers[asked] = f.answer(r.site)
	}
}

// Mutators returns the entries of the catalogue that are about a kind. Like Title, it is the same for every site.
func (r Reader) Mutators(kind manifest.GroupKind) []*mutator.Mutator {
	return r.site.sites.mutatorsOf(kind).changing
}

// Title returns a product's name for messages.
func (r Reader) Title(product string) string { return r.site.sites.Title(product) }

type schemasFacet versionKind

func (f schemasFacet) answer(s Site) string { return s.schemasOf(versionKind(f)).summary }

// Schemas is Site.Schemas.
func (r Reader) Schemas(object manifest.Object) *Schemas {
	r.note(schemasFacet{object.APIVersion(), object.Kind()})
	return r.site.Schemas(object)
}

type versionFacet struct{ product string }

func (f versionFacet) answer(s Site) string {
	if version := s.Version(f.product); version != nil {
		return version.String()
	}
	return ""
}

// Version is Site.Version.
func (r Reader) Version(product string) *semver.Version {
	r.note(versionFacet{product})
	return r.site.Version(product)
}

type platformFacet struct{}

func (platformFacet) answer(s Site) string { return s.Platform() }

// Platform is Site.Platform.
func (r Reader) Platform() string {
	r.note(platformFacet{})
	return r.site.Platform()
}

type triggersFacet struct {
	entry  *mutator.Mutator
	object fleet.Key
}

func (f triggersFacet) answer(s Site) string {
	var text []byte
	for _, trigger := range s.Triggers(f.entry, f.object) {
		text = fmt.Appendf(text, "%#v %x %t", trigger.ID, trigger.digest, trigger.Doubt.Exists())
	}
	return string(text)
}

// Triggers is Site.Triggers.
func (r Reader) Triggers(entry *mutator.Mutator, object fleet.Key) []Trigger {
	r.note(triggersFacet{entry, object})
	return r.site.Triggers(entry, object)
}

type programsFacet struct{ entry *mutator.Mutator }

func (f programsFacet) answer(s Site) string { return string(manifest.JSON(s.Programs(f.entry))) }

// Programs is Site.Programs.
func (r Reader) Programs(entry *mutator.Mutator) []any {
	r.note(programsFacet{entry})
	return r.site.Programs(entry)
}
