package discover

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/suggest"
)

const argoGroup = "argoproj.io"

var appKinds = []string{manifest.Application.Kind, manifest.ApplicationSet.Kind}

// misspelling returns the problem of a document that is an Application or ApplicationSet in all but the spelling of
// its kind or group, or nil. Other products have kinds named Application, so its spec must be Argo CD's too.
func misspelling(body manifest.Object) *output.Problem {
	kind, spec := body.GroupKind(), manifest.MapAt(body, "spec")
	hasSource := spec["source"] != nil || spec["sources"] != nil
	hasArgoSpec := spec["destination"] != nil && hasSource || spec["generators"] != nil && spec["template"] != nil
	meantKind := suggest.Closest(kind.Kind, appKinds)
	isNearGroup := suggest.Closest(kind.Group, []string{argoGroup}) != ""
	switch {
	case !hasArgoSpec || meantKind == "" || !isNearGroup:
		return nil
	case kind.Kind != meantKind:
		return output.ProblemAt("/kind", cause.KindMisspelt, kind.Kind, meantKind)
	case kind.Group != argoGroup:
		return output.ProblemAt("/apiVersion", cause.GroupMisspelt, kind.Group, argoGroup)
	}
	return nil
}

var topKind = regexp.MustCompile(`(?m)^kind: *["']?(\w+)`)

// mayBeMisspelt is a quick test of a file that does not seem to hold an Application, for whether to parse it.
func mayBeMisspelt(text []byte) bool {
	if !bytes.Contains(text, []byte("repoURL")) {
		return false
	}
	return slices.ContainsFunc(topKind.FindAllSubmatch(text, -1), func(match [][]byte) bool {
		return suggest.Closest(string(match[1]), appKinds) != ""
	})
}
