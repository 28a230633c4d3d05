package rego

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func messagesSince(t *testing.T, repository *fixture.Repository, since, cache string) string {
	t.Helper()
	rules, err := Rules(repository.Dir, []string{"p"})
	if err != nil {
		t.Fatal(err)
	}
	config := repository.Config(t)
	config.Since, config.CacheDir = since, cache
	result, err := lint.Run(t.Context(), config, rules)
	if err != nil {
		t.Fatal(err)
	}
	var messages []string
	for _, finding := range result.Findings {
		messages = append(messages, finding.Message)
	}
	return strings.Join(messages, "\n")
}

// saying returns a rule that reports a value for each object. Each value is a finding of its own.
func saying(value string) string {
	return `report contains {"object": o.id, "cause": text, "message": text} if {
	some o in input.application.objects
	text := json.marshal(` + value + ")\n}\n"
}

func TestAPolicySeesEachFileEvenWithAWarmCache(t *testing.T) {
	repository := withPolicy(t, service, saying("[o.file, input.application.manifest.file]"))
	cache := t.TempDir()
	if got := messagesSince(t, repository, "", cache); got != `["web/service.yaml","roots/web.yaml"]` {
		t.Errorf("got %s", got)
	}
	repository.Put(t, "roots/moved.yaml", repository.Files["roots/web.yaml"])
	repository.Delete(t, "roots/web.yaml")
	if got := messagesSince(t, repository, "", cache); got != `["web/service.yaml","roots/moved.yaml"]` {
		t.Errorf("after a move, got %s", got)
	}
}

func TestAPolicySeesTheBaseVersionEvenWithAWarmCache(t *testing.T) {
	repository := withPolicy(t, service, saying(`[input.application.compared, object.get(o, ["base", "body", "spec"], "new")]`))
	manifest := repository.Files["web/service.yaml"]
	first := repository.Commit(t)
	repository.Put(t, "web/service.yaml", strings.Replace(manifest, "80", "81", 1))
	second := repository.Commit(t)
	repository.Delete(t, "web/service.yaml")
	repository.Put(t, "web/README.md", "")
	third := repository.Commit(t)
	repository.Put(t, "roots/web.yaml", strings.Replace(fixture.Application("web", "web"), "path: web", "path: web, plugin: {}", 1))
	unseen := repository.Commit(t)
	repository.Put(t, "roots/web.yaml", fixture.Application("web", "web"))
	repository.Put(t, "web/service.yaml", manifest)
	cache := t.TempDir()
	for _, c := range []struct{ since, want string }{
		{"", `[false,"new"]`},
		{first, `[true,{"ports":[{"port":80}]}]`},
		{second, `[true,{"ports":[{"port":81}]}]`},
		{third, `[true,"new"]`},
		{unseen, `[false,"new"]`},
	} {
		if got := messagesSince(t, repository, c.since, cache); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestSecretsAreMaskedInTheBaseAndInData(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}\n"
	repository := withPolicy(t, "app web\n-- web/secret.yaml --\n"+secret, saying("[o.base.body.stringData, data.copy.stringData]"))
	repository.Put(t, "data.yaml", "copy: "+secret)
	repository.Put(t, ".synclint.yaml", "version: 1\ndata: [data.yaml]\n")
	repository.Commit(t)
	if got := messagesSince(t, repository, "HEAD", ""); got != `[{"a":"***"},{"a":"***"}]` {
		t.Errorf("got %s", got)
	}
}

func TestAPolicySeesDataEvenWithAWarmCache(t *testing.T) {
	cache := t.TempDir()
	for _, reference := range []string{"data.team", "team"} {
		repository := withPolicy(t, service, "import data.team\n"+saying("["+reference+", data.size]"))
		repository.Put(t, ".synclint.yaml", "version: 1\ndata: [./team.yaml, size.json]\n")
		repository.Put(t, "size.json", `{"size": 2}`)
		for _, team := range []string{"a", "b"} {
			repository.Put(t, "team.yaml", "\ufeff---\r\nteam: "+team+"\r\n")
			if got := messagesSince(t, repository, "", cache); got != `["`+team+`",2]` {
				t.Errorf("%s with team %s gives %s", reference, team, got)
			}
		}
	}
}

func TestBadDataIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"":                     "data: b.yaml",
		"a: 1\nteam: [\n":      "data: b.yaml:2: ",
		"- team\n":             "data: b.yaml: the file must be one map",
		"team: a\n---\nb: c\n": "data: b.yaml: the file must be one map",
		"team: a\nsize: 3\n":   `a.yaml and b.yaml both have the key "size"`,
		"team: a\np: 3\n":      `the key "p" is also the name of a Rego package`,
		"teams: a\n":           `p/mine.rego:7: the data files have no key "team"; did you mean "teams"?`,
		"# nothing so far\n":   "they have size",
	} {
		repository := withPolicy(t, service, saying("data.team"))
		repository.Put(t, ".synclint.yaml", "version: 1\npolicies: [p]\ndata: [a.yaml, b.yaml]\n")
		repository.Put(t, "a.yaml", "size: 2\n")
		if content != "" {
			repository.Put(t, "b.yaml", content)
		}
		_, err := lintWith(t, repository, "", defaultLimits)
		wantError(t, err, want)
		_, err = TestConfig(t.Context(), repository.Config(t))
		wantError(t, err, want)
	}
	_, err := lint.LoadConfig(fixture.Write(t, map[string]string{".synclint.yaml": "version: 1\ndata: [../a.yaml]\n"}).Dir, "")
	wantError(t, err, "data: ../a.yaml")
}

func TestTestsSeeData(t *testing.T) {
	repository := withPolicy(t, service, saying("data.team"))
	repository.Put(t, ".synclint.yaml", "version: 1\npolicies: [p]\ndata: [a.yaml]\n")
	repository.Put(t, "a.yaml", "team: web\n")
	repository.Put(t, "p/mine_test.rego", "package p.mine_test\ntest_team if data.team == \"web\"\n")
	results, err := TestConfig(t.Context(), repository.Config(t))
	if err != nil || len(results) != 1 || results[0].Failure != "" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestOnlyWhatIsReadIsBuiltAndKeyed(t *testing.T) {
	repository := withPolicy(t, service, saying("[o.name, data.team]"))
	files, err := readFolders(lint.FilesIn(repository.Dir), []string{"p"})
	if err != nil {
		t.Fatal(err)
	}
	policies, err := userPolicies(files, defaultLimits)
	if err != nil {
		t.Fatal(err)
	}
	read := policies[0].reads
	if part := read.partOf(map[string]any{"team": 1, "other": 2}); len(part) != 1 || part["team"] != 1 {
		t.Errorf("the policy gets %v", part)
	}
	if key := (view{reads: read}).appendKey(nil); read.file || read.base || key != nil {
		t.Errorf("it reads %+v, with the key %q", read, key)
	}
}
