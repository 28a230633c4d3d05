package reads

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// Past these bounds a chart counts as reading everything, or a helper as reading all of its argument.
const (
	maxSteps     = 300_000
	maxRecursion = 2
	maxTerms     = 64
)

// analysis follows both branches of every condition, with sets of terms in place of real values.
type analysis struct {
	*library
	keys *keyTree
	// tplScopes holds the charts whose values the text of some tpl can reach.
	tplScopes value
	// literals holds the strings in templates that are templates themselves.
	literals []string
	tables   map[string]*table
	escaped  map[*table]bool
	// followed holds the calls of helpers that are done or under way, and active counts the latter by name.
	followed map[[2]string]bool
	active   map[string]int
	steps    int
}

func newAnalysis(templates *library) *analysis {
	return &analysis{
		library: templates, keys: &keyTree{}, tables: map[string]*table{}, escaped: map[*table]bool{},
		followed: map[[2]string]bool{}, active: map[string]int{},
	}
}

// frame is one template under way.
type frame struct {
	*analysis
	variables []variable
	// loops counts the ranges that are open, and widenings the variables that they have changed.
	loops, widenings int
}

type variable struct {
	name  string
	value value
	// loops is the frame's count where the variable was declared.
	loops int
}

func (a *analysis) run(tree *parse.Tree, dot value) {
	f := &frame{analysis: a, variables: []variable{{name: "$", value: dot}}}
	f.block(tree.Root, dot)
}

// include follows every template that name may be.
func (a *analysis) include(name, dot value) {
	a.escape(name)
	pattern := name.pattern()
	names := []string{pattern}
	if strings.Contains(pattern, anyKey) {
		a.steps += len(a.names) / 16 // Comparing a name is quick.
		names = slices.DeleteFunc(slices.Clone(a.names), func(known string) bool { return !mayBe(pattern, known) })
	}
	// A template file has no definition elsewhere, but a helper may be in a chart that is not at hand.
	isFile := len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !a.files[name] })
	if a.incomplete && a.trees[pattern] == nil && (!isFile || pattern == anyKey) {
		a.escapeUnseen(dot)
	}
	for _, name := range names {
		a.follow(name, dot)
	}
}

// escapeUnseen records that a helper which cannot be seen is given dot.
func (a *analysis) escapeUnseen(dot value) {
	a.escape(dot)
	for _, t := range dot {
		if t.kind == tplScopeTerm {
			a.keys.mark(t.text, whole)
		}
	}
}

func (a *analysis) follow(name string, dot value) {
	call := [2]string{name, dot.signature()}
	if a.followed[call] {
		return
	}
	if a.active[name] > maxRecursion {
		a.escape(dot)
		return
	}
	a.followed[call] = true
	a.active[name]++
	for _, tree := range a.trees[name] {
		a.run(tree, dot)
	}
	a.active[name]--
}

// exposeToTpl records what the text of a tpl can reach. The texts are followed later, all of them in every such scope.
func (a *analysis) exposeToTpl(dot value) {
	seen := map[*table]bool{}
	for pending := slices.Clone(dot); len(pending) > 0; pending = pending[1:] {
		switch t := pending[0]; t.kind {
		case scopeTerm, tplScopeTerm:
			a.tplScopes = union(a.tplScopes, value{{kind: tplScopeTerm, text: t.text}})
		case tableTerm:
			if !seen[t.entries] {
				seen[t.entries] = true
				pending = append(pending, t.entries.lookup(anyKey)...)
			}
		default:
			a.escape(value{t})
		}
	}
}

func (f *frame) block(list *parse.ListNode, dot value) {
	if list == nil {
		return
	}
	outer := len(f.variables)
	for _, node := range list.Nodes {
		if f.steps++; f.steps > maxSteps {
			f.keys.mark("", whole|compared)
			break
		}
		f.statement(node, dot)
	}
	f.variables = f.variables[:outer]
}

func (f *frame) statement(node parse.Node, dot value) {
	switch node := node.(type) {
	case *parse.ActionNode:
		result := f.pipeline(node.Pipe, dot)
		if len(node.Pipe.Decl) == 0 {
			f.escape(result)
		}
	case *parse.TemplateNode:
		f.include(literal(node.Name), f.pipeline(node.Pipe, dot))
	case *parse.IfNode:
		f.branch(&node.BranchNode, dot)
	case *parse.WithNode:
		f.branch(&node.BranchNode, dot)
	case *parse.RangeNode:
		f.loop(node, dot)
	}
}

func (f *frame) branch(node *parse.BranchNode, dot value) {
	outer := len(f.variables)
	condition := f.pipeline(node.Pipe, dot)
	f.note(tested, condition)
	if node.NodeType == parse.NodeWith {
		f.block(node.List, condition)
	} else {
		f.block(node.List, dot)
	}
	f.block(node.ElseList, dot)
	f.variables = f.variables[:outer]
}

func (f *frame) loop(node *parse.RangeNode, dot value) {
	outer := len(f.variables)
	collection := f.commands(node.Pipe, dot)
	f.note(tested, collection)
	item := f.field(collection, anyKey)
	f.loops++
	for i, declared := range node.Pipe.Decl {
		if isKey := i < len(node.Pipe.Decl)-1; isKey {
			f.bind(declared.Ident[0], unknown, node.Pipe.IsAssign)
		} else {
			f.bind(declared.Ident[0], item, node.Pipe.IsAssign)
		}
	}
	before := f.widenings
	f.block(node.List, item)
	if f.widenings > before { // The next turn sees what this one assigned.
		f.block(node.List, item)
	}
	f.loops--
	f.block(node.ElseList, dot)
	f.variables = f.variables[:outer]
}

// bind declares a variable, or adds to what it may hold: the assignment may be in a branch that is not taken.
func (f *frame) bind(name string, v value, isAssignment bool) {
	known := f.variable(name)
	if !isAssignment || known == nil {
		f.variables = append(f.variables, variable{name: name, value: v, loops: f.loops})
		return
	}
	if known.loops < f.loops { // Each turn could lead one key deeper.
		f.escape(v)
		v = unknown
	}
	if wider := union(known.value, v); len(wider) > len(known.value) {
		known.value = wider
		f.widenings++
	}
}

func (f *frame) variable(name string) *variable {
	for i, known := range slices.Backward(f.variables) {
		if known.name == name {
			return &f.variables[i]
		}
	}
	return nil
}

func (f *frame) pipeline(pipe *parse.PipeNode, dot value) value {
	if pipe == nil {
		return unknown
	}
	result := f.commands(pipe, dot)
	for _, declared := range pipe.Decl {
		f.bind(declared.Ident[0], result, pipe.IsAssign)
	}
	return result
}

func (f *frame) commands(pipe *parse.PipeNode, dot value) value {
	var result value
	for i, command := range pipe.Cmds {
		var args []value
		for _, arg := range command.Args[1:] {
			args = append(args, f.operand(arg, dot))
		}
		if i > 0 {
			args = append(args, result)
		}
		if function, ok := command.Args[0].(*parse.IdentifierNode); ok {
			result = f.call(function.Ident, args, command)
		} else {
			f.escape(args...) // They go to a method, such as .Files.Get.
			result = f.operand(command.Args[0], dot)
		}
		if len(result) > maxTerms {
			f.escape(result)
			result = unknown
		}
	}
	return result
}

func (f *frame) operand(node parse.Node, dot value) value {
	switch node := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.StringNode:
		if strings.Contains(node.Text, "{{") && !slices.Contains(f.literals, node.Text) {
			f.literals = append(f.literals, node.Text)
		}
		return literal(node.Text)
	case *parse.NumberNode:
		if node.IsInt {
			return literal(strconv.FormatInt(node.Int64, 10))
		}
	case *parse.PipeNode:
		return f.pipeline(node, dot)
	case *parse.FieldNode:
		return f.fields(dot, node.Ident)
	case *parse.ChainNode:
		return f.fields(f.operand(node.Node, dot), node.Field)
	case *parse.VariableNode:
		if known := f.variable(node.Ident[0]); known != nil {
			return f.fields(known.value, node.Ident[1:])
		}
	}
	return unknown
}

// valuesMethods are the methods of Helm's type for .Values, each of which gives access to all of it.
var valuesMethods = []string{"AsMap", "YAML", "Table", "PathValue", "Encode"}

func (f *frame) fields(v value, names []string) value {
	for _, name := range names {
		if slices.Contains(valuesMethods, name) {
			f.escape(v)
		}
		v = f.field(v, name)
	}
	return v
}
