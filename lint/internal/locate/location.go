package locate

import (
	"github.com/synclint/synclint/lint/internal/secret"
)

// Location is part of one line. Lines and columns count from 1, columns in Unicode code points.
type Location struct {
	Path   string
	Line   int
	Column int
	// EndColumn is one past the last character.
	EndColumn int
}

// Beginning returns the spot's first character. It reads no text, and so has nothing to mask.
func (s Spot) Beginning() Location {
	if s.File == nil {
		return Location{Path: s.Path, Line: max(s.Line, 1), Column: 1, EndColumn: 2}
	}
	at, _ := s.File.Clamp(s.Position)
	return Location{Path: s.Path, Line: at.Line, Column: at.Column, EndColumn: at.Column + 1}
}

// Excerpt returns a spot's place in its file, and that line without its secrets.
func (l *Locator) Excerpt(s Spot) (Location, string) {
	if s.File == nil {
		return s.Beginning(), ""
	}
	at, end := s.File.Clamp(s.Position)
	masked := l.open(s.Path).masked.Get(s.Path, func() *secret.Lines { return secret.NewLines(s.Path, s.File.Lines) })
	snippet := masked.At(at.Line)
	if s.Secret {
		snippet = secret.MaskValue(snippet)
	}
	if snippet != s.File.Lines[at.Line-1] { // The underline must not give away a secret's length.
		end = max(at.Column+1, min(end, len([]rune(snippet))+1))
	}
	return Location{Path: s.Path, Line: at.Line, Column: at.Column, EndColumn: end}, snippet
}
