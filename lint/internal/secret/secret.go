// Package secret finds the values that must not reach a report: what a Secret holds, and what a key such as
// "password" holds anywhere. It works on text, because a file that fails to parse has secrets too.
package secret

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Mask takes the place of a secret value.
const Mask = "***"

const sensitiveWord = `(passw(or)?d(.?hash)?|passphrase|\bpass|[_.-]pass|secrets?|token|credentials?|` +
	`private.?key|(api|access|secret|encryption|tls|ssh|license).?key|string.?data)`

var (
	secretKind   = regexp.MustCompile(`(^|[\s{,])["']?(kind["']?\s*:\s*["']?Secret["']?\s*($|[,}#])|secretGenerator["']?\s*:)`)
	dataKey      = regexp.MustCompile(`(^|[\s{,])["']?(data|literals)["']?\s*:`)
	publicKey    = regexp.MustCompile(`^["']?(apiVersion|kind|metadata|type|immutable)["']?\s*:`)
	sensitiveKey = regexp.MustCompile(`(?i)` + sensitiveWord + `["']?\s*[:=]`)
	// referenceKey ends as a sensitive key does, but holds the name of a Secret.
	referenceKey = regexp.MustCompile(`(?i)(existing|pull|external).?secrets?["']?\s*[:=]$`)
	// sensitiveName makes the value beside it secret, in a variable, a Helm parameter or a JSON patch.
	sensitiveName = regexp.MustCompile(`(?i)(^|[\s{,])["']?(name["']?\s*:\s*\S*` + sensitiveWord + `["']?\s*($|[,}#])|` +
		`path["']?\s*:\s*["']?/(string)?data\b)`)
	dataPath = regexp.MustCompile(`(?i)^/(string)?data\b`)
	valueKey = regexp.MustCompile(`(^|[\s{,])["']?value["']?\s*:`)
	// login matches what is secret in a URL, up to the @.
	login  = regexp.MustCompile(`(?:https?://|://[^/\s@:]*:)([^/\s@]+)@`)
	anyKey = regexp.MustCompile(`^[\s-]*["']?[\w./-]+["']?(:(\s|$)|=\b|=["'])`)
)

var stems = []string{"pass", "secret", "token", "credential", "key", "string"}

func isSensitive(key string) bool { return afterSensitiveKey(key+":") == len(key)+1 }

// IsAt reports whether a field of an object holds a secret by its key, or by the name of the variable that it sets.
func IsAt(object manifest.Map, pointer string) bool {
	keys := manifest.Keys(pointer)
	if len(keys) == 0 {
		return false
	}
	if last := keys[len(keys)-1]; last != "value" {
		return isSensitive(last) || slices.Contains(keys, "stringData")
	}
	name, _ := manifest.Lookup(object, manifest.Parent(pointer)+"/name")
	return isSensitive(manifest.Text(name))
}

// afterSensitiveKey returns the offset just past the first sensitive key of a line, or -1.
func afterSensitiveKey(line string) int {
	// The expression is slow, and each of its words has one of these.
	lower := strings.ToLower(line)
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return -1
	}
	for _, span := range sensitiveKey.FindAllStringIndex(line, -1) {
		if !referenceKey.MatchString(line[max(0, span[0]-len("existing-")):span[1]]) {
			return span[1]
		}
	}
	return -1
}

// line is a line of a document.
type line struct {
	text string
	// indent counts its leading blanks, and column the dashes of list items too.
	indent, column int
}

func newLine(text string) line {
	return line{text, len(text) - len(strings.TrimLeft(text, " \t")), len(text) - len(strings.TrimLeft(text, " \t-"))}
}

func (l line) isItem() bool { return strings.HasPrefix(l.text[l.indent:], "- ") }

// isAside reports whether the line may stand at any indentation.
func (l line) isAside() bool {
	content := l.text[l.indent:]
	return content == "" || content[0] == '#' || strings.HasPrefix(content, "{{")
}

func (l line) afterKey() int {
	if l.isItem() {
		return max(l.indent+len("- "), len(anyKey.FindString(l.text)))
	}
	return max(l.indent, len(anyKey.FindString(l.text)))
}

// document is the text between two "---" lines.
type document struct {
	lines []line
	// holdsSecret is set if there is a Secret in it, and isSecret if that is all there is.
	holdsSecret, isSecret bool
}

func newDocument(lines []string) document {
	var d document
	for _, text := range lines {
		d.lines = append(d.lines, newLine(text))
		if strings.Contains(text, "ecret") && secretKind.MatchString(text) {
			d.holdsSecret = true
			d.isSecret = d.isSecret || strings.HasPrefix(text, "kind")
		}
	}
	return d
}

// documents yields the lines of each document of a file.
func documents(lines []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for start, end := 0, 1; start < len(lines); end++ {
			if end < len(lines) && !isSeparator(lines[end]) {
				continue
			}
			if !yield(lines[start:end]) {
				return
			}
			start = end
		}
	}
}

func isSeparator(text string) bool {
	rest, ok := strings.CutPrefix(text, "---")
	return ok && !strings.HasPrefix(rest, "-") // A key in PEM starts with dashes too.
}

func isEnvFile(name string) bool {
	return path.Ext(name) == ".env" || strings.HasPrefix(path.Base(name), ".env") || path.Ext(name) == ".properties"
}

// secretFrom returns, for each line, the offset from which it is secret, or -1. In an env file every value is.
func (d document) secretFrom(isEnv bool) []int {
	from := make([]int, len(d.lines))
	// What is indented beyond these columns is a secret map, and secret text.
	mapColumn, textColumn := -1, -1
	// Within brackets, indentation means nothing.
	brackets := 0
	for i, l := range d.lines {
		if brackets == 0 && l.indent <= mapColumn && !l.isAside() && (l.indent < mapColumn || !l.isItem()) {
			mapColumn = -1
		}
		if l.indent <= textColumn && l.indent < len(l.text) {
			textColumn = -1
		}
		switch {
		case textColumn >= 0:
			from[i] = l.indent
			continue
		case mapColumn >= 0 && !d.holdsSecret && !isEnv && isLabel(strings.Trim(l.text[:l.afterKey()], ` -"':`)):
			from[i] = d.opening(i)
		case mapColumn >= 0 || isEnv:
			from[i] = l.afterKey()
		default:
			if from[i] = d.opening(i); from[i] >= 0 {
				mapColumn = min(l.column, from[i])
			}
		}
		if from[i] >= 0 && !l.isAside() {
			value := strings.TrimSpace(l.text[from[i]:])
			switch {
			case brackets > 0 || isFlow(value):
				brackets = max(0, brackets+bracketsOpened(value))
			case value != "":
				textColumn = l.column
			}
		}
		if at := secretInURL(l.text); at >= 0 && (from[i] < 0 || at < from[i]) {
			from[i] = at
		}
	}
	return from
}

func bracketsOpened(text string) int {
	return strings.Count(text, "{") + strings.Count(text, "[") - strings.Count(text, "}") - strings.Count(text, "]")
}

func isFlow(value string) bool {
	return strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "{{")
}

// opening returns the offset at which a line begins a secret, or -1.
func (d document) opening(i int) int {
	l := d.lines[i]
	// Whatever else is at the top of a Secret is its data, be it misspelt or not indented.
	if d.isSecret && l.indent == 0 && !l.isAside() && !isSeparator(l.text) && !publicKey.MatchString(l.text) {
		return l.afterKey()
	}
	first := afterSensitiveKey(l.text)
	consider := func(span []int) {
		if span != nil && (first < 0 || span[1] < first) {
			first = span[1]
		}
	}
	if d.holdsSecret && (strings.Contains(l.text, "data") || strings.Contains(l.text, "literals")) {
		consider(dataKey.FindStringIndex(l.text))
	}
	if strings.Contains(l.text, "value") && d.hasSensitiveName(i) {
		consider(valueKey.FindStringIndex(l.text))
	}
	return first
}

// reach is how many lines apart a name and its value may be.
const reach = 2

// hasSensitiveName looks at a line and at its nearest neighbours in the same list item.
func (d document) hasSensitiveName(i int) bool {
	for first := i; first >= max(0, i-reach) && d.lines[first].column == d.lines[i].column; first-- {
		if sensitiveName.MatchString(d.lines[first].text) {
			return true
		} else if d.lines[first].isItem() {
			break
		}
	}
	for _, next := range d.lines[i+1 : min(len(d.lines), i+1+reach)] {
		if next.indent != d.lines[i].column {
			break
		} else if sensitiveName.MatchString(next.text) {
			return true
		}
	}
	return false
}

// maskText returns a text of any kind, such as a file in a ConfigMap, without the secret parts of its lines.
func maskText(text string) string {
	var masked []string
	for lines := range documents(strings.Split(text, "\n")) {
		masked = append(masked, maskDocument("", lines)...)
	}
	return strings.Join(masked, "\n")
}

// isBrokenValues reports whether a document may be Helm values that do not parse. Nothing then shows which of them go
// into a Secret.
func isBrokenValues(name string, lines []string) bool {
	if extension := path.Ext(name); extension != ".yaml" && extension != ".yml" || strings.Contains("/"+name, "/templates/") ||
		slices.ContainsFunc(lines, startsManifest) {
		return false
	}
	value, err := manifest.Parse([]byte(strings.Join(lines, "\n")))
	_, isText := value.(string)
	return err != nil || isText
}

func startsManifest(text string) bool {
	text = strings.TrimLeft(text, `{"`)
	return strings.HasPrefix(text, "kind") || strings.HasPrefix(text, "apiVersion")
}

// maskFrom masks a line from an offset on, unless nothing that matters stands there.
func maskFrom(text string, from int) string {
	if from < 0 || isHarmless(strings.TrimSpace(text[from:])) {
		return text
	}
	return text[:len(text)-len(strings.TrimLeft(text[from:], " "))] + Mask
}

// MaskValue masks whatever follows a line's key.
func MaskValue(text string) string { return maskFrom(text, newLine(text).afterKey()) }

var onlyActions = regexp.MustCompile("^(\\{\\{[^\"`{}]*\\}\\}[\\s:]*)+$")

var harmless = []string{"", `""`, "''", "{", "}", "},", "{}", "[]", "null", "true", "false", "|", "|-", ">", ">-"}

func isHarmless(value string) bool {
	return slices.Contains(harmless, value) || onlyActions.MatchString(value)
}
