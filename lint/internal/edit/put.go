package edit

import (
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// put writes a value at keys, over what is there or as something new.
func (d *document) put(keys []string, value any) (string, bool) {
	want, way := with(d.value, keys, value), d.follow(keys)
	found := len(way) - 1
	last := way[found]
	if found < len(keys) && len(last.value.Content) > 0 {
		if last.value.Kind == yaml.SequenceNode && keys[found] != strconv.Itoa(len(last.value.Content)) {
			return "", false
		}
		added, _ := lookup(want, keys[:found+1])
		return d.choose(want, last.start, d.insertions(last, keys[found], added)...)
	}
	if old, _ := lookup(d.value, keys[:found]); last.value.Kind == yaml.AliasNode || found < len(keys) && old != nil && !isCollection(old) {
		return "", false
	}
	whole, _ := lookup(want, keys[:found])
	return d.choose(want, last.start, d.replacements(way, whole)...)
}

// replacements proposes how to give the last entry on a way another value.
func (d *document) replacements(way []entry, value any) []splice {
	e, style := way[len(way)-1], d.style()
	start := d.contentStart(e.value)
	if e.value.Style&yaml.TaggedStyle != 0 || e.value.Kind == yaml.ScalarNode && start > e.end {
		start = d.start(e.value)
	}
	if len(way) == 1 {
		if !isBlock(e.value) {
			return []splice{{start, e.end, style.flow(value, e.value)}}
		}
		indent := d.indentTo(start)
		return []splice{{start, d.lineEnd(e.end), strings.Join(append(d.comments(e), style.flow(value, nil)), d.newline+indent)}}
	}
	holder := way[len(way)-2].value
	inFlow := isFlow(holder)
	if (inFlow || !needsLines(value) || len(e.value.Content) > 0) && !isBlock(e.value) {
		text := style.blockScalar(value, e.value)
		if inFlow {
			text = d.inFlow(value, e, e.value)
		}
		if isAbsent(e.value) {
			return []splice{{e.body, e.body, " " + text}, {e.body, e.body, ": " + text}}
		}
		return []splice{{start, e.end, text}}
	}
	// The comment on the key's line stays there, and the others follow it.
	indent, rest := d.indentTo(e.start), d.text[e.body:d.lineEnd(e.body)]
	if !isBlock(e.value) {
		rest = d.text[e.end:d.lineEnd(e.end)]
	} else if !strings.HasPrefix(strings.TrimSpace(rest), "#") {
		rest = ""
	}
	lines := style.entry(e.key != nil, "", value)
	if e.key != nil {
		lines[0] = lines[0][1:]
	}
	lines[0] += strings.TrimRight(rest, " \t")
	lines = slices.Insert(lines, 1, d.comments(e)...)
	return []splice{{e.body, d.lineEnd(e.end), strings.Join(lines, d.newline+indent)}}
}

// insertions proposes where to add to a map or list that has entries: at its end if possible.
func (d *document) insertions(holder entry, key string, value any) []splice {
	entries, style := d.entries(holder.value), d.style()
	last := entries[len(entries)-1]
	if isFlow(holder.value) {
		return d.flowInsertions(entries, key, value)
	}
	var lines []string
	switch {
	case last.key != nil:
		lines = style.entry(true, style.blockScalar(key, last.key), value)
	case needsLines(value) && isFlow(last.value):
		lines = []string{"- " + style.flow(value, nil)}
	case needsLines(value):
		lines = style.entry(false, "-", value)
	default:
		lines = []string{"- " + style.blockScalar(value, last.value)}
	}
	separator := d.newline + d.indentTo(last.start)
	text := separator + strings.Join(lines, separator)
	var splices []splice
	// The end may be within a template's condition, or in a block of text that would lose its last line breaks.
	const maxTries = 8
	for _, e := range slices.Backward(entries[max(0, len(entries)-maxTries):]) {
		splices = append(splices, splice{d.lineEnd(e.end), d.lineEnd(e.end), text})
	}
	if first := entries[0].start; holder.key != nil {
		splices = append(splices, splice{d.lineEnd(holder.body), d.lineEnd(holder.body), text})
	} else {
		splices = append(splices, splice{first, first, strings.Join(lines, separator) + separator})
	}
	return splices
}

func (d *document) flowInsertions(entries []entry, key string, value any) []splice {
	last, style := entries[len(entries)-1], d.style()
	text, gap := d.inFlow(value, last, last.value), " "
	if last.key != nil {
		if d.isJSON && d.at(last.body) != ' ' {
			gap = ""
		}
		text = style.flow(key, last.key) + ":" + gap + d.inFlow(value, last, nil)
	}
	var splices []splice
	if end := d.lineEnd(last.end); d.startsLine(last.start) {
		text = d.newline + d.indentTo(last.start) + text
		switch rest := d.text[last.end:end]; {
		case strings.HasPrefix(strings.TrimSpace(rest), ","):
			splices = append(splices, splice{end, end, text + ","})
		case strings.HasPrefix(strings.TrimSpace(rest), "#"):
			splices = append(splices, splice{last.end, end, "," + rest + text})
		}
		gap = ""
	}
	return append(splices, splice{last.end, last.end, "," + gap + text})
}

// inFlow writes a value for the place of an entry in a flow map or list. JSON that has a line for each entry stays so.
func (d *document) inFlow(value any, beside entry, like *yaml.Node) string {
	style := d.style()
	if d.isJSON && d.startsLine(beside.start) {
		return strings.ReplaceAll(toJSON(value, style.step), "\n", d.newline+d.indentTo(beside.start))
	}
	return style.flow(value, like)
}

func (d *document) rename(keys []string, name string) (string, bool) {
	way, renamed := d.follow(keys), append(slices.Clone(keys[:len(keys)-1]), name)
	e := way[len(way)-1]
	if _, taken := lookup(d.value, renamed); taken || len(way) <= len(keys) || e.key == nil {
		return "", false
	}
	value, _ := lookup(d.value, keys)
	return d.choose(with(without(d.value, keys), renamed, value), e.start,
		splice{e.start, d.end(e.key), d.style().blockScalar(name, e.key)}, splice{e.start, d.end(e.key), d.style().flow(name, e.key)})
}

func needsLines(value any) bool { return isCollection(value) && !manifest.IsZero(value) }
