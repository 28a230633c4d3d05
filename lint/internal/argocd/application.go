package argocd

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// InCluster is the address of the cluster that Argo CD runs in, and InClusterName its default name.
const (
	InCluster     = "https://kubernetes.default.svc"
	InClusterName = "in-cluster"
)

// Application reads an Application's manifest. It tolerates wrong types, which are reported elsewhere.
type Application struct{ manifest.Object }

// Source is one source of an Application.
type Source struct {
	// Field points at the source in its Application.
	Field string
	Spec  manifest.Map
}

// RepoURL returns the source's repoURL.
func (s Source) RepoURL() string { return manifest.String(s.Spec, "repoURL") }

// Path returns the source's path.
func (s Source) Path() string { return manifest.Text(s.Spec["path"]) }

// Chart returns the source's chart.
func (s Source) Chart() string { return manifest.String(s.Spec, "chart") }

// Revision returns the source's targetRevision.
func (s Source) Revision() string { return manifest.Text(s.Spec["targetRevision"]) }

// Ref returns the name under which other sources find this one's files.
func (s Source) Ref() string { return manifest.String(s.Spec, "ref") }

// Renders reports whether the source yields manifests.
func (s Source) Renders() bool { return s.Path() != "" || s.Chart() != "" }

// IsOCI reports whether repoURL names an OCI artifact, as it can from Argo CD 3.1.
func (s Source) IsOCI() bool { return strings.HasPrefix(s.RepoURL(), "oci://") }

// MisplacesChart reports whether an oci:// URL seems to name the folder that holds the chart. Argo CD takes it for the
// artifact, and does not append the chart.
func (s Source) MisplacesChart() bool {
	namesChart := s.Chart() == "." || strings.Contains(path.Base(s.RepoURL()), path.Base(s.Chart()))
	return s.IsOCI() && s.Chart() != "" && !namesChart
}

// Sources returns the sources that Argo CD renders. For a hydrator that is the dry source, from which the synced
// manifests are made.
func (a Application) Sources() []Source {
	if dry := manifest.MapAt(a.Object, "spec", "sourceHydrator", "drySource"); dry != nil {
		return []Source{{"/spec/sourceHydrator/drySource", dry}}
	}
	var sources []Source
	for i, spec := range manifest.Maps(a.Object, "spec", "sources") {
		sources = append(sources, Source{manifest.Index("/spec/sources", i), spec})
	}
	if single := manifest.MapAt(a.Object, "spec", "source"); len(sources) == 0 && single != nil {
		for _, tool := range emptyToolBlocks(single) {
			single = manifest.Remove(single, "/"+tool)
		}
		return []Source{{"/spec/source", single}}
	}
	return sources
}

// IsMultiSource reports whether the Application uses spec.sources.
func (a Application) IsMultiSource() bool { return len(manifest.List(a.Object, "spec", "sources")) > 0 }

// Project returns the name of the Application's project.
func (a Application) Project() string {
	if project := manifest.String(a.Object, "spec", "project"); project != "" {
		return project
	}
	return "default"
}

// Destination is where an Application deploys.
type Destination struct{ Server, Name, Namespace string }

// Destination returns spec.destination.
func (a Application) Destination() Destination {
	spec := manifest.MapAt(a.Object, "spec", "destination")
	return Destination{manifest.String(spec, "server"), manifest.String(spec, "name"), manifest.Text(spec["namespace"])}
}

// HasSyncOption reports whether the Application lists exactly this option.
func (a Application) HasSyncOption(option string) bool {
	for _, listed := range manifest.List(a.Object, "spec", "syncPolicy", "syncOptions") {
		if listed == option {
			return true
		}
	}
	return false
}

// Automated reports whether Argo CD syncs the Application unasked.
func (a Application) Automated() bool {
	automated := manifest.MapAt(a.Object, "spec", "syncPolicy", "automated")
	return automated != nil && automated["enabled"] != false
}

// SelfHeals reports whether Argo CD syncs again whenever the cluster differs.
func (a Application) SelfHeals() bool {
	return a.Automated() && manifest.Get(a.Object, "spec", "syncPolicy", "automated", "selfHeal") == true
}

// Retries returns how often a failed automated sync is tried again. It is negative for no limit.
func (a Application) Retries() int {
	retry := manifest.MapAt(a.Object, "spec", "syncPolicy", "retry")
	if retry == nil {
		return 5
	}
	limit, _ := retry["limit"].(int)
	return limit
}

// Fault is something wrong with a field.
type Fault struct {
	Field string
	Cause cause.Cause
}

var refName = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

// Validate returns what makes Argo CD refuse the spec without comparing anything.
func (a Application) Validate() []Fault {
	var faults []Fault
	add := func(field string, kind cause.Kind, subjects ...string) {
		faults = append(faults, Fault{Field: field, Cause: kind.Of(subjects...)})
	}
	switch destination := a.Destination(); {
	case destination.Server != "" && destination.Name != "":
		add("/spec/destination/name", cause.DestinationAmbiguous)
	case destination.Server == "" && destination.Name == "":
		add("/spec/destination", cause.NoDestination)
	}
	if hydrator := manifest.MapAt(a.Object, "spec", "sourceHydrator"); hydrator != nil {
		for _, block := range []string{"syncSource", "hydrateTo"} {
			if (block == "syncSource" || hydrator[block] != nil) && manifest.String(hydrator, block, "targetBranch") == "" {
				add("/spec/sourceHydrator/"+block, cause.NoTargetBranch, block)
			}
		}
	}
	sources := a.Sources()
	if len(sources) == 0 {
		add("/spec", cause.NoSource)
	}
	var refs []string
	for _, source := range sources {
		switch ref := source.Ref(); {
		case source.RepoURL() == "":
			add(source.Field, cause.NoRepoURL)
		case !source.Renders() && (ref == "" || !a.IsMultiSource()):
			add(source.Field, cause.NoPathOrChart)
		case source.Chart() != "" && source.Revision() == "":
			add(source.Field+"/chart", cause.NoChartVersion)
		case ref == "" || !a.IsMultiSource():
		case !refName.MatchString(ref):
			add(source.Field+"/ref", cause.RefInvalid, ref)
		case slices.Contains(refs, ref):
			add(source.Field+"/ref", cause.RefRepeated, ref)
		}
		refs = append(refs, source.Ref())
	}
	return faults
}
