package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// variant picks one of two renders that differ in everything which is random or depends on the time.
type variant int

const (
	firstVariant variant = iota
	secondVariant
)

func digits(n int) string { return fmt.Sprintf(`printf "%%0[2]*[1]d" %d`, n) }

func letters(letter string) string { return `printf "%.[2]*[1]s" (repeat 65536 "` + letter + `")` }

func instant(at string) string { return `(toDate "2006-01-02T15:04:05Z07:00" "` + at + `")` }

// standIns replaces calls in each variant, since Helm's functions cannot be overridden. Both variants then repeat
// exactly, and neither waits for the clock.
var standIns = map[string][2]string{
	"now":          {instant("2026-01-01T00:00:00Z"), instant("2027-02-02T13:01:01Z")},
	"uuidv4":       {`(print "00000000-0000-4000-8000-000000000001")`, `(print "00000000-0000-4000-8000-000000000002")`},
	"randInt":      {"min", "max"},
	"randAlphaNum": {letters("a"), letters("b")},
	"randAlpha":    {letters("a"), letters("b")},
	"randAscii":    {letters("a"), letters("b")},
	"randNumeric":  {digits(1), digits(2)},
}

// trulyRandom lists the functions that have no stand-in.
var trulyRandom = strings.Fields(`randBytes shuffle htpasswd bcrypt encryptAES genPrivateKey genCA genCAWithKey
	genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey`)

// unstableValue replaces what is truly random, so that output is the same from run to run. It is valid base64.
const unstableValue = "cmFuZG9t"

type volatileTemplate struct {
	variants  [2]*chart.File
	functions []string
}

// inspect notes whether a template can vary.
func (b *bundle) inspect(file *chart.File) {
	calls := volatileCalls(file.Data)
	if len(calls) == 0 || strings.HasSuffix(file.Name, "NOTES.txt") {
		return
	}
	volatile := &volatileTemplate{}
	for _, variant := range []variant{firstVariant, secondVariant} {
		text := bytes.Clone(file.Data)
		for _, call := range slices.Backward(calls) {
			if standIn, ok := standIns[call.Ident]; ok {
				text = slices.Replace(text, int(call.Pos), int(call.Pos)+len(call.Ident), []byte(standIn[variant])...)
			}
		}
		volatile.variants[variant] = &chart.File{Name: file.Name, Data: withOrderedKeys(text, variant)}
	}
	for _, call := range calls {
		volatile.functions = append(volatile.functions, call.Ident)
	}
	b.volatile[file] = volatile
}

// volatileCalls returns a template's calls to functions that vary, in the order of the text.
func volatileCalls(text []byte) []*parse.IdentifierNode {
	hinted := slices.ContainsFunc([]string{"now", "rand", "gen", "uuid", "crypt", "htpasswd", "shuffle", "keys"}, func(hint string) bool {
		return bytes.Contains(text, []byte(hint))
	})
	if !hinted {
		return nil
	}
	calls := callsTo(text, func(name string) bool {
		_, hasStandIn := standIns[name]
		return hasStandIn || name == "keys" || slices.Contains(trulyRandom, name)
	})
	// Most charts sort the keys at once, and need no second render.
	return slices.DeleteFunc(calls, func(call *parse.IdentifierNode) bool {
		return call.Ident == "keys" && sortedAtOnce.Match(text[call.Pos:])
	})
}

var sortedAtOnce = regexp.MustCompile(`^keys[^|(){}]*(\|\s*uniq\s*)?\|\s*sortAlpha`)

// keyOrders follow a call of "keys" in each variant.
var keyOrders = [2]string{" | sortAlpha", " | sortAlpha | reverse | toStrings"}

// commandPart matches what can end a command, and the strings in which it does not.
var commandPart = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|[()|]|(?:\s-)?\}\}`)

// withOrderedKeys orders what each call of "keys" gives, which is otherwise in a new order on every run.
func withOrderedKeys(text []byte, variant variant) []byte {
	if !bytes.Contains(text, []byte("keys")) {
		return text
	}
	for _, call := range slices.Backward(callsTo(text, func(name string) bool { return name == "keys" })) {
		for end, depth := int(call.Pos), 0; ; {
			span := commandPart.FindIndex(text[end:])
			if span == nil {
				break
			}
			last := text[end+span[1]-1]
			if depth == 0 && strings.IndexByte(")|}", last) >= 0 {
				text = slices.Concat(text[:end+span[0]], []byte(keyOrders[variant]), text[end+span[0]:])
				break
			}
			end, depth = end+span[1], depth+map[byte]int{'(': 1, ')': -1}[last]
		}
	}
	return text
}

// callsTo returns a template's calls to some functions, in the order of the text.
func callsTo(text []byte, wanted func(name string) bool) []*parse.IdentifierNode {
	if !bytes.Contains(text, []byte("{{")) {
		return nil
	}
	trees, tree := map[string]*parse.Tree{}, parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(string(text), "", "", trees); err != nil {
		return nil // Helm will report it.
	}
	var calls []*parse.IdentifierNode
	for _, tree := range trees {
		eachIdentifier(tree.Root, func(identifier *parse.IdentifierNode) {
			if wanted(identifier.Ident) {
				calls = append(calls, identifier)
			}
		})
	}
	slices.SortFunc(calls, func(a, b *parse.IdentifierNode) int { return cmp.Compare(a.Pos, b.Pos) })
	return calls
}

func eachIdentifier(node parse.Node, visit func(*parse.IdentifierNode)) {
	var children []parse.Node
	switch node := node.(type) {
	case *parse.IdentifierNode:
		visit(node)
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.PipeNode:
		if node != nil {
			for _, command := range node.Cmds {
				children = append(children, command.Args...)
			}
		}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{node.Node}
	case *parse.IfNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.RangeNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.WithNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	}
	for _, child := range children {
		eachIdentifier(child, visit)
	}
}

// markUnstable renders the other variant, and marks the fields that differ.
func (r *release) markUnstable(objects []output.Object) {
	var functions []string
	byPath := map[string][]string{}
	for _, template := range r.templates {
		if volatile := r.volatile[template.file]; volatile != nil {
			functions = append(functions, volatile.functions...)
			byPath[template.origin.Path] = append(byPath[template.origin.Path], volatile.functions...)
		}
	}
	if len(functions) == 0 {
		return
	}
	unstable := false
	r.compare(objects, secondVariant, func(object *output.Object, fields []string) {
		own := byPath[object.Origin.Path]
		if len(own) == 0 {
			own = functions
		}
		own = slices.Compact(slices.Sorted(slices.Values(own)))
		if len(own) > 1 { // The order of keys seldom shows.
			own = slices.DeleteFunc(own, func(name string) bool { return name == "keys" })
		}
		object.Unstable, object.Volatile, unstable = fields, own, true
	})
	if !unstable || !slices.ContainsFunc(functions, func(name string) bool { return slices.Contains(trulyRandom, name) }) {
		return
	}
	r.compare(objects, firstVariant, func(object *output.Object, fields []string) {
		for _, field := range fields {
			object.Body = manifest.Set(object.Body, field, unstableValue)
		}
	})
}

// compare renders again and calls differs for each object that comes out differently.
func (r *release) compare(objects []output.Object, variant variant, differs func(object *output.Object, fields []string)) {
	again, err := r.render(variant)
	if err != nil || len(again) != len(objects) {
		return // The chart branches on the time, which is no drift from one render to the next.
	}
	for i := range objects {
		if fields := manifest.Differences(manifest.Map(objects[i].Body), manifest.Map(again[i].Body)); len(fields) > 0 {
			differs(&objects[i], fields)
		}
	}
}
