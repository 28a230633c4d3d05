package edit

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// meaningful holds the keys whose presence means something, even with nothing below them. So do all selectors.
var meaningful = []string{
	"automated", "clusters", "compress", "emptyDir", "managedNamespaceMetadata", "metadata", "orphanedResources", "plugin",
	"selector", "selfSigned", "spec", "status", "template", "tls",
}

// outermostEmptied returns the outermost block that would be empty, and mean nothing, without the field at keys.
func (d *document) outermostEmptied(keys []string) []string {
	for ; len(keys) > 1; keys = keys[:len(keys)-1] {
		block, _ := lookup(d.value, keys[:len(keys)-1])
		holder, _ := lookup(d.value, keys[:len(keys)-2])
		_, isItem := holder.([]any)
		if isItem && isPatchWithout(block, keys[len(keys)-1]) {
			continue
		}
		name := keys[len(keys)-2]
		if isItem || size(block) > 1 || slices.Contains(meaningful, name) || strings.HasSuffix(name, "Selector") {
			break
		}
		// An operation that replaces a block needs its value, even an empty one.
		if operation, _ := holder.(manifest.Map); name == "value" && operation["op"] == "replace" {
			break
		}
	}
	return keys
}

// isPatchWithout reports whether a list item is a JSON patch operation or a Kustomize patch that is nothing without key.
func isPatchWithout(item any, key string) bool {
	entries, _ := item.(manifest.Map)
	return key == "value" && entries["op"] == "add" || key == "patch" && (len(entries) == 1 || entries["target"] != nil)
}

func size(block any) int {
	entries, _ := block.(manifest.Map)
	items, _ := block.([]any)
	return len(entries) + len(items)
}

// remove deletes one entry, with the comments at the ends of its lines. Comments that have their own line stay.
func (d *document) remove(keys []string) (string, bool) {
	way := d.follow(keys)
	if len(keys) == 0 || len(way) <= len(keys) {
		return "", false
	}
	want, holder := without(d.value, keys), way[len(keys)-1]
	entries := d.entries(holder.value)
	i := indexOf(entries, keys[len(keys)-1])
	switch {
	case len(entries) == 1:
		empty, _ := lookup(want, keys[:len(keys)-1])
		return d.choose(want, holder.start, d.replacements(way[:len(keys)], empty)...)
	case isFlow(holder.value):
		return d.choose(want, entries[i].start, d.flowRemovals(entries, i)...)
	}
	return d.choose(want, entries[i].start, d.blockRemovals(entries, i)...)
}

func (d *document) blockRemovals(entries []entry, i int) []splice {
	e := entries[i]
	indent, comments := d.indentTo(e.start), d.comments(e)
	if !d.startsLine(e.start) { // It follows a list item's dash.
		bare := splice{e.start - 1, d.lineEnd(e.end), strings.Join(append([]string{""}, comments...), d.newline+indent)}
		if i+1 < len(entries) && len(comments) == 0 && strings.TrimSpace(d.text[d.lineEnd(e.end):entries[i+1].start]) == "" {
			return []splice{{e.start, entries[i+1].start, ""}, bare}
		}
		return []splice{bare}
	}
	start, end := d.lineStart(e.start), d.nextLine(e.end)
	if len(comments) > 0 {
		return []splice{{e.start, d.lineEnd(e.end), strings.Join(comments, d.newline+indent)}}
	}
	if end == d.lineEnd(e.end) && start > 0 { // The text has no final line break, and gets none.
		return []splice{{d.lineEnd(d.lineStart(start - 1)), end, ""}, {start, end, ""}}
	}
	return []splice{{start, end, ""}}
}

func (d *document) flowRemovals(entries []entry, i int) []splice {
	e := entries[i]
	if i+1 < len(entries) {
		next := entries[i+1].start
		if d.startsLine(e.start) && next >= d.nextLine(e.end) {
			return []splice{{d.lineStart(e.start), d.nextLine(e.end), ""}, {e.start, next, ""}}
		}
		if comma := d.skipBlank(e.end); comma < next && strings.Contains(d.text[comma:next], "#") {
			return []splice{{e.start, comma + 1, ""}}
		}
		return []splice{{e.start, next, ""}}
	}
	before := entries[i-1].end
	if before < e.start && strings.Contains(d.text[before:e.start], "#") { // YAML allows the comma to stay.
		return []splice{{d.lineStart(e.start), d.nextLine(e.end), ""}, {e.start, e.end, ""}, {e.start, min(d.skipBlank(e.end)+1, len(d.text)), ""}}
	}
	return []splice{{before, e.end, ""}}
}
