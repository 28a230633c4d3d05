package fix

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/sift"
	"github.com/synclint/synclint/lint/internal/source"
)

// Remember returns what compute returned before for a key that sums up its input, or calls it.
type Remember func(key source.Digest, compute func() ([]byte, error)) ([]byte, error)

// Assess says of each finding whether the edits that its rule proposes can be made. Where they would change an object
// that has no such finding, it adds that to the remedy.
func Assess(result *sift.Result, remember Remember) State {
	state := State{Result: result, Kinds: make(map[string]Kind, len(result.Findings))}
	reach := sync.OnceValue(func() *reach { return newReach(result) })
	for i, finding := range result.Findings {
		kind := kindOf(result.Tree, finding, remember)
		if kind != None {
			if bystander := reach().bystander(finding); bystander != nil {
				kind = None
				result.Findings[i].Remedy = withCaution(finding.Remedy, bystander)
			}
		}
		state.Kinds[finding.Fingerprint] = kind
	}
	return state
}

func kindOf(tree *sift.Tree, finding sift.Finding, remember Remember) Kind {
	p := planOf(tree, finding)
	if p == nil || uncovers(tree, finding) {
		return None
	}
	for target, changes := range p {
		if !canEdit(tree, target, changes, remember) {
			return None
		}
	}
	if slices.ContainsFunc(finding.Occurrences, func(o *sift.Occurrence) bool { return o.Unsafe }) {
		return Unsafe
	}
	return Safe
}

// canEdit tries changes. The answer is remembered, as a try parses the document several times.
func canEdit(tree *sift.Tree, target document, changes []edit.Change, remember Remember) bool {
	file := tree.Spot(sift.Place{Path: target.path, Line: target.line}).File
	if file == nil || tree.Locator.IsVendored(target.path) || tree.Files.IsLeftOut(target.path) {
		return false
	}
	text := file.At(target.line).Text
	key := sha256.Sum256(slices.Concat(manifest.JSON([]any{"edit", target.isTemplate, changes}), text))
	answer, _ := remember(key, func() ([]byte, error) {
		edited, err := target.apply(text, changes)
		return manifest.JSON(err == nil && edited != string(text)), nil
	})
	return string(answer) == "true"
}
