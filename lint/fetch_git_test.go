package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// addSubmodule commits a submodule to a repository that the host serves.
func addSubmodule(t *testing.T, parent *fixture.Repository, dir, url, commit string) string {
	t.Helper()
	runGit(t, parent.Dir, "config", "-f", ".gitmodules", "submodule."+dir+".path", dir)
	runGit(t, parent.Dir, "config", "-f", ".gitmodules", "submodule."+dir+".url", url)
	runGit(t, parent.Dir, "update-index", "--add", "--cacheinfo", "160000,"+commit+","+dir)
	runGit(t, parent.Dir, "add", ".gitmodules")
	runGit(t, parent.Dir, "commit", "-m", "submodule")
	return runGit(t, parent.Dir, "rev-parse", "HEAD")
}

func TestFetchGetsTheSubmodulesThatAreRead(t *testing.T) {
	host := newFetchHost(t)
	inner := host.repository("inner", "-- kustomization.yaml --\nresources: [a.yaml]\n-- a.yaml --\n"+namedMap("recorded"))
	innerCommit := runGit(t, inner.Dir, "rev-parse", "HEAD")
	inner.Put(t, "a.yaml", namedMap("later"))
	inner.Commit(t)
	outer := host.repository("outer", "-- kustomization.yaml --\nresources: [inner]\n")
	outerCommit := addSubmodule(t, outer, "inner", host.fill("HOST/original/inner.git"), innerCommit)
	team := host.repository("team", "-- web/kustomization.yaml --\nresources: [../libs/outer]\n")
	addSubmodule(t, team, "libs/outer", "../outer.git", outerCommit)
	addSubmodule(t, team, "docs/theme", "../private.git", innerCommit)
	root := "-- root.yaml --\n" + renderedApplication("source: {repoURL: 'HOST/org/team.git', path: web}")

	config := host.config(root)
	host.fetches(config, "fetched HOST/org/team.git at HEAD", "fetched HOST/org/outer.git at "+outerCommit,
		"failed HOST/original/inner.git at "+innerCommit)
	wantOutcome(t, outcomeOf(t, config, "app", ""), "repository gap: submodule libs/outer/inner of ... is not cached")

	mirrored := host.config(root + "-- .synclint.yaml --\n{version: 1, sources: [{url: 'HOST/original', mirror: 'HOST/org'}]}\n")
	mirrored.CacheDir = config.CacheDir
	host.fetches(mirrored, "cached HOST/org/team.git at HEAD", "fetched HOST/original/inner.git at "+innerCommit)
	wantOutcome(t, outcomeOf(t, config, "app", ""), "recorded")

	mapped := host.config(root + "-- copy/kustomization.yaml --\nresources: [b.yaml]\n-- copy/b.yaml --\n" + namedMap("copy") +
		"-- .synclint.yaml --\n{version: 1, sources: [{url: 'HOST/org/outer.git', folder: copy}]}\n")
	host.fetches(mapped, "fetched HOST/org/team.git at HEAD")
	wantOutcome(t, outcomeOf(t, mapped, "app", ""), "copy")
}

func TestWhatFetchFoundAbsentIsAnError(t *testing.T) {
	host := newFetchHost(t)
	host.chart("web", chartPrinting("web", "web", "1"))
	team := host.repository("team", "-- web/a.yaml --\n"+namedMap("a"))
	addSubmodule(t, team, "lib", "../team.git", strings.Repeat("ab", 20))
	const local = "source: {repoURL: HERE, path: web}"
	for name, c := range map[string]struct{ given, files, at string }{
		"version":   {"source: {repoURL: 'HOST/web', chart: web, targetRevision: 2.0.0}", "", "root.yaml"},
		"chart":     {"source: {repoURL: 'HOST/web', chart: shop, targetRevision: 1.0.0}", "", "root.yaml"},
		"branch":    {"source: {repoURL: 'HOST/org/team.git', path: web, targetRevision: gone}", "", "root.yaml"},
		"submodule": {"source: {repoURL: 'HOST/org/team.git', path: lib}", "", "root.yaml"},
		"values": {
			"sources: [{repoURL: 'HOST/org/team.git', ref: v, targetRevision: gone}, " +
				"{repoURL: 'HOST/web', chart: web, targetRevision: 1.0.0, helm: {valueFiles: [$v/values.yaml]}}]", "", "root.yaml",
		},
		"dependency": {
			local, "-- web/Chart.yaml --\n{apiVersion: v2, name: a, version: 1.0.0, " +
				"dependencies: [{name: web, version: 2.x, repository: 'HOST/web'}]}\n", "web/Chart.yaml",
		},
		"base": {local, "-- web/kustomization.yaml --\nresources: ['HOST/org/team.git//web?ref=gone']\n", "web/kustomization.yaml"},
		"helmCharts": {
			local, "-- web/kustomization.yaml --\nhelmCharts: [{name: web, repo: 'HOST/web', version: 2.0.0}]\n", "web/kustomization.yaml",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := strings.Replace(renderedApplication(c.given), "spec:", "spec:\n  project: default", 1)
			config := host.config(renderBuildOptions + "-- root.yaml --\n" + root + c.files)
			wantFindings(t, config)
			succeed(t, lint.Fetch(t.Context(), config, func(lint.Fetched) {}))
			for _, finding := range wantFindings(t, config, "render-error").Findings {
				if finding.Severity != lint.Error || finding.Location.Path != c.at || !strings.Contains(finding.Message, "does not exist") {
					t.Errorf("got %v at %s: %s", finding.Severity, finding.Location.Path, finding.Message)
				}
			}
		})
	}
}

func TestAbsenceAtAMirrorIsAWarningUntilTheNextFetch(t *testing.T) {
	host := newFetchHost(t)
	team := host.repository("team", "-- web/a.yaml --\n"+namedMap("a"))
	root := renderedApplication("source: {repoURL: 'HOST/original/team.git', path: web, targetRevision: v1}")
	config := host.config("-- root.yaml --\n" + strings.Replace(root, "spec:", "spec:\n  project: default", 1) +
		"-- .synclint.yaml --\n{version: 1, sources: [{url: 'HOST/original', mirror: 'HOST/org'}]}\n")
	host.fetches(config, "failed HOST/original/team.git at v1")
	for _, finding := range wantFindings(t, config, "render-error").Findings {
		if finding.Severity != lint.Warning {
			t.Errorf("got %v: %s", finding.Severity, finding.Message)
		}
	}
	runGit(t, team.Dir, "tag", "v1")
	host.fetches(config, "fetched HOST/original/team.git at v1")
	wantOutcome(t, outcomeOf(t, config, "app", ""), "a")
}

func TestTagPrefixCountsFromArgoCD35(t *testing.T) {
	host := newFetchHost(t)
	team := host.repository("team", "-- web/a.yaml --\n"+namedMap("prefixed"))
	runGit(t, team.Dir, "tag", "web/1.1.0")
	team.Put(t, "web/a.yaml", namedMap("plain"))
	team.Commit(t)
	runGit(t, team.Dir, "tag", "1.2.0")
	for _, c := range []struct{ argoCD, revision, want string }{{"3.5", "web/1.x", "prefixed"}, {"3.4", "1.x", "plain"}} {
		config := host.config("-- root.yaml --\n" +
			renderedApplication("source: {repoURL: 'HOST/org/team.git', path: web, targetRevision: 1.x, tagPrefix: web/}"))
		config.ArgoCDVersion = c.argoCD
		host.fetches(config, fmt.Sprint("fetched HOST/org/team.git at ", c.revision))
		wantOutcome(t, outcomeOf(t, config, "app", ""), c.want)
	}
}
