// Package glob matches patterns as Argo CD does, oddities included: there apps/*/a.yaml also matches apps/a.yaml.
//
// Argo CD uses github.com/gobwas/glob v0.2.3. OPA needs v1 of that module, which has none of the oddities, and a
// program can hold only one of the two.
package glob

import "slices"

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct{ root *node }

// Compile reads a pattern, in which * and ? do not match the separators. A malformed pattern matches nothing.
func Compile(pattern, separators string) Pattern {
	p := parser{rest: []rune(pattern)}
	terms := p.sequence("")
	if p.malformed {
		return Pattern{}
	}
	return Pattern{planner{separators}.sequence(terms)}
}

// Match reports whether the pattern matches the whole text.
func (p Pattern) Match(text string) bool {
	m := matcher{text: []rune(text)}
	return p.root != nil && m.matches(p.root, 0, len(m.text))
}

type attempt struct {
	node     *node
	from, to int
}

type matcher struct {
	text []rune
	// failed keeps a pattern with many stars from taking exponential time.
	failed map[attempt]bool
}

// matches reports whether n matches text[from:to]. A nil node matches the empty text.
func (m *matcher) matches(n *node, from, to int) bool {
	if n == nil {
		return from == to
	}
	text := m.text[from:to]
	switch n.shape {
	case literal:
		return slices.Equal(text, n.text)
	case character:
		// The empty text passes for a character that no class lists.
		return len(text) == 0 && n.accepts('\uFFFD') || len(text) == 1 && n.accepts(text[0])
	case run:
		return !slices.ContainsFunc(text, func(r rune) bool { return !n.accepts(r) })
	case choice:
		return slices.ContainsFunc(n.parts, func(part *node) bool { return m.matches(part, from, to) })
	case row:
		cut := from + n.parts[0].width
		return len(text) == n.width && m.matches(n.parts[0], from, cut) && m.matches(n.parts[1], cut, to)
	case split:
		return m.matchesSplit(n, from, to)
	case ends:
		return hasPrefix(text, n.text) && hasSuffix(text, n.suffix)
	}
	return true
}

func (m *matcher) matchesSplit(n *node, from, to int) bool {
	if m.failed[attempt{n, from, to}] {
		return false
	}
	for start := from; start < to && (n.left != nil || start == from); start++ {
		shortest, longest := start, to
		if n.pivot.width != variable && n.pivot.shape != choice {
			shortest = start + n.pivot.width
			longest = min(shortest, to)
		}
		for end := shortest; end <= longest; end++ {
			if m.finds(n.pivot, start, end, to) && m.matches(n.right, end, to) && m.matches(n.left, from, start) {
				return true
			}
		}
	}
	if m.failed == nil {
		m.failed = map[attempt]bool{}
	}
	m.failed[attempt{n, from, to}] = true
	return false
}

// finds reports whether a search for n in a text that goes on to limit would find text[from:to]. That is not always
// so where n matches it.
func (m *matcher) finds(n *node, from, to, limit int) bool {
	switch {
	case n.shape == choice:
		return slices.ContainsFunc(n.parts, func(part *node) bool { return m.finds(part, from, to, limit) })
	case n.shape == ends:
		return hasPrefix(m.text[from:limit], n.text) && hasSuffix(m.text[from:to], n.suffix)
	case n.shape == character && from == to, n.shape == split && !n.isSimple():
		return false
	case n.shape == split && n.right == nil:
		// *TEXT is found only up to the first TEXT.
		for end := from; end < to; end++ {
			if hasSuffix(m.text[from:end], n.pivot.text) {
				return false
			}
		}
	}
	return m.matches(n, from, to)
}

func hasPrefix(text, prefix []rune) bool {
	return len(text) >= len(prefix) && slices.Equal(text[:len(prefix)], prefix)
}

func hasSuffix(text, suffix []rune) bool {
	return len(text) >= len(suffix) && slices.Equal(text[len(text)-len(suffix):], suffix)
}
