package reads

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// call follows a call of one of Helm's functions. One that is not listed takes its arguments whole, which is always safe.
func (a *analysis) call(name string, args []value, command *parse.CommandNode) value {
	if len(args) == 0 {
		return unknown
	}
	first, last := args[0], args[len(args)-1]
	switch name {
	case "and", "or", "default", "coalesce", "ternary":
		a.note(tested, args...)
		return union(args...)
	case "required":
		return last
	case "deepCopy", "mustDeepCopy", "omit", "pick", "unset":
		return first
	case "not", "empty", "all", "any", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf":
		a.note(tested, args...)
	case "index", "get":
		return a.lookup(first, args[1:])
	case "hasKey":
		a.lookup(first, args[1:])
	case "dig":
		fallback := max(len(args)-2, 0)
		return union(a.lookup(last, args[:fallback]), args[fallback])
	case "first", "last", "mustFirst", "mustLast":
		return a.field(first, anyKey)
	case "dict":
		return a.dict(args)
	case "list", "tuple":
		return a.list(args)
	case "set":
		a.escape(args[1:]...) // Whoever reads the entry later is not followed.
		return first
	case "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite":
		return a.merge(args, len(command.Args) > 1 && isNewDict(command.Args[1]))
	case "include":
		a.include(first, last)
	case "tpl":
		a.escape(first)
		a.exposeToTpl(last)
	case "print", "printf":
		a.escape(args...)
		return printed(name, args)
	case "lower", "upper", "trim", "toString", "quote", "int", "int64", "float64", "b64dec":
		a.escape(first)
		return union(unknown, onlyValues(first)) // What is compared with the result is compared with the value.
	case "eq", "ne", "lt", "le", "gt", "ge", "has", "contains", "hasPrefix", "hasSuffix", "regexMatch", "mustRegexMatch",
		"semverCompare", "deepEqual", "until", "untilStep", "splitList", "fromYaml", "fromJson":
		a.note(compared, args...)
		a.escape(args...)
	default:
		a.escape(args...)
	}
	return unknown
}

func onlyValues(v value) value {
	return slices.DeleteFunc(slices.Clone(v), func(t term) bool { return t.kind != valuesTerm })
}

func (a *analysis) lookup(v value, path []value) value {
	a.note(whole|compared, path...)
	for _, step := range path {
		var found []value
		for _, key := range step.keys() {
			found = append(found, a.field(v, key))
		}
		v = union(found...)
	}
	return v
}

func (a *analysis) dict(args []value) value {
	entries := map[string]value{}
	for pair := range slices.Chunk(args, 2) {
		a.escape(pair[0])
		for _, key := range pair[0].keys() {
			entries[key] = union(entries[key], pair[len(pair)-1])
		}
	}
	return a.newTable(entries)
}

func (a *analysis) list(args []value) value {
	entries := map[string]value{}
	for i, item := range args {
		entries[strconv.Itoa(i)] = item
	}
	return a.newTable(entries)
}

// merge changes its first argument. Unless that is a new dict, the others can then be read through another name.
func (a *analysis) merge(args []value, intoNew bool) value {
	a.note(whole, args...)
	if !intoNew {
		a.escape(args[1:]...)
	}
	return union(append(args, unknown)...)
}

func isNewDict(node parse.Node) bool {
	if pipe, ok := node.(*parse.PipeNode); ok && len(pipe.Cmds) == 1 {
		node = pipe.Cmds[0].Args[0]
	}
	identifier, ok := node.(*parse.IdentifierNode)
	return ok && (identifier.Ident == "dict" || identifier.Ident == "deepCopy")
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// printed keeps the literal parts of what is printed, which narrow down the templates that it can name.
func printed(function string, args []value) value {
	if function == "printf" {
		return literal(verb.ReplaceAllLiteralString(args[0].pattern(), anyKey))
	}
	var text strings.Builder
	for _, arg := range args {
		text.WriteString(anyKey + arg.pattern()) // Print puts a space between some.
	}
	if text.Len() > maxPattern {
		return unknown
	}
	return literal(text.String())
}

// maxPattern keeps text that is joined to itself again and again from filling the memory.
const maxPattern = 1024

// mayBe reports whether a pattern allows a text. It errs on the side of yes.
func mayBe(pattern, text string) bool {
	for part := range strings.SplitSeq(pattern, anyKey) {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}
