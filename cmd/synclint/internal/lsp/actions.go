package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint"
)

// The kinds of code action.
const (
	quickFixKind = "quickfix"
	fixAllKind   = "source.fixAll.synclint"
	renderKind   = "source.render.synclint"
)

// codeActions offers the fixes of the findings on some lines, those of the whole file, and its render.
func (s *server) codeActions(ctx context.Context, params protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	uri := params.TextDocument.URI
	open, repositories := s.workspace.find(uri)
	actions := []protocol.CodeAction{}
	for _, r := range repositories {
		fixes, err := ask(ctx, r, func(ctx context.Context, c *checker) ([]protocol.CodeAction, error) {
			if now, _ := s.workspace.find(uri); now != open {
				return nil, errModified
			}
			return s.completed(ctx, c, fixesAmong(r.shown.Load().marksOf(uri), params)), nil
		})
		if err != nil {
			return nil, err
		}
		if len(fixes) > 0 {
			actions = fixes
			break
		}
	}
	if len(repositories) > 0 && isAskedFor(renderKind, params) {
		const title = "Show what this file's Applications render"
		command := &protocol.Command{Title: title, Command: renderCommand, Arguments: []protocol.URI{uri}}
		actions = append(actions, protocol.CodeAction{Title: title, Kind: renderKind, Command: command})
	}
	return actions, nil
}

func isAskedFor(kind string, params protocol.CodeActionParams) bool {
	covers := func(only string) bool { return kind == only || strings.HasPrefix(kind, only+".") }
	return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, covers)
}

// fixesAmong returns actions that have yet to get their edits.
func fixesAmong(marks []mark, params protocol.CodeActionParams) []protocol.CodeAction {
	var actions []protocol.CodeAction
	var safe []string
	for _, m := range marks {
		isSafe := m.finding.Fix == lint.SafeFix
		isUnsafe := m.finding.Fix == lint.UnsafeFix
		if isSafe {
			safe = append(safe, m.finding.Fingerprint)
		}
		if (isSafe || isUnsafe) && m.Range.SharesLine(params.Range) && isAskedFor(quickFixKind, params) {
			actions = append(actions, quickFix(params.TextDocument.URI, m))
		}
	}
	// In a menu, it would only repeat a lone quick fix.
	isWorthOffering := len(safe) > 1 || len(safe) == 1 && len(params.Context.Only) > 0
	if isWorthOffering && isAskedFor(fixAllKind, params) {
		data := &protocol.FixData{URI: params.TextDocument.URI, Fingerprints: safe}
		actions = append(actions, protocol.CodeAction{Title: "Make all safe fixes of this file", Kind: fixAllKind, Data: data})
	}
	return actions
}

func quickFix(uri protocol.URI, m mark) protocol.CodeAction {
	isUnsafe := m.finding.Fix == lint.UnsafeFix
	title := "Fix " + m.finding.Rule
	if isUnsafe {
		title += " (unsafe)"
	}
	if advice, _, _ := strings.Cut(m.finding.Remedy, "\n"); advice != "" {
		title += ": " + strings.TrimSuffix(advice, ":")
	}
	return protocol.CodeAction{
		Title:       printable(title),
		Kind:        quickFixKind,
		Diagnostics: []protocol.Diagnostic{m.Diagnostic},
		IsPreferred: !isUnsafe,
		Data:        &protocol.FixData{URI: uri, Fingerprints: []string{m.finding.Fingerprint}, Unsafe: isUnsafe},
	}
}

// completed gives actions their edits, and drops those that have none, unless the editor will ask for the one that is
// chosen. Trying a fix takes a run, and editors list actions whenever the cursor moves.
func (s *server) completed(ctx context.Context, c *checker, actions []protocol.CodeAction) []protocol.CodeAction {
	can := s.editor.can.TextDocument.CodeAction
	if can.DataSupport && slices.Contains(can.ResolveSupport.Properties, "edit") {
		return actions
	}
	var complete []protocol.CodeAction
	for _, action := range actions {
		if edits, err := c.fix(ctx, *action.Data); err == nil {
			action.Edit = s.workspaceEdit(edits)
			complete = append(complete, action)
		}
	}
	return complete
}

func (s *server) resolve(ctx context.Context, action protocol.CodeAction) (protocol.CodeAction, error) {
	if action.Data == nil || action.Edit != nil {
		return action, nil
	}
	_, repositories := s.workspace.find(action.Data.URI)
	isMeant := func(m mark) bool { return slices.Contains(action.Data.Fingerprints, m.finding.Fingerprint) }
	for _, r := range repositories {
		if !slices.ContainsFunc(r.shown.Load().marksOf(action.Data.URI), isMeant) {
			continue
		}
		edits, err := ask(ctx, r, func(ctx context.Context, c *checker) ([]protocol.TextDocumentEdit, error) {
			return c.fix(ctx, *action.Data)
		})
		action.Edit = s.workspaceEdit(edits)
		return action, err
	}
	return action, errFindingGone
}

func (s *server) workspaceEdit(edits []protocol.TextDocumentEdit) *protocol.WorkspaceEdit {
	if s.editor.can.Workspace.WorkspaceEdit.DocumentChanges {
		return &protocol.WorkspaceEdit{DocumentChanges: edits}
	}
	changes := map[protocol.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		changes[edit.TextDocument.URI] = edit.Edits
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
