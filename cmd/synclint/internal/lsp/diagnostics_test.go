package lsp_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func TestDiagnosticsFollowUnsavedEdits(t *testing.T) {
	d := openDesk(t, shop(nil))
	web := d.open("apps/web.yaml")
	d.want()

	d.Type(web, faultyChild)
	shown := d.want("apps/web.yaml " + recurseFinding).Diagnostics[web][0]
	wantEqual(t, "range", shown.Range, span(9, 6, 20))
	wantEqual(t, "severity", shown.Severity, protocol.SeverityError)
	wantParts(t, shown.Message, "root will stay OutOfSync", "\nfix: delete the directory block")

	d.Type(web, child)
	d.want()
	d.Type(web, faultyChild)
	d.Close(web)
	d.want()
}

func TestAnEditShowsInOtherFiles(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"other/map.yaml": misspelt}))
	web := d.open("apps/web.yaml")
	d.Type(web, strings.Replace(child, "path: web", "path: other", 1))
	d.want("other/map.yaml " + misspeltFinding)
	d.Type(web, child)
	d.want()

	// The values are well-formed, so it is true that the template fails.
	d.Type(d.open("values/db.yaml"), "{}\n")
	d.want("chart/templates/service.yaml 7:render-error")
}

func TestAFileThatIsNotYetSaved(t *testing.T) {
	d := openDesk(t, shop(nil))
	uri := d.uri("web/new.yaml")
	d.Open(uri, strings.Replace(misspelt, "settings", "new", 1))
	d.want("web/new.yaml " + misspeltFinding)
	d.Close(uri)
	d.want()
}

func TestRelatedPlaces(t *testing.T) {
	twin := strings.Replace(child, "name: web", "name: twin", 1)
	d := openDesk(t, shop(map[string]string{"apps/twin.yaml": twin}))
	var related []protocol.Location
	for _, diagnostics := range d.settled().Diagnostics {
		wantEqual(t, "code", diagnostics[0].Code, "duplicate-ownership")
		for _, information := range diagnostics[0].RelatedInformation {
			related = append(related, information.Location)
		}
	}
	isInAnApplication := func(at protocol.Location) bool {
		return strings.HasPrefix(string(at.URI), string(d.uri("apps"))) && at.Range.End.Character > at.Range.Start.Character
	}
	if !slices.ContainsFunc(related, isInAnApplication) {
		t.Errorf("the related places are %v", related)
	}
}

func TestColumnsCountUTF16(t *testing.T) {
	const line = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {a: "é😀😀"}}, dta: b}`
	// The letter is one code unit, and each face two.
	start := strings.Index(line, "é") + 1 + 4 + len(`"}}, `)
	utf16LE := []byte{0xff, 0xfe}
	for _, character := range strings.ReplaceAll(line, "😀", "\x01\x02") + "\n" {
		unit := map[rune]rune{1: 0xd83d, 2: 0xde00}[character]
		unit = max(unit, character)
		utf16LE = append(utf16LE, byte(unit), byte(unit>>8))
	}
	for name, c := range map[string]struct {
		saved, buffer string
		want          protocol.Range
	}{
		"closed":             {saved: line + "\n", want: span(0, start, start+6)},
		"closed, with a BOM": {saved: "\ufeff" + line + "\r\n", want: span(0, start, start+6)},
		"closed, in UTF-16":  {saved: string(utf16LE), want: span(0, start, start+6)},
		"CRLF":               {saved: configMap, buffer: "# a\r\n# b\r\n" + line + "\r\n", want: span(2, start, start+6)},
		"a hidden BOM":       {saved: "\ufeff" + line, buffer: line, want: span(0, start, start+6)},
		"a BOM in the text":  {saved: configMap, buffer: "\ufeff" + line, want: span(0, start+1, start+7)},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t, shop(map[string]string{"web/map.yaml": c.saved}))
			uri := d.uri("web/map.yaml")
			if c.buffer != "" {
				d.Open(uri, c.buffer)
			}
			heard := d.want(fmt.Sprintf("web/map.yaml %d:unknown-field", c.want.Start.Line+1))
			wantEqual(t, "range", heard.Diagnostics[uri][0].Range, c.want)
		})
	}
}

func TestOnlyChangesArePublished(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"web/map.yaml": misspelt}))
	web := d.open("apps/web.yaml")
	before := len(d.settled().Published)
	d.Type(web, child+"# A comment.\n")
	wantEqual(t, "after a comment", len(d.settled().Published), before)
	d.Type(web, faultyChild)
	wantEqual(t, "after a fault", d.settled().Published[before:], []protocol.URI{web})

	// The editor has forgotten those of a file that it opens again.
	other := d.open("web/map.yaml")
	wantEqual(t, "after opening", d.settled().Published[before:], []protocol.URI{web, other})
}

func TestAGapShowsInTheOpenFileOfItsApplication(t *testing.T) {
	remote := strings.Replace(child, "org/gitops.git", "org/elsewhere.git", 1)
	d := openDesk(t, shop(map[string]string{"apps/web.yaml": strings.Replace(remote, "path: web", "path: x", 1)}))
	d.want()
	web := d.open("apps/web.yaml")
	gaps := d.settled().Diagnostics[web]
	wantEqual(t, "count", len(gaps), 1)
	wantEqual(t, "severity", gaps[0].Severity, protocol.SeverityInformation)
	wantParts(t, gaps[0].Message, "web cannot be checked in full", "synclint fetch")
}

func TestANewerEditCancelsTheOlderRun(t *testing.T) {
	started := make(chan struct{})
	var wasCancelled atomic.Bool
	endless := &lint.Rule{ID: "endless", Severity: lint.Note, Run: func(pass *lint.Pass) error {
		for _, application := range pass.Applications() {
			if application.Name == "endless" {
				close(started)
				<-pass.Context().Done()
				wasCancelled.Store(true)
			}
		}
		return nil
	}}
	d := openDesk(t, shop(nil), endless)
	web := d.open("apps/web.yaml")
	before := len(d.settled().Published)
	d.Type(web, strings.Replace(faultyChild, "name: web", "name: endless", 1))
	<-started
	d.Type(web, child)
	heard := d.want()
	wantEqual(t, "cancelled", wasCancelled.Load(), true)
	wantEqual(t, "published", len(heard.Published), before)
	wantEqual(t, "messages", heard.Messages, nil)
}

// Runs are cancelled at all stages here, and must leave nothing wrong behind.
func TestAfterBurstsOfEditsTheDiagnosticsAreThoseOfAFreshServer(t *testing.T) {
	texts := map[string][]string{
		"apps/web.yaml":  {child, faultyChild, strings.Replace(child, "path: web", "path: other", 1)},
		"web/map.yaml":   {configMap, misspelt, configMap + "---\n" + configMap},
		"values/db.yaml": {"port: 1\n", "port: 70000\n", "port: 2\nprot: 3\n"},
		".synclint.yaml": {"version: 1\n", "version: 1\nrules: {unknown-field: off}\n"},
	}
	names := []string{"apps/web.yaml", "web/map.yaml", "values/db.yaml", ".synclint.yaml"}
	files := shop(map[string]string{"other/map.yaml": misspelt, ".synclint.yaml": "version: 1\n"})
	d := openDesk(t, files)
	for _, name := range names {
		d.open(name)
	}
	random := rand.New(rand.NewPCG(15, 1))
	for range 6 {
		for range 15 {
			name := names[random.IntN(len(names))]
			if random.IntN(3) == 0 {
				d.Type(d.uri(name), "a: [")
			}
			files[name] = texts[name][random.IntN(len(texts[name]))]
			d.Type(d.uri(name), files[name])
		}
		fresh := openDesk(t, files)
		d.want(fresh.listed(fresh.settled())...)
	}
}

func TestAHalfTypedFileLeavesOtherFilesAlone(t *testing.T) {
	const patch = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\nextra: 1\n"
	files := shop(map[string]string{
		"web/map.yaml":               misspelt,
		"values/db.yaml":             "port: 70000\n",
		"apps/blog.yaml":             fixture.Application("blog", "overlay"),
		"base/kustomization.yaml":    "resources: [map.yaml]\n",
		"base/map.yaml":              misspelt,
		"overlay/kustomization.yaml": "resources: [../base]\npatches: [{path: patch.yaml}]\n",
		"overlay/patch.yaml":         patch,
		".synclint.yaml":             "version: 1\nrules: {ttl-job: warning}\n",
	})
	d := openDesk(t, files)
	sound := d.listed(d.settled())
	if len(sound) < 4 {
		t.Fatalf("the repository has only %q", sound)
	}
	for _, c := range [][2]string{
		{"root.yaml", strings.Replace(files["root.yaml"], "apps}", "apps", 1)},
		{"apps/web.yaml", child + "  info: ["},
		{"apps/web.yaml", strings.Replace(child, "path: web", "path: we", 1)},
		{"values/db.yaml", "port: \"1\n"},
		{"chart/Chart.yaml", "apiVersion: v2\nname"},
		{"chart/templates/_helpers.tpl", `{{ define "name" }}db{{ en`},
		{"chart/templates/service.yaml", "kind: {{ .Val"},
		{"base/kustomization.yaml", "resources: [map.ya"},
		{"base/kustomization.yaml", "resources: [map.ya]"},
		{"base/map.yaml", misspelt + "  x"},
		{"overlay/patch.yaml", patch + "data: {a"},
		{".synclint.yaml", "version: 1\nrules: {ttl-job: warn}\n"},
		{".synclint.yaml", "version: 1\nrules: {ttl-: warning}\n"},
	} {
		name, text := c[0], c[1]
		uri := d.open(name)
		before := len(d.settled().Published)
		d.Type(uri, text)
		heard := d.settled()
		wantEqual(t, text+": published", heard.Published[before:], []protocol.URI{uri})
		wantEqual(t, text+": messages", heard.Messages, nil)
		own := heard.Diagnostics[uri]
		if len(own) != 1 || own[0].Code != "render-error" && name != ".synclint.yaml" {
			t.Errorf("%q has %v", text, own)
		}
		d.Close(uri)
		d.want(sound...)
	}
}

func TestEditsAreFollowedWhileAnotherFileIsHalfTyped(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"other/map.yaml": configMap}))
	web := d.open("apps/web.yaml")
	d.Type(web, strings.Replace(child, "path: web", "path: other", 1))
	d.want()
	broken := strings.Replace(child, "path: web", "path: third", 1)
	d.Type(web, broken)
	d.want("apps/web.yaml 8:render-error")

	// The Application is taken to be as it last was sound, which was never saved.
	d.Type(d.open("other/map.yaml"), misspelt)
	d.want("apps/web.yaml 8:render-error", "other/map.yaml "+misspeltFinding)

	// Once it is saved, it is what the repository has.
	d.Put(t, "apps/web.yaml", broken)
	d.await("apps/web.yaml 8:render-error")
}

func TestAnotherFileCanMendAHalfTypedOne(t *testing.T) {
	d := openDesk(t, shop(nil))
	d.Type(d.open("apps/web.yaml"), strings.Replace(child, "path: web", "path: other", 1))
	d.want("apps/web.yaml 8:render-error")
	d.Put(t, "other/map.yaml", misspelt)
	d.await("other/map.yaml " + misspeltFinding)
}
