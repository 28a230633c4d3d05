package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)|(?m)^\[[^\]]+\]: *(\S+)`)
	heading   = regexp.MustCompile(`(?m)^#+ +(.*)$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(page []byte) []string {
	var names []string
	earlier := map[string]int{}
	for _, match := range heading.FindAllSubmatch(codeBlock.ReplaceAll(page, nil), -1) {
		name := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(string(match[1])), ""), " ", "-")
		if earlier[name]++; earlier[name] > 1 {
			name += fmt.Sprint("-", earlier[name]-1)
		}
		names = append(names, name)
	}
	return names
}

// brokenLinks returns the relative links of a page that lead to no file, or to no heading of it.
func brokenLinks(t *testing.T, tree fs.FS, name string) (broken []string) {
	t.Helper()
	page, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range link.FindAllSubmatch(codeSpan.ReplaceAll(codeBlock.ReplaceAll(page, nil), nil), -1) {
		target := string(match[1]) + string(match[2])
		if strings.Contains(target, ":") {
			continue
		}
		file, anchor, _ := strings.Cut(target, "#")
		if file == "" {
			file = path.Base(name)
		}
		if !resolves(tree, path.Join(path.Dir(name), file), anchor) {
			broken = append(broken, target)
		}
	}
	return broken
}

func resolves(tree fs.FS, file, anchor string) bool {
	if anchor == "" || path.Ext(file) != ".md" {
		_, err := fs.Stat(tree, file)
		return err == nil
	}
	page, err := fs.ReadFile(tree, file)
	return err == nil && slices.Contains(anchors(page), anchor)
}

func TestLinksResolve(t *testing.T) {
	tree := os.DirFS(top)
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		pages, err := fs.Glob(tree, pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, page := range pages {
			for _, target := range brokenLinks(t, tree, page) {
				t.Errorf("%s links to %s, which does not exist", page, target)
			}
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	tree := fstest.MapFS{
		"README.md": {Data: []byte("# Use `--fix`\n```\n# No heading\n```\n## Again\n## Again\n")},
		"docs/a.md": {Data: []byte("# Top\n[a](#top) [b](../README.md#use---fix) [c](../README.md#again-1) [d](../docs) [e](https://example.com/x)\n" +
			"`[f](code.md)` [g](gone.md) [h](../README.md#no-heading)\n[i]: lost.md\n")},
	}
	if got, want := brokenLinks(t, tree, "docs/a.md"), []string{"gone.md", "../README.md#no-heading", "lost.md"}; !slices.Equal(got, want) {
		t.Errorf("the broken links are %v, want %v", got, want)
	}
}
