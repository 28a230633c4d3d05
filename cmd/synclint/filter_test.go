package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func teamApplication(name, team string, syncOptions ...string) string {
	return strings.NewReplacer(
		"namespace: argocd}", "namespace: argocd, labels: {team: "+team+"}}",
		"project: default", "project: "+team,
		"selfHeal: true", "selfHeal: true, prune: true",
	).Replace(fixture.Application(name, name, syncOptions...))
}

const plainMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}\n"

// enterTeams has a root with three children, each with a ttl-job error. The manifest of web-eu has a warning too.
func enterTeams(t *testing.T) *fixture.Repository {
	t.Helper()
	repository := fixture.Write(t, map[string]string{
		"root.yaml":        strings.Replace(teamApplication("apps", "platform"), "name: apps", "name: root", 1),
		"apps/web-eu.yaml": teamApplication("web-eu", "web", "prunelast=true"),
		"apps/web-us.yaml": teamApplication("web-us", "web"),
		"apps/db.yaml":     teamApplication("db", "data"),
		"web-eu/job.yaml":  jobWithTTL,
		"web-us/job.yaml":  jobWithTTL,
		"db/job.yaml":      jobWithTTL,
	})
	t.Chdir(repository.Dir)
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
	return repository
}

func wantFindingsIn(t *testing.T, arguments string, want ...string) {
	t.Helper()
	var result lint.Result
	if err := json.Unmarshal([]byte(wantCheck(t, "--fail-on never --format json "+arguments, exitClean)), &result); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, finding := range result.Findings {
		got = append(got, finding.Location.Path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("check %s has findings in %q, want %q", arguments, got, want)
	}
}

// wantCommand wants an exit code and each text, or the lack of one that starts with !.
func wantCommand(t *testing.T, arguments string, code int, texts ...string) {
	t.Helper()
	got, output := execute(t, strings.Fields(arguments)...)
	if got != code {
		t.Errorf("%s exits with %d, want %d\n%s", arguments, got, code, output)
	}
	for _, text := range texts {
		if text, isUnwanted := strings.CutPrefix(text, "!"); strings.Contains(output, text) == isUnwanted {
			t.Errorf("%s: %q should be there: %t\n%s", arguments, text, !isUnwanted, output)
		}
	}
}

func TestFiltersSelectFindings(t *testing.T) {
	enterTeams(t)
	web := []string{"apps/web-eu.yaml", "web-eu/job.yaml", "web-us/job.yaml"}
	for arguments, want := range map[string][]string{
		"--app=":                       {"apps/web-eu.yaml", "db/job.yaml", "web-eu/job.yaml", "web-us/job.yaml"},
		"--app db":                     {"db/job.yaml"},
		"--app web-*":                  web,
		"--app web-{eu,us}":            web,
		"--app db,web-us":              {"db/job.yaml", "web-us/job.yaml"},
		"--app db --app web-us":        {"db/job.yaml", "web-us/job.yaml"},
		"--project web":                web,
		"--project web --app *-us":     {"web-us/job.yaml"},
		"-l team=web":                  web,
		"-l team!=web -l team!=data":   nil,
		"--path db":                    {"db/job.yaml"},
		"--path apps/db.yaml":          {"db/job.yaml"},
		"--path web-u*/job.yaml":       {"web-us/job.yaml"},
		"--rule invalid-sync-option":   {"apps/web-eu.yaml"},
		"--rule ttl-job --app web-eu":  {"web-eu/job.yaml"},
		"--rule unknown-field,ttl-job": {"db/job.yaml", "web-eu/job.yaml", "web-us/job.yaml"},
	} {
		wantFindingsIn(t, arguments, want...)
	}
	wantCheck(t, "--project web", exitFindings,
		"2 Applications: 2 checked; narrowed by --project web, which leaves out 2 Applications")
	wantCheck(t, "--rule unknown-field", exitClean, "4 Applications: 4 checked; narrowed by --rule unknown-field\n")
	t.Chdir("db")
	wantFindingsIn(t, "--path .", "db/job.yaml")
	wantFindingsIn(t, "--path web-us", "web-us/job.yaml")
}

func TestAFilterThatMatchesNothingIsAnError(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, ".synclint.yaml", "version: 1\nrules: {risky-ignore: off}\n")
	for arguments, text := range map[string]string{
		"--app wbe-eu":           `no Application is named "wbe-eu"; did you mean "web-eu"?`,
		"--app db --app web":     "near it are web-eu and web-us",
		"--app [":                "not a valid glob",
		"--project shop":         "the projects are data, platform and web",
		"-l team=wbe":            "the values of team are data, platform and web",
		"-l teem=web":            `did you mean "team"?`,
		"-l team=(":              "is not a label selector",
		"--path web-eu/jbo.yaml": `did you mean "web-eu/job.yaml"?`,
		"--path ../other":        "outside the repository",
		"--app db --project web": "no Application matches all of --app db --project web",
	} {
		for _, command := range []string{"check", "apps"} {
			wantCommand(t, command+" "+arguments, exitTrouble, text)
		}
	}
	wantCommand(t, "check --rule ttl-jobs", exitTrouble, `did you mean "ttl-job"?`)
	wantCommand(t, "check --rule risky-ignore", exitTrouble, "turned off in .synclint.yaml")
}

func TestFiltersNarrowTheOtherCommands(t *testing.T) {
	enterTeams(t)
	wantCommand(t, "render --project web", exitClean, "# Application: web-eu", "# Application: web-us", "!db", "!root")
	wantCommand(t, "plan -l team=data", exitClean, "db (automated", "!web")
	wantCommand(t, "diff --path db", exitClean, "!web")
	wantCommand(t, "apps --app db", exitClean, "root (not selected)\n└── db (1 object)\n", "!web", "narrowed by --app db")
	wantCommand(t, "apps --app db --format dot", exitClean, `"root"`, `"db"`, "n0 -> n1", "!web")
}

func TestAChildsManifestGoesWithTheChild(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "apps/db.yaml", strings.Replace(teamApplication("db", "data"), "path: db", "path: db, directory: {recurse: false}", 1))
	wantFindingsIn(t, "--rule default-value-field --app db", "apps/db.yaml")
	wantFindingsIn(t, "--rule default-value-field --app root", "apps/db.yaml")
	wantFindingsIn(t, "--rule default-value-field --path apps/web-us.yaml")
}

func TestAChartsHelperSelectsItsApplications(t *testing.T) {
	repository := enterTeams(t)
	repository.Delete(t, "db/job.yaml")
	repository.Put(t, "db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}\n")
	repository.Put(t, "db/templates/job.yaml", jobWithTTL)
	repository.Put(t, "db/templates/_helpers.tpl", "")
	wantFindingsIn(t, "--path db/templates/_helpers.tpl", "db/templates/job.yaml")
	wantCommand(t, "check --path db/templates/_missing.tpl", exitTrouble, "no Application is defined in")
}

func TestFleetWideRulesSeeWhatIsNotSelected(t *testing.T) {
	repository := enterTeams(t)
	const shared = "{apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: db}}\n"
	repository.Put(t, "db/shared.yaml", shared)
	repository.Put(t, "web-us/shared.yaml", shared)
	wantCommand(t, "check --app db", exitFindings, "ConfigMap/shared", "web-us", "!web-us/job.yaml")
	wantCommand(t, "check --app web-eu", exitFindings, "!ConfigMap/shared")
}

func TestFiltersMatchAtTheBaseRevision(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "apps/db.yaml", strings.Replace(teamApplication("db", "data"),
		"name: db,", "name: db, finalizers: [resources-finalizer.argocd.argoproj.io],", 1))
	repository.Put(t, "db/claim.yaml", "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: disk}, "+
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n")
	repository.Commit(t)
	repository.Delete(t, "apps/db.yaml")
	repository.Put(t, "apps/web-us.yaml", teamApplication("web-us", "shop"))
	repository.Put(t, "web-us/map.yaml", plainMap)

	wantCommand(t, "check --app db", exitTrouble, "no Application is named")
	wantCommand(t, "check --since HEAD --app db", exitClean, "destructive-change", "0 Applications")
	wantCommand(t, "check --since HEAD --app db --fail-on never --fail-on-gaps", exitClean)
	wantCommand(t, "check --since HEAD --app web-eu", exitClean, "!destructive-change")
	wantCommand(t, "impact --since HEAD --project data", exitClean,
		"PersistentVolumeClaim/disk", "Application/db", "!ConfigMap/plain", "narrowed by --project data")
	wantCommand(t, "impact --since HEAD --project web", exitClean, "ConfigMap/plain", "!disk")
	wantCommand(t, "impact --since HEAD --app web-eu", exitClean, "No changes; narrowed")
	wantCommand(t, "impact --since HEAD --app nope", exitTrouble, "no Application is named")
}

func TestANarrowedFixLeavesOthersAlone(t *testing.T) {
	enterTeams(t)
	wantCheck(t, "--fix=unsafe --app db", exitClean, "fixed 1 finding in 1 file")
	wantCheck(t, "--fix=unsafe --rule invalid-sync-option", exitClean, "fixed 1 finding in 1 file")
	wantFindingsIn(t, "", "web-eu/job.yaml", "web-us/job.yaml")
}

func TestANarrowedBaselineKeepsTheEntriesOfOthers(t *testing.T) {
	repository := enterTeams(t)
	wantCheck(t, "--write-baseline b.json --app db", exitClean, "recorded 1 finding")
	wantFindingsIn(t, "--baseline b.json --rule ttl-job", "web-eu/job.yaml", "web-us/job.yaml")
	wantCheck(t, "--write-baseline b.json", exitClean, "recorded 4 findings")
	whole := fileText(t, "b.json")

	repository.Put(t, "db/job.yaml", plainMap)
	repository.Put(t, "web-us/job.yaml", plainMap)
	wantFindingsIn(t, "--baseline b.json --app web-eu")
	wantFindingsIn(t, "--baseline b.json --app db", "b.json")
	for _, filter := range []string{"--app web-eu", "--rule invalid-sync-option"} {
		wantCheck(t, "--write-baseline b.json "+filter, exitClean)
		if got := fileText(t, "b.json"); got != whole {
			t.Errorf("%s changed the baseline:\n%s", filter, got)
		}
	}
	wantCheck(t, "--write-baseline b.json --app db", exitClean)
	if got := fileText(t, "b.json"); strings.Contains(got, `"db"`) || !strings.Contains(got, `"web-us"`) {
		t.Errorf("only the entry of db should go:\n%s", got)
	}

	repository.Put(t, "b.json", "<<<<<<< HEAD\n"+whole)
	wantCheck(t, "--write-baseline b.json --app db", exitTrouble, "would lose the entries of others")
}

func TestOnlySelectedSuppressionsAreCalledStale(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "db/map.yaml", "# synclint:ignore ttl-job once needed\n"+plainMap)
	repository.Put(t, ".synclint.yaml", `version: 1
ignore:
  - {rule: unknown-field, application: web-u*}
  - {rule: ttl-job, path: web-eu}
`)
	wantFindingsIn(t, "--rule stale-suppression", ".synclint.yaml", "db/map.yaml")
	wantFindingsIn(t, "--rule stale-suppression --app db", "db/map.yaml")
	wantFindingsIn(t, "--rule stale-suppression --app web-us", ".synclint.yaml")
	wantCommand(t, "check --app db", exitFindings, "!suppressed")
}

const previews = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: previews, namespace: argocd}
spec:
  generators: [GENERATOR]
  template:
    metadata: {name: "web-{{number}}", labels: {team: web}}
    spec:
      project: web
      source: {repoURL: "` + fixture.URL + `", targetRevision: main, path: preview}
      destination: {server: "https://kubernetes.default.svc", namespace: "web-{{number}}"}
`

func TestAnApplicationSetsNameSelectsWhatItGenerates(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "apps/previews.yaml", strings.Replace(previews, "GENERATOR", `{list: {elements: [{number: "7"}]}}`, 1))
	repository.Put(t, "preview/map.yaml", plainMap)
	wantCommand(t, "render --app previews", exitClean, "# Application: web-7", "!web-eu")
	wantCommand(t, "plan --app previews", exitClean, "previews (ApplicationSet)", "!ConfigMap/plain")
	wantCommand(t, "plan --project web", exitClean, "previews (ApplicationSet)", "ConfigMap/plain")
}

func TestGapsThatMayHideAMatchStillCount(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "apps/previews.yaml", strings.Replace(previews, "GENERATOR", "{plugin: {configMapRef: {name: a}}}", 1))
	for arguments, code := range map[string]int{
		"--app web-*": exitFindings, "--project web": exitFindings, "-l team=web": exitFindings,
		"--app web-eu": exitClean, "--app d*": exitClean, "--project data": exitClean, "-l team=data": exitClean,
	} {
		wantCheck(t, "--fail-on never --fail-on-gaps "+arguments, code)
	}
	wantCheck(t, "--app shop", exitTrouble, "previews could not be read in full")
}

func TestABrokenRootShowsUnlessAPathRulesItOut(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "other/app.yaml", teamApplication("other", "data")+"  broken: [\n")
	wantFindingsIn(t, "--project data", "db/job.yaml", "other/app.yaml")
	wantFindingsIn(t, "--path db", "db/job.yaml")
	wantFindingsIn(t, "--path other", "other/app.yaml")
}

func TestQuietIsSilentOnlyWhenAllIsWell(t *testing.T) {
	repository := enterTeams(t)
	wantCommand(t, "check --quiet", exitFindings, "error[ttl-job]", "!checked", "!Assumptions", "!3 errors")
	wantCommand(t, "check --quiet --fix=unsafe", exitClean, "fixed db/job.yaml")
	for _, arguments := range []string{"--quiet", "-q --app db", "-q --fix"} {
		if code, output := execute(t, strings.Fields(arguments)...); code != exitClean || output != "" {
			t.Errorf("%s exits with %d, and prints %q", arguments, code, output)
		}
	}
	wantCommand(t, "check --quiet --format json", exitClean, `"coverage": "4 Applications: 4 checked"`)

	repository.Put(t, "apps/db.yaml", strings.Replace(teamApplication("db", "data"), "path: db", "path: db, plugin: {name: a}", 1))
	_, output := execute(t, "--quiet")
	if strings.Count(output, "\n") != 1 || !strings.Contains(output, "plugin was not run") {
		t.Errorf("a gap should give one line, not %q", output)
	}
	t.Chdir(t.TempDir())
	wantCommand(t, "check --quiet", exitClean, "No Applications found")
}

func TestQuietTellsOfWhatWasPassedOver(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "templates/app.yaml", "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: @name@\n")
	wantCommand(t, "check -q --rule unknown-field", exitClean, "1 path that may hold Applications could not be read")
	wantCommand(t, "check -q --rule unknown-field --path db", exitClean, "!could not")
}

func TestQuietTellsOfAGapInTheBase(t *testing.T) {
	repository := enterTeams(t)
	repository.Put(t, "apps/db.yaml", strings.Replace(teamApplication("db", "data"), "path: db", "path: none, plugin: {name: a}", 1))
	repository.Put(t, "none/README.md", "")
	repository.Commit(t)
	repository.Put(t, "apps/db.yaml", teamApplication("db", "data"))
	wantCommand(t, "check -q --since HEAD", exitFindings, "the base revision could not be checked in full")
}

func TestAPathNarrowsUnreachedManifestsByFile(t *testing.T) {
	repository := enterTeams(t)
	const misspelt = "{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}, dta: {a: b}}\n"
	repository.Put(t, "spare/a.yaml", strings.Replace(misspelt, "NAME", "a", 1))
	repository.Put(t, "spare/b.yaml", strings.Replace(misspelt, "NAME", "b", 1))
	wantFindingsIn(t, "--unreached --path spare", "spare/a.yaml", "spare/b.yaml")
	wantFindingsIn(t, "--unreached --path spare/b.yaml", "spare/b.yaml")
	wantFindingsIn(t, "--unreached --project data", "db/job.yaml")
}
