package edit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// template holds the actions of a text, in order.
type template struct{ actions []action }

type action struct {
	start, end int
	// alone is set if its lines hold only actions, and prints unless it is a comment or steers the template.
	alone, prints bool
	// scope numbers the branch of a condition or loop that the text after it is in.
	scope int
}

var (
	anyAction = regexp.MustCompile(`(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}`)
	opening   = regexp.MustCompile(`^\{[{%]-?\s*(if|with|range|define|block|for|macro)\b`)
	turning   = regexp.MustCompile(`^\{[{%]-?\s*(else|elif)\b`)
	closing   = regexp.MustCompile(`^\{[{%]-?\s*end`)
	silent    = regexp.MustCompile(`^\{(%|#|\{-?\s*(/\*|\$\w+\s*:?=))`)
)

// mask returns YAML of the same length as a template: an action becomes a word, and a line of actions a comment.
func mask(source string) (string, *template) {
	t, masked, scopes := &template{}, []byte(source), []int{0}
	for i, span := range anyAction.FindAllStringIndex(source, -1) {
		a, text := action{start: span[0], end: span[1]}, source[span[0]:span[1]]
		switch depth := len(scopes); {
		case opening.MatchString(text):
			scopes = append(scopes, i+1)
		case turning.MatchString(text):
			scopes[depth-1] = i + 1
		case closing.MatchString(text) && depth > 1:
			scopes = scopes[:depth-1]
		case closing.MatchString(text): // It was opened in an earlier document.
			scopes[0] = i + 1
		default:
			a.prints = !silent.MatchString(text)
		}
		a.scope = scopes[len(scopes)-1]
		t.actions = append(t.actions, a)
		for at := a.start; at < a.end; at++ {
			if masked[at] != '\n' && masked[at] != '\r' {
				masked[at] = 0
			}
		}
	}
	offset, next := 0, 0
	for line := range strings.Lines(string(masked)) {
		alone, filler := strings.Trim(line, "\x00 \t\r\n") == "", byte('x')
		if alone {
			filler = '#'
		}
		for i := range len(line) {
			if line[i] == 0 {
				masked[offset+i] = filler
			}
		}
		for offset += len(line); next < len(t.actions) && t.actions[next].start < offset; next++ {
			t.actions[next].alone = alone
		}
	}
	return string(masked), t
}

// after returns the actions that end past an offset.
func (t *template) after(offset int) []action {
	i, _ := slices.BinarySearchFunc(t.actions, offset+1, func(a action, offset int) int { return a.end - offset })
	return t.actions[i:]
}

func (t *template) scopeAt(offset int) int {
	if before := len(t.actions) - len(t.after(offset)); before > 0 {
		return t.actions[before-1].scope
	}
	return 0
}

// allows reports whether a splice touches only plain lines, is rendered whenever owner is, and cuts no action's output
// off from its key.
func (t *template) allows(d *document, owner int, s splice) bool {
	if t.scopeAt(s.start) != t.scopeAt(owner) || anyAction.MatchString(s.text) {
		return false
	}
	addsLines := s.start == s.end && strings.HasPrefix(s.text, d.newline)
	from, to := d.lineStart(s.start), d.lineEnd(max(s.start, s.end-1))
	if addsLines {
		from = to
	}
	following := t.after(from)
	if len(following) > 0 && following[0].start < to {
		return false
	}
	// Output on the next lines belongs to some block above it. That stays so if one line with a value changes.
	old := strings.TrimSpace(d.text[from:to])
	if !addsLines && !strings.Contains(old, "\n") && !strings.HasSuffix(old, ":") {
		return true
	}
	nextText := d.skipBlank(to)
	for _, a := range following {
		if a.start < nextText && a.alone && a.prints {
			return false
		}
	}
	return true
}

// PointerInTemplate returns the pointer of the key or list item that starts on a line of a template, counted from 1.
// The key "-" stands for an item.
func PointerInTemplate(text string, line int, key string) (string, bool) {
	d := parse(text, true)
	if d == nil || line < 1 || line > len(d.lines) {
		return "", false
	}
	var keys []string
	for node := d.root; node != nil; {
		entries := d.entries(node)
		i := slices.IndexFunc(entries, func(e entry) bool { return e.end >= d.lines[line-1] })
		if i < 0 {
			break
		}
		name, shown := strconv.Itoa(i), "-"
		if node.Kind == yaml.MappingNode {
			name, shown = entries[i].key.Value, entries[i].key.Value
		}
		// Two branches of a condition may have the same key, and a pointer can name only the last.
		if indexOf(entries, name) != i {
			break
		}
		keys, node = append(keys, name), entries[i].value
		if d.lineStart(entries[i].start) == d.lines[line-1] && shown == key {
			return manifest.Pointer(keys...), true
		}
	}
	return "", false
}
