package report

import (
	"encoding/json"
	"encoding/xml"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	mdtext "github.com/yuin/goldmark/text"
)

var hostileTexts = []string{
	"", " ", "plain",
	"::error::x", "  ::add-mask::x", "a\n::stop-commands::x", "a\r::error::x", "\u00a0::error::x", "\u200b::error::x", "a%0A::error::x",
	"##[error]x", "###[group]x", "#\u200d#[error]x", "##vso[task.complete]", "##", "a,line=1::x",
	"\x1b[2J\x1b]8;;x\a", "\u009b31m", "a\u202eb\u2066c\u2069", "a\u2028b\u0085c", "\x00\x7f\b", "\xff\xfe\xc0",
	"\ufffe\uffff", "\U000e0041",
	"<script>x</script>", "<!-- x", "]]></failure><x a=\"", "&lt;&#27;", "</details>", "<https://example.com>",
	"[x](https://example.com)", "![x](y)", `\[x\](1)`, "[x]: y", "[^1]", "{0} {{", "https://example.com",
	"www.example.com", "a@example.com", "@team #1 :smile: $x$",
	"`", "```", "a\n```\n# x", "~~~", "`a` @`b``", "``` @x", `\`, "*a* _b_ ~~c~~",
	"# x", "> x", "- x", "+ x", "1. x", "2) x", "---", "===", "    x", "| a |\n|---|", "- [ ] x",
	"../a b/c:d#e?f%zz", "//example.com/x", "javascript:x",
	strings.Repeat("長", 3000), "a" + strings.Repeat("\u0301", 500),
}

// FuzzWrite checks that text from a repository stays text in every format.
func FuzzWrite(f *testing.F) {
	for _, text := range hostileTexts {
		f.Add(text, 3, 2, 5)
		f.Add(text, 0, -1, 900)
	}
	f.Fuzz(func(t *testing.T, text string, line, column, endColumn int) {
		if once := Printable(text); Printable(once) != once || strings.Contains(once, "\n") {
			t.Errorf("Printable gave %q", once)
		}
		result := resultQuoting(text, line%1e6, column%1e6, endColumn%1e6)
		reports := map[string]string{}
		for _, format := range Formats() {
			reports[format] = written(t, format, result, Options{Notes: line%2 == 0})
			checkLogLines(t, format, reports[format])
		}
		coloured := written(t, "text", result, Options{Notes: line%2 == 0, Color: true})
		if plain := ownColours.ReplaceAllString(coloured, ""); !slices.Equal(strings.Fields(plain), strings.Fields(reports["text"])) {
			t.Errorf("colour changed the text:\n%q\n%q", plain, reports["text"])
		}
		if !json.Valid([]byte(reports["json"])) || !json.Valid([]byte(reports["gitlab"])) {
			t.Error("invalid JSON")
		}
		for _, options := range []Options{{}, {All: true}} {
			checkLogLines(t, "text", written(t, "text", foldedQuoting(result, text), options))
		}
		checkJUnit(t, reports["junit"], text)
		checkSARIF(t, reports["sarif"], text)
		checkMarkdown(t, reports["markdown"], text)
		checkLogLines(t, "markdown", written(t, "markdown", foldedQuoting(result, text), Options{}))
	})
}

var (
	ownColours    = regexp.MustCompile("\x1b\\[[0-9;]+m")
	ownAnnotation = regexp.MustCompile(`^::(error|notice) (file=[^:,]+,(line=\d+,endLine=\d+,(col=\d+,endColumn=\d+,)?)?)?title=[^:,]*::`)
)

// checkLogLines reads a report as a terminal and a CI runner would.
func checkLogLines(t *testing.T, format, report string) {
	t.Helper()
	if !utf8.ValidString(report) {
		t.Errorf("%s is not UTF-8", format)
	}
	commands := 0
	for line := range strings.SplitSeq(report, "\n") {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }) {
			t.Errorf("%s has a control character: %q", format, line)
		}
		if strings.Contains(line, "##[") || strings.Contains(line, "##vso[") {
			t.Errorf("%s has a command: %q", format, line)
		}
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			commands++
			if format != "github" || !ownAnnotation.MatchString(line) {
				t.Errorf("%s has a command: %q", format, line)
			}
		}
	}
	if format == "github" && commands != 2 {
		t.Errorf("want one annotation for the finding and one for the gap:\n%s", report)
	}
}

func checkJUnit(t *testing.T, report, text string) {
	t.Helper()
	var decoded junitReport
	if err := xml.Unmarshal([]byte(report), &decoded); err != nil {
		t.Fatalf("%v in\n%s", err, report)
	}
	if cases := decoded.Suites[0].Cases; len(cases) != 1 || cases[0].Failure.Message != Printable(text) {
		t.Errorf("the message changed in\n%s", report)
	}
}

var sarifEscapes = regexp.MustCompile(`\\.|\{\{|\}\}`)

func checkSARIF(t *testing.T, report, text string) {
	t.Helper()
	result := decodeRun(t, report).Results[0]
	bare := sarifEscapes.ReplaceAllString(result.Message.Text, "")
	if strings.Count(bare, "[") != 1 || strings.Count(bare, "]") != 1 || !strings.HasSuffix(bare, "](1)") ||
		strings.ContainsAny(bare, "{}") {
		t.Errorf("want only the link to the related place in %q", result.Message.Text)
	}
	uri, err := url.Parse(result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
	if path := strings.TrimLeft(text, "/"); err != nil || uri.IsAbs() || uri.Host != "" || path != "" && uri.Path != path {
		t.Errorf("the path %q became %v, %v", text, uri, err)
	}
}

var gfm = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote))

// checkMarkdown parses the report, and allows only the structure that the report itself has.
func checkMarkdown(t *testing.T, report, text string) {
	t.Helper()
	source := []byte(report)
	most := map[string]int{"Document": 1, "Heading": 4, "Paragraph": 7, "List": 3, "ListItem": 6, "TextBlock": 6,
		"Emphasis": 3, "FencedCodeBlock": 3}
	headings := 0
	err := ast.Walk(gfm.Parser().Parse(mdtext.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		kind := node.Kind().String()
		switch {
		case !entering, kind == "CodeSpan":
			return ast.WalkSkipChildren, nil
		case kind == "Text":
			if plain := node.(*ast.Text).Value(source); strings.ContainsAny(string(plain), "@#$") {
				t.Errorf("%q is outside code, where GitHub may act on it", plain)
			}
			return ast.WalkContinue, nil
		case kind == "Heading":
			headings++
		}
		if most[kind]--; most[kind] < 0 {
			t.Errorf("an unexpected %s in\n%s", kind, report)
		}
		return ast.WalkContinue, nil
	})
	if err != nil || headings != 4 {
		t.Errorf("%d headings, %v, in\n%s", headings, err, report)
	}

	var page strings.Builder
	if err := gfm.Convert([]byte(markdownText(text)), &page); err != nil {
		t.Fatal(err)
	}
	shown := html.UnescapeString(strings.NewReplacer("<p>", "", "</p>", "", "<code>", "", "</code>", "").Replace(page.String()))
	if want := strings.Fields(shorten(Printable(text), markdownTextBytes)); !slices.Equal(strings.Fields(shown), want) {
		t.Errorf("Markdown shows %q, want %q", shown, want)
	}
}
