package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

var (
	badEscape = regexp.MustCompile(`~([^01]|$)`)
	// slashInKey matches a label or annotation whose prefix is not escaped.
	slashInKey = regexp.MustCompile(`^(.*/metadata/(?:annotations|labels)/)([^/]+/.+)$`)
	// needless matches the pointers of what only the cluster writes.
	needless = regexp.MustCompile(
		`^/(status(/.*)?|metadata/(generation|resourceVersion|uid|managedFields|creationTimestamp))$`)
)

const stringDataIsGone = "stringData has become data by the time of the diff"

// checkPointers checks each of an entry's jsonPointers.
func (e *ignoreEntry) checkPointers() {
	for i, pointer := range e.Pointers {
		part := fmt.Sprintf("/jsonPointers/%d", i)
		if needless.MatchString(pointer) {
			e.noteNeedless(part, pointer)
			continue
		}
		why, corrected := e.pointerFault(pointer)
		if why == "" {
			e.checkSchema(part, pointer)
			continue
		}
		report := e.report(part, fmt.Sprintf("cannot match %s: %s", pointer, why), "correct or delete the pointer")
		switch {
		case slices.Contains(e.Pointers, corrected):
			report.Remedy = "delete it, as the entry has " + corrected + " too"
			e.offerEdit(&report, part, lint.Delete, nil)
		case strings.HasPrefix(corrected, "/"):
			report.Remedy = "write " + corrected
			e.offerEdit(&report, part, lint.Set, corrected)
		case corrected != "":
			report.Remedy = "use a jq path in its place:\njqPathExpressions:\n  - " + phrase.SingleQuoted(corrected)
		}
		if e.At.Object == nil || e.isTooWide(ignoredPath{part: part, pointer: corrected, filtered: corrected == ""}) {
			report.Edits = nil
		}
		e.pass.Report(report)
	}
}

// pointerFault says why a pointer cannot match, and gives the pointer or jq path that was meant, if that is plain.
func (e *ignoreEntry) pointerFault(pointer string) (why, corrected string) {
	keys := strings.Split(pointer, "/")
	meansEachItem := slices.Contains(keys, "*") || slices.Contains(keys, "-") ||
		strings.Contains(pointer, "[]") || strings.Contains(pointer, "[*]")
	switch {
	case e.Kind == "Secret" && within(pointer, "/stringData"):
		return stringDataIsGone, "/data" + strings.TrimPrefix(pointer, "/stringData")
	case strings.HasPrefix(pointer, "."):
		return "that is a jq path, not a JSON pointer", pointer
	case !strings.HasPrefix(pointer, "/"):
		return "a JSON pointer starts with a slash", "/" + pointer
	case slices.ContainsFunc(e.matches, func(object *lint.Object) bool { return has(object, pointer) }):
		return "", ""
	case meansEachItem:
		return "a JSON pointer has no wildcard", asJQ(pointer)
	case strings.Contains(pointer, "*"):
		return "a JSON pointer has no wildcard", ""
	case badEscape.MatchString(pointer):
		return "a slash in a key is written ~1", badEscape.ReplaceAllString(pointer, "~1$1")
	case slashInKey.MatchString(pointer):
		match := slashInKey.FindStringSubmatch(pointer)
		return "a slash in a key is written ~1", match[1] + strings.ReplaceAll(match[2], "/", "~1")
	}
	return "", ""
}

// checkSchema reports a path that none of the entry's objects has, or may have.
func (e *ignoreEntry) checkSchema(part, pointer string) {
	mayHave := func(object *lint.Object) bool {
		allowed, _ := object.Schema(pointer)
		return allowed || has(object, pointer)
	}
	hasUnseenKinds := !e.complete && strings.Contains(e.Kind, "*")
	if len(e.matches) == 0 || hasUnseenKinds || slices.ContainsFunc(e.matches, mayHave) {
		return
	}
	problem := fmt.Sprintf("cannot match %s: the schema of %s has no such field", dotted(pointer), e.matches[0].Kind)
	report := e.report(part, problem, "correct or delete it")
	// It may be left from another version of the operator.
	if e.isCustom() && !slices.ContainsFunc(e.matches, e.drifts) {
		report.Severity = lint.Note
	}
	e.pass.Report(report)
}

// noteNeedless reports an entry for a field that makes no diff, and points to what does.
func (e *ignoreEntry) noteNeedless(part, pointer string) {
	report := e.report(part, "is needless: "+dotted(pointer)+" makes no diff", "delete it")
	report.Headline = needlessEntry
	report.Severity = lint.Note
	for _, object := range e.matches {
		if has(object, pointer) && !object.Application.ArgoCD().AtLeast(3, 0) {
			return
		}
		for _, d := range e.drift[object] {
			if within(d.Field, "/status") {
				return
			}
			if !d.Ignored && len(report.Related) == 0 {
				report.Message += fmt.Sprintf("; what differs in %s is %s", object, few(keysOf(d.Fields)))
				report.Related = []lint.Place{{Object: object, Field: d.Field, Message: "the real cause"}}
			}
		}
	}
	e.pass.Report(report)
}
