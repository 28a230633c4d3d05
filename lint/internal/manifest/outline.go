package manifest

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Sketch is a key or list item of a template, which is not YAML until it is rendered. Its place in the tree comes
// from indentation alone.
type Sketch struct {
	Position
	// Key is "-" for a list item, and "" for a document or a named template. It may hold actions.
	Key string
	// Value is the text after the key.
	Value    string
	Children []*Sketch
	// Actions holds the lines below the key that are only actions, such as a toYaml that brings more fields.
	Actions []*Sketch
	indent  int
}

var (
	sketchKey    = regexp.MustCompile(`^("[^"]*"|'[^']*'|(?:\{\{.*?\}\}|[^\s:#{\[])(?:\{\{.*?\}\}|[^\s:]|:\S)*)\s*:(?:\s+(.*)|$)`)
	leadingLogic = regexp.MustCompile(`^(\{\{-?\s*(?:if|else|end|with|range)\b.*?\}\}|\{%.*?%\})\s*`)
	defineStart  = regexp.MustCompile(`^\{\{-?\s*define\b`)
	action       = regexp.MustCompile(`\{\{.*?\}\}|\$\{\w+\}`)
)

// Outline returns a sketch of each document and named template in a template's lines.
func Outline(lines []string) []*Sketch {
	var documents, open []*Sketch
	inAction, textIndent := false, -1
	for i, line := range lines {
		content := strings.TrimLeft(line, " \t")
		wasInAction := inAction
		if opens, closes := strings.LastIndex(line, "{{"), strings.LastIndex(line, "}}"); opens != closes {
			inAction = opens > closes
		}
		if len(open) == 0 || strings.HasPrefix(line, "---") || defineStart.MatchString(content) {
			document := &Sketch{Position: Position{i + 1, 1}, indent: -2}
			documents, open, textIndent = append(documents, document), []*Sketch{document}, -1
		}
		indent := len(line) - len(content)
		if wasInAction || content == "" || content[0] == '#' || strings.HasPrefix(line, "---") || textIndent >= 0 && indent > textIndent {
			continue
		}
		logic := leadingLogic.FindString(content)
		for content = content[len(logic):]; content != ""; {
			node := &Sketch{Position: Position{i + 1, utf8.RuneCountInString(line[:len(line)-len(content)]) + 1}, indent: 2 * indent}
			rest, isItem := "", strings.HasPrefix(content+" ", "- ")
			match := sketchKey.FindStringSubmatch(content)
			switch {
			case isItem:
				// A list may stand at its key's own indentation, so an item counts as half a step deeper.
				rest = strings.TrimLeft(content[1:], " ")
				node.Key, node.Value, node.indent = "-", strings.TrimSpace(rest), node.indent+1
				indent += len(content) - len(rest)
			case match != nil:
				node.Key, node.Value = strings.Trim(match[1], `"'`), strings.TrimSpace(match[2])
			default:
				node.Value = content
				for _, holder := range open {
					holder.Actions = append(holder.Actions, node)
				}
				content = ""
				continue
			}
			for len(open) > 1 && open[len(open)-1].indent >= node.indent {
				open = open[:len(open)-1]
			}
			open[len(open)-1].Children = append(open[len(open)-1].Children, node)
			open, content, textIndent = append(open, node), rest, -1
			if !isItem && strings.IndexAny(node.Value+" ", "|>") == 0 {
				textIndent = indent
			}
		}
		if content := strings.TrimSpace(line); logic != "" && len(content) <= len(logic) {
			open[len(open)-1].Actions = append(open[len(open)-1].Actions, &Sketch{Position: Position{i + 1, indent + 1}, Value: content})
		}
	}
	return documents
}

// IsTemplated reports whether text holds an action.
func IsTemplated(text string) bool { return strings.Contains(text, "{{") }

// Fits scores whether a template's text could have given a rendered one: 2 if they are equal, 1 if its actions allow
// it, and -1 if not.
func Fits(template, rendered string) int {
	template, _, _ = strings.Cut(template, " #")
	if template = strings.Trim(strings.TrimSpace(template), `"'`); template == rendered {
		return 2
	}
	literals := action.Split(template, -1)
	if len(literals) == 1 {
		return -1
	}
	// A condition may leave out any of the text.
	if strings.Contains(template, "if ") {
		return 1
	}
	for i, literal := range literals {
		at := strings.Index(rendered, literal)
		if at < 0 || i == 0 && at > 0 {
			return -1
		}
		rendered = rendered[at+len(literal):]
	}
	return 1
}

// Resemblance scores how well the sketch's own text agrees with a rendered value, looking depth levels down.
func (s *Sketch) Resemblance(value any, depth int) int {
	entries, isMap := value.(Map)
	if _, isList := value.([]any); !isMap {
		if isList || s.Value == "" {
			return 0
		}
		return Fits(s.Value, Text(value))
	}
	score := 0
	for _, child := range s.Children {
		if below, ok := entries[child.Key]; ok && depth > 0 {
			weight := 1
			if child.Key == "kind" || child.Key == "name" {
				weight = 5
			}
			score += weight * child.Resemblance(below, depth-1)
		}
	}
	return score
}

// Follow returns the deepest sketch on the way to keys in value, and how many of the keys remain.
func (s *Sketch) Follow(value any, keys []string) (found *Sketch, missing int) {
	if len(keys) == 0 {
		return s, 0
	}
	below, _ := Child(value, keys[0])
	_, inList := value.([]any)
	found, missing = s, len(keys)
	best, items := -1<<30, 0
	for _, candidate := range s.Children {
		score := 0
		if inList {
			if items++; candidate.Key != "-" {
				continue
			}
			if Index("", items-1) == "/"+keys[0] {
				score++
			}
		} else if score = 4 * Fits(candidate.Key, keys[0]); score < 0 || candidate.Key == "-" {
			continue
		}
		resemblance := candidate.Resemblance(below, 2)
		deepest, left := candidate.Follow(below, keys[1:])
		// An item whose own text contradicts the value is another item, and this one comes from an action.
		if score += 2*resemblance - 3*left; score > best && (!inList || resemblance >= 0) {
			best, found, missing = score, deepest, left
		}
	}
	return found, missing
}
