package glob

import (
	"slices"
	"strings"
)

type termKind uint8

const (
	literalTerm termKind = iota
	starTerm
	doubleStarTerm
	questionTerm
	classTerm
	bracesTerm
)

// term is one piece of a pattern as it is written.
type term struct {
	kind termKind
	// text is a literal, or the characters that a class lists.
	text string
	// low and high bound a class that is a range.
	low, high    rune
	negated      bool
	alternatives [][]term
}

func (t term) equal(other term) bool {
	return t.kind == other.kind && t.text == other.text &&
		t.low == other.low && t.high == other.high && t.negated == other.negated &&
		slices.EqualFunc(t.alternatives, other.alternatives, equalTerms)
}

func equalTerms(a, b []term) bool { return slices.EqualFunc(a, b, term.equal) }

type parser struct {
	rest      []rune
	malformed bool
}

// take consumes the next character if it is this one.
func (p *parser) take(character rune) bool {
	if len(p.rest) == 0 || p.rest[0] != character {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// sequence reads terms up to the end of the pattern, or to one of the characters in ends.
func (p *parser) sequence(ends string) []term {
	var terms []term
	for len(p.rest) > 0 && !strings.ContainsRune(ends, p.rest[0]) {
		switch {
		case p.take('*'):
			kind := starTerm
			if p.take('*') {
				kind = doubleStarTerm
			}
			terms = append(terms, term{kind: kind})
		case p.take('?'):
			terms = append(terms, term{kind: questionTerm})
		case p.take('['):
			terms = append(terms, p.class())
		case p.take('{'):
			terms = append(terms, p.braces())
		default:
			if text := p.literal("*?[{" + ends); text != "" {
				terms = append(terms, term{text: text})
			}
		}
	}
	return terms
}

func (p *parser) literal(ends string) string {
	var text strings.Builder
	for len(p.rest) > 0 && !strings.ContainsRune(ends, p.rest[0]) {
		if p.take('\\') && len(p.rest) == 0 {
			break
		}
		text.WriteRune(p.rest[0])
		p.rest = p.rest[1:]
	}
	return text.String()
}

func (p *parser) braces() term {
	braces := term{kind: bracesTerm}
	for more := true; more; more = p.take(',') {
		braces.alternatives = append(braces.alternatives, p.sequence(",}"))
	}
	p.take('}') // The end of the pattern closes them too.
	return braces
}

// class reads one range or one list. [a-z0-9] is malformed.
func (p *parser) class() term {
	class := term{kind: classTerm, negated: p.take('!')}
	var isEmpty bool
	if len(p.rest) > 2 && p.rest[1] == '-' {
		class.low, class.high = p.rest[0], p.rest[2]
		p.rest = p.rest[3:]
		isEmpty = class.high < class.low
	} else {
		class.text = p.literal("]")
		isEmpty = class.text == ""
	}
	if !p.take(']') || isEmpty {
		p.malformed = true
	}
	return class
}
