// Package secret finds the values that must not reach a report: what a Secret holds, and what a key such as
// "password" holds anywhere. It works on text, because a file that fails to parse has secrets too.
package secret

import (
	"cmp"
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Mask takes the place of a secret value.
const Mask = "***"

// Shorter values would match all over a message.
const minRedactedLength = 4

var (
	secretKind   = regexp.MustCompile(`(?m)(^|[\s{,])"?kind"?\s*:\s*["']?Secret["']?\s*($|[,}#])`)
	dataKey      = regexp.MustCompile(`(^|[\s{,])"?(data|stringData|literals)"?\s*:`)
	sensitiveKey = regexp.MustCompile(`(?i)[\w.-]*(passw(or)?d|passphrase|secret|token|credentials?|private.?key|(api|access|secret|encryption).?key)["']?\s*[:=]`)
	anyKey       = regexp.MustCompile(`^[\s-]*["']?[\w./-]+["']?(:(\s|$)|=)`)
)

// secretFrom returns, for each line, the offset from which it is secret, or -1.
func secretFrom(name string, lines []string) []int {
	from := make([]int, len(lines))
	isEnv := path.Ext(name) == ".env" || path.Base(name) == ".env" || path.Ext(name) == ".properties"
	inSecret, blockIndent, inText := false, -1, -1
	for i, line := range lines {
		if i == 0 || strings.HasPrefix(line, "---") {
			inSecret, blockIndent, inText = holdsSecret(lines[i:]), -1, -1
		}
		from[i] = -1
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		if strings.TrimSpace(content) == "" {
			continue
		}
		if isControl := strings.HasPrefix(content, "{{") || content[0] == '#' || content[0] == '-' && indent == blockIndent; indent <= blockIndent && !isControl {
			blockIndent = -1
		}
		if indent <= inText {
			inText = -1
		}
		opener := sensitiveKey.FindStringIndex(line)
		if data := dataKey.FindStringIndex(line); inSecret && data != nil {
			opener = data
		}
		switch {
		case inText >= 0:
			from[i] = indent
		case blockIndent >= 0 || isEnv:
			from[i] = max(indent, len(anyKey.FindString(line)))
		case opener != nil:
			from[i] = opener[1]
			if inSecret && dataKey.MatchString(line) {
				blockIndent = indent
			}
		}
		if from[i] >= 0 && inText < 0 && strings.IndexAny(strings.TrimSpace(line[from[i]:])+" ", "|>") == 0 {
			inText = indent
		}
	}
	return from
}

// holdsSecret reports whether the document that starts at the first line has a Secret in it.
func holdsSecret(lines []string) bool {
	for i, line := range lines {
		if i > 0 && strings.HasPrefix(line, "---") {
			break
		}
		if strings.Contains(line, "Secret") && secretKind.MatchString(line) || strings.HasPrefix(line, "secretGenerator") {
			return true
		}
	}
	return false
}

// MaskLine returns one line of a file, counted from 1, without its secret part.
func MaskLine(name string, lines []string, number int) string {
	line := lines[number-1]
	start := number - 1
	for start > 0 && !strings.HasPrefix(lines[start], "---") {
		start--
	}
	end := number
	for end < len(lines) && !strings.HasPrefix(lines[end], "---") {
		end++
	}
	return MaskFrom(line, secretFrom(name, lines[start:end])[number-1-start])
}

// MaskFrom masks a line from an offset on, unless nothing that matters stands there.
func MaskFrom(line string, from int) string {
	if from < 0 || isHarmless(strings.TrimSpace(line[from:])) {
		return line
	}
	return line[:len(line)-len(strings.TrimLeft(line[from:], " "))] + Mask
}

// MaskValue masks whatever follows a line's key.
func MaskValue(line string) string {
	return MaskFrom(line, max(len(line)-len(strings.TrimLeft(line, " \t")), len(anyKey.FindString(line))))
}

func isHarmless(value string) bool {
	isAction := strings.HasPrefix(value, "{{") && strings.HasSuffix(value, "}}") && !strings.ContainsAny(value, "\"`")
	return isAction || slices.Contains([]string{"", `""`, "''", "{}", "[]", "null", "true", "false", "|", "|-", ">", ">-"}, value)
}

// Values collects secret values in order to take them out of messages.
type Values struct{ known []string }

func (v *Values) add(value string) {
	if value = strings.Trim(value, " \t\r\"',"); len(value) >= minRedactedLength && !isHarmless(value) {
		v.known = append(v.known, value, base64.StdEncoding.EncodeToString([]byte(value)))
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && len(decoded) >= minRedactedLength {
			v.known = append(v.known, string(decoded))
		}
	}
}

// AddFile collects the secret values of a file.
func (v *Values) AddFile(name string, text []byte) {
	lines := strings.Split(string(text), "\n")
	for i, from := range secretFrom(name, lines) {
		if from < 0 {
			continue
		}
		value := lines[i][from:]
		v.add(value)
		if strings.IndexAny(strings.TrimSpace(value)+" ", "{[") == 0 && !strings.Contains(value, "{{") {
			for entry := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("{}[],", r) }) {
				v.add(entry[len(anyKey.FindString(entry)):])
			}
		}
	}
}

// AddMap collects the secret values of a source's spec.
func (v *Values) AddMap(entries manifest.Map) {
	if sensitiveKey.MatchString(manifest.String(entries, "name") + ":") {
		v.add(manifest.Text(entries["value"]))
	}
	for key, value := range entries {
		switch value := value.(type) {
		case manifest.Map:
			v.AddMap(value)
		case []any:
			for _, item := range manifest.Maps(entries, key) {
				v.AddMap(item)
			}
		case string:
			if sensitiveKey.MatchString(key + ":") {
				v.add(value)
			} else if strings.Contains(value, "\n") || key == "values" {
				v.AddFile(key, []byte(value))
			}
		}
	}
}

// Redact masks every collected value in text.
func (v *Values) Redact(text string) string {
	slices.SortFunc(v.known, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, value := range v.known {
		text = strings.ReplaceAll(text, value, Mask)
	}
	return text
}
