package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v2" // YAML 1.1, as in Argo CD and kubectl: yes, on and 0644 are not strings.
)

// MaxDepth is the deepest nesting that Parse accepts.
const MaxDepth = 500

// maxAliasGrowth bounds the text that aliases may add to a document. The YAML library counts only nodes, so one long
// string could otherwise be repeated without limit.
const maxAliasGrowth = 32 << 20

// maxValues bounds the memory that a document takes to parse, which can be 200 times its size.
const maxValues = 2_000_000

// SyntaxError says why a document cannot be read. Its message never quotes the document.
type SyntaxError struct {
	Line    int
	Message string
	// Limit is set when the document may be valid, but is beyond what synclint reads.
	Limit bool
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse reads one YAML or JSON document. The error is a *SyntaxError.
func Parse(text []byte) (any, error) {
	value, err := Document{Text: text, Line: 1}.Parse()
	if err != nil {
		return nil, err
	}
	return value, nil
}

// ParseMap reads a document that holds a map or nothing.
func ParseMap(text []byte) (Map, error) {
	value, err := Parse(text)
	m, isMap := value.(Map)
	if err == nil && value != nil && !isMap {
		return nil, &SyntaxError{Line: 1, Message: "the document is not a map"}
	}
	return m, err
}

// hasTooManyValues goes by the punctuation that each value needs.
func hasTooManyValues(text []byte) bool {
	if len(text) <= maxValues {
		return false
	}
	count := 0
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\n", "-\r", "-\t", "?"} {
		count += bytes.Count(text, []byte(mark))
	}
	return count > maxValues
}

func parse(text []byte) (any, *SyntaxError) {
	if hasTooManyValues(text) {
		return nil, &SyntaxError{Limit: true, Message: "the document is over the limit of 2 million values"}
	}
	// JSON is YAML but for a few escapes and tabs.
	if startsAsJSON(text) && json.Valid(text) {
		if value, err := FromJSON(text); err == nil {
			return (&converter{budget: math.MaxInt}).document(value)
		}
	}
	var raw any
	if err := yaml.Unmarshal(text, &raw); err != nil {
		return nil, describe(err, text)
	}
	return (&converter{budget: 4*len(text) + maxAliasGrowth}).document(raw)
}

var (
	pastedSpace = regexp.MustCompile(`(?m)^ *(-|[\w./-]+:)?\x{A0}`)
	linePrefix  = regexp.MustCompile(`^line (\d+): `)
	quoted      = regexp.MustCompile("\\s*(`[^`]*`|'[^']{2,}')")
)

// parserProblem matches the errors whose line the library reports one too low.
var parserProblem = regexp.MustCompile(`^did not find expected (key|node content|'-'|',' or|<document start>)`)

func describe(err error, text []byte) *SyntaxError {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	syntax := &SyntaxError{}
	if match := linePrefix.FindStringSubmatch(message); match != nil {
		syntax.Line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	switch {
	case parserProblem.MatchString(message):
		syntax.Line++
	case strings.HasPrefix(message, "invalid map key"):
		message = "a map is used as a key; quote a value that starts with {{"
		syntax.Line = lineOf(text, `(?m)(^|[:-])\s*\{\{`)
	case strings.HasPrefix(message, "unknown anchor"):
		message = "an alias has no anchor; quote a value that starts with *"
		syntax.Line = lineOf(text, `[:,\[-] *\*`+regexp.QuoteMeta(strings.Trim(quoted.FindString(err.Error()), " '")))
	case strings.Contains(message, "UTF-8") || strings.Contains(message, "Unicode character") && syntax.Line == 0:
		message, syntax.Line = "the text is not UTF-8", lineOf(text, `\x{FFFD}`)
	case strings.HasPrefix(message, "control characters"):
		syntax.Line = lineOf(text, `[\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x{84}\x{86}-\x{9F}]`)
	case strings.HasPrefix(message, "cannot decode"):
		message = "a value does not fit its !!tag"
	case strings.Contains(message, "excessive aliasing"):
		message, syntax.Limit = "aliases expand beyond the alias expansion limit", true
	case strings.Contains(message, "exceeded max depth"):
		return tooDeep()
	default:
		message = quoted.ReplaceAllString(message, "")
	}
	// It looks like a space, and comes with text that is pasted from a web page.
	if lines := bytes.SplitN(text, []byte("\n"), syntax.Line+1); syntax.Line > 0 && pastedSpace.Match(bytes.Join(lines[:len(lines)-1], []byte("\n"))) {
		message += "; replace the no-break space on or above this line"
	}
	syntax.Message = message
	return syntax
}

func lineOf(text []byte, pattern string) int {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return 1
	}
	if span := expression.FindIndex(text); span != nil {
		return bytes.Count(text[:span[1]], []byte("\n")) + 1
	}
	return 1
}

func tooDeep() *SyntaxError {
	return &SyntaxError{Limit: true, Message: fmt.Sprintf("nested deeper than the nesting limit of %d", MaxDepth)}
}

// converter turns the YAML library's values into JSON values.
type converter struct {
	budget int
	err    *SyntaxError
}

func (c *converter) document(raw any) (any, *SyntaxError) {
	value := c.convert(raw, 0)
	if c.err != nil {
		return nil, c.err
	}
	return value, nil
}

func (c *converter) convert(raw any, depth int) any {
	if depth > MaxDepth {
		c.err = tooDeep()
	}
	if c.err != nil {
		return nil
	}
	switch raw := raw.(type) {
	case map[any]any:
		converted := make(Map, len(raw))
		for key, value := range raw {
			name := c.key(key)
			// Where true and "true" are both keys, Argo CD takes either. One result has to be the same each time.
			if _, isText := key.(string); !isText {
				if _, isTaken := raw[name]; isTaken {
					continue
				}
			}
			converted[name] = c.convert(value, depth+1)
		}
		return converted
	case Map:
		for key, value := range raw {
			raw[key] = c.convert(value, depth+1)
		}
	case []any:
		for i, item := range raw {
			raw[i] = c.convert(item, depth+1)
		}
	case string:
		c.spend(len(raw))
	case float64:
		if math.IsNaN(raw) || math.IsInf(raw, 0) {
			c.err = &SyntaxError{Message: "JSON has no .nan or .inf"}
		}
	}
	return normalizeNumber(raw)
}

func (c *converter) key(raw any) string {
	if raw == nil {
		c.err = &SyntaxError{Message: "a key is null"}
	}
	key, ok := raw.(string)
	if fraction, isFraction := raw.(float64); isFraction {
		key = strconv.FormatFloat(fraction, 'g', -1, 32) // As sigs.k8s.io/yaml writes it.
	} else if !ok {
		key = fmt.Sprint(raw)
	}
	c.spend(len(key))
	return key
}

func (c *converter) spend(size int) {
	if c.budget -= size; c.budget < 0 {
		c.err = &SyntaxError{Limit: true, Message: fmt.Sprintf("aliases add more than the alias expansion limit of %d MiB", maxAliasGrowth>>20)}
	}
}

// LineOfError returns the line of a *SyntaxError, or 1.
func LineOfError(err error) int {
	var syntax *SyntaxError
	if errors.As(err, &syntax) {
		return syntax.Line
	}
	return 1
}
