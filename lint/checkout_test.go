package lint_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

const expiringJob = `apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  ttlSecondsAfterFinished: 60
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: registry.example.com/web:1.0}]}}
`

// runGit runs the git program, for what go-git cannot make.
func runGit(t *testing.T, dir string, arguments ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("the test needs git to make its repository")
	}
	command := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, arguments...)...)
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file"}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

func ruleIDs(result *lint.Result) []string {
	var ids []string
	for _, finding := range result.Findings {
		ids = append(ids, finding.Rule)
	}
	return ids
}

func wantFindings(t *testing.T, config *lint.Config, want ...string) *lint.Result {
	t.Helper()
	inRego, err := rego.Rules(config.Root(), nil)
	succeed(t, err)
	result, err := lint.Run(t.Context(), config, slices.Concat(rules.All(), inRego))
	succeed(t, err)
	if got := ruleIDs(result); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q, with %+v", got, want, result.Applications)
	}
	return result
}

func wantAssumption(t *testing.T, result *lint.Result, phrase string) {
	t.Helper()
	if !strings.Contains(strings.Join(result.Assumptions, "\n"), phrase) {
		t.Errorf("the assumptions %q lack %q", result.Assumptions, phrase)
	}
}

func TestSubmoduleThatIsNotCheckedOut(t *testing.T) {
	const gap = "repository gap: submodule libs/base is not checked out"
	for name, c := range map[string]struct{ given, files, want string }{
		"at its top":       {"path: libs/base", "", gap},
		"in it":            {"path: libs/base/web", "", gap},
		"below the source": {"path: libs, directory: {recurse: true}", "-- libs/a.yaml --\n" + namedMap("a"), "a; " + gap},
		"a base":           {"path: web", "-- web/kustomization.yaml --\nresources: [../libs/base]\n", gap},
		"optional values": {
			"path: web, helm: {valueFiles: [/libs/base/values.yaml], ignoreMissingValueFiles: true}",
			chartPrinting("web", "web", "1"), "web; " + gap,
		},
		"beside a broken file": {
			"path: libs, directory: {recurse: true}", "-- libs/a.json --\n{\n", gap + "; libs/a.json:1: ...",
		},
		"a chart that only holds it": {
			"path: libs", chartPrinting("libs", "libs", `fail "no"`), gap + "; libs/templates/...",
		},
		"a chart that reads it": {
			"path: libs", chartPrinting("libs", "libs", `.Files.Get "base/a" | required "a"`), gap,
		},
		"unrelated": {"path: web", "-- web/kustomization.yaml --\nresources: [../common/base]\n", "web/kustomization.yaml:1: ..."},
	} {
		t.Run(name, func(t *testing.T) {
			declared := "-- .gitmodules --\n[submodule \"base\"]\n\tpath = libs/base\n\turl = ../base.git\n"
			repository := renderFixture(t, renderedApplication(c.given), declared, c.files)
			succeed(t, os.MkdirAll(filepath.Join(repository.Dir, "libs", "base"), 0o700))
			wantOutcome(t, outcomeOf(t, repository.Config(t), "app", ""), c.want)
		})
	}
}

func TestSinceWithASubmodule(t *testing.T) {
	host := newFetchHost(t)
	jobs := host.repository("jobs", "-- job.yaml --\n"+expiringJob)
	recorded := runGit(t, jobs.Dir, "rev-parse", "HEAD")
	repository := fixture.Parse(t, "app jobs\n")
	runGit(t, repository.Dir, "submodule", "add", jobs.Dir, "jobs")
	runGit(t, repository.Dir, "config", "-f", ".gitmodules", "submodule.jobs.url", host.fill("HOST/org/jobs.git"))
	runGit(t, repository.Dir, "add", ".")
	runGit(t, repository.Dir, "commit", "-m", "all")
	config := repository.Config(t)
	config.CacheDir = t.TempDir()
	wantFindings(t, config, "ttl-job")
	config.Since = "HEAD"
	wantFindings(t, config)

	// A shallow clone of a later commit takes its place.
	jobs.Put(t, "other.yaml", namedMap("other"))
	jobs.Commit(t)
	succeed(t, os.RemoveAll(filepath.Join(repository.Dir, "jobs")))
	runGit(t, repository.Dir, "clone", "--depth=1", "file://"+filepath.ToSlash(jobs.Dir), "jobs")
	succeed(t, os.RemoveAll(filepath.Join(repository.Dir, ".git", "modules")))
	wantAssumption(t, wantFindings(t, config, "ttl-job"), "old findings may count as new")
	host.fetches(config, "fetched HOST/org/jobs.git at "+recorded)
	wantFindings(t, config)
}

func TestSparseCheckout(t *testing.T) {
	origin := fixture.Parse(t, "app jobs\n-- jobs/kustomization.yaml --\nresources: [../base]\n"+
		"-- base/kustomization.yaml --\nresources: [job.yaml]\n-- base/job.yaml --\n"+expiringJob)
	origin.Commit(t)
	runGit(t, origin.Dir, "config", "uploadpack.allowFilter", "true")
	checkOut := func(options ...string) *fixture.Repository {
		clone := &fixture.Repository{Dir: t.TempDir()}
		runGit(t, clone.Dir, slices.Concat([]string{"clone", "--sparse"}, options, []string{"file://" + filepath.ToSlash(origin.Dir), "."})...)
		runGit(t, clone.Dir, "remote", "add", "upstream", fixture.URL)
		runGit(t, clone.Dir, "sparse-checkout", "add", "roots", "jobs")
		return clone
	}
	if wantFindings(t, checkOut().Config(t), "ttl-job").Findings[0].Fix != lint.NoFix {
		t.Error("a file that is not on disk is offered a fix")
	}

	partial := checkOut("--filter=blob:none")
	config := partial.Config(t)
	config.CacheDir = t.TempDir()
	result := wantFindings(t, config)
	wantAssumption(t, result, "files in base are outside the sparse checkout")
	const cure = "git sparse-checkout add base"
	if !strings.Contains(asJSON(result), cure) {
		t.Errorf("no gap advises %q:\n%s", cure, asJSON(result))
	}
	runGit(t, partial.Dir, strings.Fields(cure)[1:]...)
	if wantFindings(t, config, "ttl-job").Findings[0].Fix == lint.NoFix {
		t.Error("a file that is on disk is offered no fix")
	}
}

func TestBaseBranchIsTheLintedTree(t *testing.T) {
	root := strings.Replace(fixture.Application("jobs", "jobs"), "targetRevision: main", "targetRevision: release-1", 1)
	repository := fixture.Write(t, map[string]string{"root.yaml": root, "jobs/a.yaml": namedMap("a")})
	repository.Commit(t)
	repository.Put(t, "jobs/job.yaml", expiringJob)
	t.Setenv("GITHUB_BASE_REF", "")
	config := repository.Config(t)
	config.Since = "release-1"
	runGit(t, repository.Dir, "tag", "release-1")
	wantFindings(t, config) // The change does not move a tag.
	runGit(t, repository.Dir, "tag", "-d", "release-1")
	runGit(t, repository.Dir, "update-ref", "refs/remotes/origin/release-1", "HEAD")
	wantFindings(t, config, "ttl-job")
	t.Setenv("GITHUB_BASE_REF", "release-1")
	wantFindings(t, repository.Config(t), "ttl-job")
}

func TestConfigurationNamedYML(t *testing.T) {
	repository := fixture.Parse(t, "app jobs\n-- jobs/job.yaml --\n"+expiringJob+"-- .synclint.yml --\n{version: 1, rules: {ttl-job: 'off'}}\n")
	wantFindings(t, repository.Config(t))
	repository.Put(t, ".synclint.yaml", "version: 1\n")
	if _, err := lint.LoadConfig(repository.Dir, ""); err == nil || !strings.Contains(err.Error(), ".synclint.yaml and .synclint.yml") {
		t.Errorf("with both names: %v", err)
	}
	if _, err := lint.LoadConfig(repository.Dir, filepath.Join(repository.Dir, ".synclint.yml")); err != nil {
		t.Errorf("with one of them chosen: %v", err)
	}
}

func TestSparseCheckoutWithoutItsConfiguration(t *testing.T) {
	repository := fixture.Parse(t, "app jobs\n-- jobs/job.yaml --\n"+expiringJob+
		"-- .synclint.yaml --\n{version: 1, rules: {ttl-job: 'off'}}\n")
	repository.Commit(t)
	runGit(t, repository.Dir, "sparse-checkout", "set", "--no-cone", "/roots/")
	wantFindings(t, repository.Config(t))
}

func TestSubmoduleWithoutEvenItsFolder(t *testing.T) {
	repository := renderFixture(t, renderedApplication("path: lib/web"), "-- .gitmodules --\n[submodule \"x\"]\n\tpath = lib\n")
	wantOutcome(t, outcomeOf(t, repository.Config(t), "app", ""), "repository gap: submodule lib is not checked out")
	repository.Commit(t) // Git now shows that the entry is only left over.
	wantOutcome(t, outcomeOf(t, repository.Config(t), "app", ""), "root.yaml:6: ... does not exist")
}
