package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/rules"
)

// childHead starts an Application that stays OutOfSync if it goes on with recurse: false.
const (
	childHead = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: child
  namespace: argocd
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: child}
  source:
    repoURL: ` + fixture.URL + `
    path: child
`
	faultyChild = childHead + "    directory:\n      ‸recurse: false\n"
	childAsJSON = `{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "child", "namespace": "argocd", "annotations": {"a": "\ud83d\ude00 é \/"}},
	"spec": {"project": "default", "destination": {"server": "https://kubernetes.default.svc", "namespace": "child"},
	"source": {"repoURL": "` + fixture.URL + `", "path": "child", "directory": {‸"recurse": false}}}}`
)

// savedFile is a file in which ‸ stands before the one finding.
type savedFile struct {
	name, text string
	encoding   manifest.Encoding
}

func (f savedFile) content() string {
	return string(f.encoding.Encode([]byte(strings.Replace(f.text, "‸", "", 1))))
}

func (f savedFile) place() string {
	before, _, _ := strings.Cut(f.text, "‸")
	return fmt.Sprintf("%s:%d:%d", f.name, strings.Count(before, "\n")+1, len([]rune(before[strings.LastIndex(before, "\n")+1:]))+1)
}

func withChild(t *testing.T, file savedFile) *fixture.Repository {
	t.Helper()
	return fixture.Write(t, fileSet{"parent.yaml": fixture.Application("parent", "app"), "child/a.yaml": configMap, file.name: file.content()})
}

func wantOnly(t *testing.T, result *lint.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf("%s[%s] %s:%d:%d", f.Severity, f.Rule, f.Location.Path, f.Location.Line, f.Location.Column))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q in %s", got, want, asJSON(result))
	}
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func savedForms() map[string]savedFile {
	yaml := func(text string) savedFile { return savedFile{name: "app/child.yaml", text: text} }
	return map[string]savedFile{
		"plain":                 yaml(faultyChild),
		"CRLF":                  yaml(withCRLF("---\n" + faultyChild + "---\n" + configMap)),
		"BOM":                   {"app/child.yaml", faultyChild, manifest.UTF8WithBOM},
		"UTF-16LE":              {"app/child.yaml", withCRLF(faultyChild), manifest.UTF16LE},
		"UTF-16BE":              {"app/child.yaml", faultyChild, manifest.UTF16BE},
		"no last line end":      yaml(strings.TrimSpace(faultyChild)),
		"tabs after values":     yaml(strings.NewReplacer("false\n", "false\t\t# why\n", "child\n", "child\t\n").Replace(faultyChild)),
		".yml":                  {name: "app/child.yml", text: faultyChild},
		"spaces in the path":    {name: "app/my child (é).yaml", text: faultyChild},
		"JSON":                  {name: "app/child.json", text: childAsJSON},
		"JSON in UTF-16":        {"app/child.json", withCRLF(childAsJSON), manifest.UTF16LE},
		"flow style":            yaml(childHead + "    directory: { ‸recurse: false }\n"),
		"non-ASCII text":        yaml("# naïve\n" + strings.Split(childHead, "  source:")[0] + "  source: {repoURL: '" + fixture.URL + "', name: é😀日本, path: child, directory: {‸recurse: false}}\n"),
		"YAML 1.1 boolean":      yaml(childHead + "    directory:\n      ‸recurse: No\n"),
		"repeated key":          yaml(childHead + "    directory:\n      recurse: true\n      ‸recurse: false\n"),
		"merge key":             yaml(childHead + "    directory:\n      <<: &usual\n        ‸recurse: false\n"),
		"anchor":                yaml("apiVersion: v1\nkind: List\nusual: &usual {‸recurse: false}\nitems:\n- " + strings.ReplaceAll(childHead, "\n", "\n  ") + "    directory: *usual\n"),
		"List":                  yaml("apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n- " + strings.ReplaceAll(faultyChild, "\n", "\n  ")),
		"empty documents":       yaml("---\n---\n# nothing\n--- # next\n" + configMap + "---\n\n---\n" + faultyChild + "...\n---\n"),
		"Latin-1 in a comment":  yaml("# caf\xe9\n" + faultyChild),
		"stream of JSON":        yaml(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}` + "\n" + childAsJSON),
		"pasted line separator": yaml(strings.Replace(faultyChild, "  name: child\n", "  name: child\n  annotations: {a: \"b\u2028    c\"}\n", 1)),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for form, file := range savedForms() {
		t.Run(form, func(t *testing.T) {
			wantOnly(t, runGoRules(t, withChild(t, file).Config(t)), "error[default-value-field] "+file.place())
		})
	}
}

func TestSavedFormsReachKustomizeAndHelm(t *testing.T) {
	forms := savedForms()
	for _, form := range []string{"CRLF", "BOM", "tabs after values", "spaces in the path", "flow style", "non-ASCII text", "List", "empty documents"} {
		t.Run("Kustomize/"+form, func(t *testing.T) {
			repository := withChild(t, forms[form])
			repository.Put(t, "app/kustomization.yaml", "\uFEFFresources:\r\n- "+filepath.Base(forms[form].name)+"\t\r\n")
			wantOnly(t, runGoRules(t, repository.Config(t)), "error[default-value-field] "+forms[form].place())
		})
	}
	const values = "# é\nchild:\n  directory:\n    ‸recurse: no\n"
	for form, file := range map[string]savedFile{
		"template with CRLF": {"app/templates/child.yaml", withCRLF(faultyChild), manifest.UTF8WithBOM},
		"values with CRLF":   {"app/values.yaml", withCRLF(values), manifest.UTF8WithBOM},
		"values in UTF-16":   {"app/values.yaml", withCRLF(values), manifest.UTF16BE},
	} {
		t.Run("Helm/"+form, func(t *testing.T) {
			repository := withChild(t, savedFile{name: "app/templates/child.yaml", text: childHead + "    directory: {{ toJson .Values.child.directory }}\n"})
			repository.Put(t, "app/Chart.yaml", withCRLF(chartYAML))
			repository.Put(t, file.name, file.content())
			wantOnly(t, runGoRules(t, repository.Config(t)), "error[default-value-field] "+file.place())
		})
	}
}

func TestFormsThatChangeTheVerdict(t *testing.T) {
	for form, c := range map[string]struct{ name, text, rule string }{
		"yes is true":                 {"app/a.yaml", childHead + "    directory: {recurse: yes}\n", ""},
		"the last repeated key wins":  {"app/a.yaml", childHead + "    directory: {recurse: false, recurse: true}\n", ""},
		"an extension in capitals":    {"app/a.YAML", misspelt, ""},
		"UTF-16 without a mark":       {"app/a.yaml", string(manifest.UTF16LE.Encode([]byte(misspelt))[2:]), ""},
		"no is not a string":          {"app/a.yaml", configMap + "data:\n  ‸country: NO\n", "unknown-field"},
		"a tab as indentation":        {"app/a.yaml", configMap + "data:\n‸\ta: b\n", "render-error"},
		"text after the separator":    {"app/a.yaml", configMap + "‸--- second\n" + misspelt, "render-error"},
		"an anchor in other document": {"app/a.yaml", configMap + "data: &a {}\n---\n" + configMap + "‸data: *a\n", "render-error"},
		"a comment in JSON":           {"app/a.json", "{\"kind\": \"ConfigMap\",\n‸// why\n}", "render-error"},
	} {
		t.Run(form, func(t *testing.T) {
			file := savedFile{name: c.name, text: c.text}
			var want []string
			if c.rule != "" {
				want = []string{"error[" + c.rule + "] " + file.place()}
			}
			wantOnly(t, runGoRules(t, withChild(t, file).Config(t)), want...)
		})
	}
}

func TestLinksLeadToTheRealFile(t *testing.T) {
	file := savedFile{name: "shared/child.yaml", text: faultyChild}
	for link, target := range map[string]string{"app/link.yaml": "../shared/child.yaml", "app": "shared"} {
		repository := withChild(t, file)
		symlink(t, repository, link, target)
		symlink(t, repository, "child/dangling.yaml", "gone.yaml")
		wantOnly(t, runGoRules(t, repository.Config(t)), "error[default-value-field] "+file.place())
	}
}

func TestTheStartingPointDoesNotMatter(t *testing.T) {
	file := savedFile{name: "app/child.yaml", text: faultyChild}
	check := func(t *testing.T, path string) {
		t.Helper()
		config, err := lint.LoadConfig(path, "")
		succeed(t, err)
		config.CacheDir = ""
		wantOnly(t, runGoRules(t, config), "error[default-value-field] "+file.place())
	}
	t.Run("a subfolder", func(t *testing.T) {
		t.Chdir(filepath.Join(withChild(t, file).Dir, "child"))
		check(t, ".")
		check(t, "a.yaml")
	})
	t.Run("a link to a folder with spaces", func(t *testing.T) {
		outer := fixture.Write(t, nil)
		succeed(t, os.Rename(withChild(t, file).Dir, filepath.Join(outer.Dir, "my repo")))
		symlink(t, outer, "link", "my repo")
		check(t, filepath.Join(outer.Dir, "link"))
	})
	t.Run("no git", func(t *testing.T) {
		repository := withChild(t, file)
		succeed(t, os.RemoveAll(filepath.Join(repository.Dir, ".git")))
		check(t, repository.Dir)
		repository.Put(t, ".synclint.yaml", "version: 1")
		check(t, filepath.Join(repository.Dir, "child"))
	})
}

func TestFixKeepsTheEncoding(t *testing.T) {
	for _, encoding := range []manifest.Encoding{manifest.UTF8, manifest.UTF8WithBOM, manifest.UTF16LE, manifest.UTF16BE} {
		file := savedFile{"app/child.yaml", withCRLF("# é😀\n" + faultyChild), encoding}
		repository := withChild(t, file)
		fixAll(t, repository, lint.SafeFix, rules.All()...)
		file.text = withCRLF("# é😀\n" + childHead)
		wantFile(t, repository, file.name, file.content())
	}
}
