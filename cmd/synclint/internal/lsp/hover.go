package lsp

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
)

// hover explains the rules whose findings are at a position, or whose id is written there. It answers from the last
// run, as an editor holds back the answers of its other servers until all have come.
func (s *server) hover(_ context.Context, params protocol.HoverParams) (*protocol.Hover, error) {
	open, repositories := s.workspace.find(params.TextDocument.URI)
	var pages []string
	for _, r := range repositories {
		shown := r.shown.Load()
		if shown == nil {
			continue
		}
		ids := []string{wordAt(open, params.Position)}
		for _, m := range shown.marks[params.TextDocument.URI] {
			if m.Range.Holds(params.Position) {
				ids = append(ids, m.Code)
			}
		}
		for _, rule := range shown.rules {
			if slices.Contains(ids, rule.ID) {
				pages = append(pages, printable(rule.Page()))
			}
		}
	}
	if len(pages) == 0 {
		return nil, nil
	}
	slices.Sort(pages)
	text := strings.Join(slices.Compact(pages), "\n\n---\n\n")
	return &protocol.Hover{Contents: protocol.MarkupContent{Kind: "markdown", Value: text}}, nil
}

// wordAt returns the word, in kebab case, at a position of a document that may be nil.
func wordAt(open *document, at protocol.Position) string {
	if open == nil {
		return ""
	}
	isInWord := func(r rune) bool { return r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	offset := open.lines().Offset(at)
	start := len(strings.TrimRightFunc(open.text[:offset], isInWord))
	end := len(open.text) - len(strings.TrimLeftFunc(open.text[offset:], isInWord))
	return open.text[start:end]
}
