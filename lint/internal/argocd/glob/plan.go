package glob

import (
	"slices"
	"strings"
)

// shape is how a node matches. Which shape a piece of a pattern gets decides which oddities it has.
type shape uint8

const (
	literal shape = iota
	// character is one character that accepts allows.
	character
	// run is any number of characters that accepts allows.
	run
	// anything is any text at all.
	anything
	// choice is any one of its parts.
	choice
	// row cuts the text by the widths of its parts.
	row
	// split looks for its pivot, and matches what is left and right of it.
	split
	// ends has a prefix and a suffix, which may overlap.
	ends
)

// variable is the width of a node that matches texts of several lengths.
const variable = -1

type node struct {
	shape   shape
	width   int
	accepts func(rune) bool
	// text is a literal or a prefix.
	text, suffix       []rune
	parts              []*node
	left, pivot, right *node
}

func is(n *node, wanted shape) bool { return n != nil && n.shape == wanted }

func isStar(n *node) bool { return is(n, anything) || is(n, run) }

// isPrefix reports whether n is TEXT*, and isSuffix whether it is *TEXT.
func (n *node) isPrefix() bool {
	return is(n, split) && n.left == nil && is(n.pivot, literal) && is(n.right, anything)
}

func (n *node) isSuffix() bool {
	return is(n, split) && is(n.left, anything) && is(n.pivot, literal) && n.right == nil
}

// isSimple reports whether a split is only a literal with a star at one end, or with ** at both.
func (n *node) isSimple() bool {
	oneEnd := n.left == nil && isStar(n.right) || isStar(n.left) && n.right == nil
	bothEnds := is(n.left, anything) && is(n.right, anything)
	return is(n.pivot, literal) && (oneEnd || bothEnds)
}

type planner struct{ separators string }

func (p planner) sequence(terms []term) *node {
	nodes := make([]*node, len(terms))
	for i, t := range terms {
		nodes[i] = p.term(t)
	}
	return join(nodes)
}

func (p planner) term(t term) *node {
	isNoSeparator := func(r rune) bool { return !strings.ContainsRune(p.separators, r) }
	switch {
	case t.kind == bracesTerm:
		return p.braces(t.alternatives)
	case t.kind == starTerm && p.separators != "":
		return &node{shape: run, width: variable, accepts: isNoSeparator}
	case t.kind == starTerm, t.kind == doubleStarTerm:
		return &node{shape: anything, width: variable}
	case t.kind == questionTerm:
		return &node{shape: character, width: 1, accepts: isNoSeparator}
	case t.kind == classTerm && (t.negated || len(t.text) != 1):
		return &node{shape: character, width: 1, accepts: func(r rune) bool {
			isListed := strings.ContainsRune(t.text, r) || t.text == "" && t.low <= r && r <= t.high
			return isListed != t.negated
		}}
	}
	text := []rune(t.text)
	return &node{shape: literal, width: len(text), text: text}
}

// braces moves the terms with which all alternatives start or end out of the choice.
func (p planner) braces(alternatives [][]term) *node {
	shortest := slices.MinFunc(alternatives, func(a, b []term) int { return len(a) - len(b) })
	shared := func(pick func([]term) term) bool {
		return len(alternatives) > 1 && !slices.ContainsFunc(alternatives, func(terms []term) bool {
			return !pick(terms).equal(pick(shortest))
		})
	}
	var head, tail int
	for head < len(shortest) && shared(func(terms []term) term { return terms[head] }) {
		head++
	}
	for head+tail < len(shortest) && shared(func(terms []term) term { return terms[len(terms)-1-tail] }) {
		tail++
	}
	var middles [][]term
	for _, terms := range alternatives {
		middle := terms[head : len(terms)-tail]
		isRepeat := slices.ContainsFunc(middles, func(known []term) bool { return equalTerms(known, middle) })
		if !isRepeat || head+tail == 0 {
			middles = append(middles, middle)
		}
	}
	var nodes []*node
	if head > 0 {
		nodes = append(nodes, p.sequence(shortest[:head]))
	}
	if len(middles) > 1 || len(middles[0]) > 0 {
		nodes = append(nodes, p.choice(middles))
	}
	if tail > 0 {
		nodes = append(nodes, p.sequence(shortest[len(shortest)-tail:]))
	}
	return join(nodes)
}

// choice takes its width from the first alternative that has one, though earlier ones have none. So in a row,
// {*.yaml,a.json} matches only names of six characters.
func (p planner) choice(alternatives [][]term) *node {
	if len(alternatives) == 1 {
		return p.sequence(alternatives[0])
	}
	n := &node{shape: choice, width: variable}
	for _, terms := range alternatives {
		n.parts = append(n.parts, p.sequence(terms))
	}
	first := slices.IndexFunc(n.parts, func(part *node) bool { return part.width != variable })
	if first < 0 {
		return n
	}
	width := n.parts[first].width
	if !slices.ContainsFunc(n.parts[first:], func(part *node) bool { return part.width != width }) {
		n.width = width
	}
	return n
}

// join makes one node of a sequence: neighbours with a width become a row, and the rest is split.
func join(nodes []*node) *node {
	if len(nodes) == 0 {
		return &node{shape: literal}
	}
	var joined []*node
	for _, n := range nodes {
		last := len(joined) - 1
		switch {
		case last >= 0 && n.width != variable && joined[last].width != variable:
			joined[last] = &node{shape: row, width: joined[last].width + n.width, parts: []*node{joined[last], n}}
		case last >= 0 && is(n, anything) && is(joined[last], anything):
		default:
			joined = append(joined, n)
		}
	}
	return splitAtWidest(joined)
}

func splitAtWidest(nodes []*node) *node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	at := 0
	for i, n := range nodes {
		if n.width != variable && n.width >= nodes[at].width {
			at = i
		}
	}
	left, pivot, right := splitAtWidest(nodes[:at]), nodes[at], splitAtWidest(nodes[at+1:])
	switch {
	case is(pivot, literal) && left == nil && right.isSuffix():
		return &node{shape: ends, width: variable, text: pivot.text, suffix: right.pivot.text}
	case is(pivot, literal) && left.isPrefix() && right == nil:
		return &node{shape: ends, width: variable, text: left.pivot.text, suffix: pivot.text}
	}
	return &node{shape: split, width: variable, left: left, pivot: pivot, right: right}
}
