package helm

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// addDependencies does what "helm dependency build" would. Argo CD runs that only if charts/ has no chart by the name
// of one of the top chart's dependencies, and it then replaces the archives of all of them.
func (b *bundle) addDependencies(files source.View, dir string) error {
	for _, dependency := range b.chart.Metadata.Dependencies {
		if !hasSubchart(b.chart, dependency.Name) {
			b.unvendored = append(b.unvendored, dependency.Name)
		}
	}
	if len(b.unvendored) == 0 {
		return nil
	}
	if refusal := b.checkLock(files, dir); refusal != nil {
		b.found.Fail(output.Place{}, refusal) // The chart still renders here, so that the rest is checked.
	}
	kept := slices.DeleteFunc(slices.Clone(b.chart.Dependencies()), b.isReplaced)
	b.chart.SetDependencies(kept...)
	var added []source.Remote
	for i, dependency := range b.chart.Metadata.Dependencies {
		remote := source.Chart(dependency.Repository, dependency.Name, b.wantedVersion(dependency))
		isKept := slices.ContainsFunc(kept, func(c *chart.Chart) bool { return c.Name() == dependency.Name })
		if isKept || slices.Contains(added, remote) {
			continue
		}
		added = append(added, remote)
		sub, err := b.readDependency(files, dir, i, remote)
		if err != nil {
			return err
		}
		b.chart.AddDependency(sub)
	}
	return nil
}

// isReplaced reports whether the build deletes a subchart, or puts another in its place.
func (b *bundle) isReplaced(sub *chart.Chart) bool {
	stays := func(dependency *chart.Dependency) bool {
		isLocal := strings.HasPrefix(dependency.Repository, "file://")
		isSameDownload := !isLocal && satisfies(sub.Metadata.Version, b.wantedVersion(dependency))
		return dependency.Name == sub.Name() && (dependency.Repository == "" || isSameDownload)
	}
	return b.archives[sub] && !slices.ContainsFunc(b.chart.Metadata.Dependencies, stays)
}

func (b *bundle) readDependency(files source.View, dir string, index int, remote source.Remote) (*chart.Chart, error) {
	dependency := b.chart.Metadata.Dependencies[index]
	place := dependencyPlace(files, dir, index)
	local, isLocal := strings.CutPrefix(dependency.Repository, "file://")
	local = path.Join(dir, local)
	switch {
	case dependency.Repository == "":
		problem := output.NewProblem(place, cause.DependencyWithoutRepository.Of(dependency.Name))
		return nil, problem.Lacking(files, path.Join(dir, "charts", dependency.Name, "Chart.yaml"))
	case isAlias(dependency.Repository):
		remote.URL = dependency.Repository
		return b.readRemote(remote, dependency, place, 1)
	case !isLocal:
		return b.readRemote(remote, dependency, place, 1)
	case !files.Is(path.Join(local, "Chart.yaml"), source.File):
		problem := output.NewProblem(place, cause.DependencyMissing.Of(dependency.Name, local))
		return nil, problem.Lacking(files, path.Join(local, "Chart.yaml"))
	}
	sub, err := b.readFolder(files, local, false)
	if wanted := b.wantedVersion(dependency); err == nil && !satisfies(sub.Metadata.Version, wanted) {
		return nil, output.NewProblem(place, cause.DependencyVersion.Of(dependency.Name, sub.Metadata.Version, wanted))
	}
	return sub, err
}

func dependencyPlace(files source.View, dir string, index int) output.Place {
	return output.Place{
		Path:  output.LocalPath(files, path.Join(dir, "Chart.yaml")),
		Field: manifest.Index("/dependencies", index),
	}
}

// isAlias reports whether a repository is given by a name that only Argo CD's settings resolve.
func isAlias(repository string) bool {
	return strings.HasPrefix(repository, "@") || strings.HasPrefix(repository, "alias:")
}

// checkLock finds why "helm dependency build" cannot tell which versions to get.
func (b *bundle) checkLock(files source.View, dir string) *output.Problem {
	if b.chart.Lock == nil {
		for i, dependency := range b.chart.Metadata.Dependencies {
			if _, err := semver.NewConstraint(dependency.Version); err != nil {
				why := cause.DependencyVersionInvalid.Of(dependency.Name, dependency.Version)
				return output.NewProblem(dependencyPlace(files, dir, i), why)
			}
		}
		return nil
	}
	if b.lockIsCurrent() {
		return nil
	}
	name := "requirements.lock"
	if files.Is(path.Join(dir, "Chart.lock"), source.File) {
		name = "Chart.lock"
	}
	for i, dependency := range b.chart.Metadata.Dependencies {
		if name == "Chart.lock" && b.locked(dependency) == nil {
			why := cause.LockLacksDependency.Of(dependency.Name, dependency.Version)
			return output.NewProblem(dependencyPlace(files, dir, i), why)
		}
	}
	place := output.Place{Path: output.LocalPath(files, path.Join(dir, name)), Field: "/digest"}
	return output.NewProblem(place, cause.LockDigestDiffers.Of(name))
}

// lockIsCurrent checks the lock's digest, which covers every field of the dependencies in both files.
func (b *bundle) lockIsCurrent() bool {
	declared := b.chart.Metadata.Dependencies
	resolved := make([]*chart.Dependency, len(declared))
	for i, dependency := range declared {
		resolved[i] = new(*dependency)
		if locked := b.locked(dependency); locked != nil && isAlias(dependency.Repository) {
			resolved[i].Repository = locked.Repository
		}
	}
	lock := b.chart.Lock
	if lock.Digest == digest([2][]*chart.Dependency{resolved, lock.Dependencies}) {
		return true
	}
	mayBeFromHelm2 := b.chart.Metadata.APIVersion == chart.APIVersionV1
	return mayBeFromHelm2 && lock.Digest == digest(map[string][]*chart.Dependency{"dependencies": declared})
}

func digest[T [2][]*chart.Dependency | map[string][]*chart.Dependency](dependencies T) string {
	data, _ := json.Marshal(dependencies) // They were read from JSON.
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data))
}

func (b *bundle) wantedVersion(dependency *chart.Dependency) string {
	return cmp.Or(b.locked(dependency), dependency).Version
}

func (b *bundle) locked(dependency *chart.Dependency) *chart.Dependency {
	if b.chart.Lock != nil {
		for _, locked := range b.chart.Lock.Dependencies {
			if locked != nil && locked.Name == dependency.Name && satisfies(locked.Version, dependency.Version) {
				return locked
			}
		}
	}
	return nil
}

func satisfies(version, constraint string) bool {
	parsed, versionErr := semver.NewVersion(version)
	allowed, constraintErr := semver.NewConstraint(constraint)
	return versionErr != nil || constraintErr != nil || allowed.Check(parsed)
}

// readRemote gives an empty stand-in for a chart that is not at hand, so that conditions and aliases still apply.
func (b *bundle) readRemote(remote source.Remote, dependency *chart.Dependency, place output.Place, depth int) (*chart.Chart, error) {
	files, err := b.found.Open(b.recorder, remote)
	if err == nil && files.IsFolder() {
		return b.readUnpackaged(files, place, depth)
	}
	if err == nil {
		return b.read(files, ".", ignorer{}, true, 1)
	}
	if _, isAbsent := errors.AsType[*output.Problem](err); isAbsent {
		b.found.Fail(place, output.AskedAt(place, err)) // Helm downloads a dependency even if it is switched off.
	}
	marker := &chart.File{Name: "templates/_absent"}
	b.absent[marker] = err
	// Helm pairs a dependency with its chart by version, and a range has none.
	version := "0.0.0"
	if _, err := semver.NewVersion(remote.Version); err == nil {
		version = remote.Version
	} else {
		dependency.Version = version
	}
	return &chart.Chart{
		Metadata: &chart.Metadata{
			APIVersion: chart.APIVersionV2, Name: dependency.Name, Version: version, AppVersion: cmp.Or(remote.Version, "*"),
		},
		Templates: []*chart.File{marker},
	}, nil
}

// readUnpackaged reads a dependency that is mapped to its source, as its publisher would package it: under its
// .helmignore, and with its own dependencies.
func (b *bundle) readUnpackaged(files source.View, place output.Place, depth int) (*chart.Chart, error) {
	if depth > maxNesting {
		return nil, nestingLimit(files.Remote.String())
	}
	sub, err := b.readFolder(files, ".", true)
	if err != nil {
		return nil, err
	}
	for _, dependency := range sub.Metadata.Dependencies {
		if dependency.Repository == "" || hasSubchart(sub, dependency.Name) {
			continue
		}
		remote := source.Chart(dependency.Repository, dependency.Name, dependency.Version)
		below, err := b.readRemote(remote, dependency, place, depth+1)
		if err != nil {
			return nil, err
		}
		sub.AddDependency(below)
	}
	return sub, nil
}

func hasSubchart(parent *chart.Chart, name string) bool {
	return slices.ContainsFunc(parent.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == name })
}
