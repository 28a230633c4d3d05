package helm

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// objects reads the CRDs and the rendered templates.
func (r *release) objects(top *chart.Chart, texts map[string]string) ([]output.Object, error) {
	var objects []output.Object
	for _, crd := range top.CRDObjects() {
		if r.SkipCRDs {
			break
		}
		found, err := r.readCRDs(crd)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	for _, name := range manifest.SortedKeys(texts) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		if syntax := manifest.CheckDocumentCount([]byte(texts[name])); syntax != nil {
			return nil, new(output.Limit("the output of " + name + ": " + syntax.Message))
		}
		for _, text := range splitOutput(texts[name], isHelm4(r.ArgoCD)) {
			found, err := output.Read(manifest.Document{Text: []byte(text), Line: 1}, r.templates[name].origin)
			if err != nil {
				return nil, &outputError{template: name, text: text, err: err}
			}
			objects = append(objects, slices.DeleteFunc(found, r.leavesOut)...)
		}
	}
	return objects, nil
}

// readCRDs reads a file of the crds folder. It is often the bulk of a chart, and the same in each render of a release.
func (r *release) readCRDs(crd chart.CRD) ([]output.Object, error) {
	if known, isKnown := r.crds[crd.File]; isKnown {
		return known, nil
	}
	var objects []output.Object
	origin := r.origins[crd.File]
	for _, document := range manifest.Split(crd.File.Data) {
		origin.Line = document.Line
		found, err := output.Read(document, origin)
		if syntax, ok := errors.AsType[*manifest.SyntaxError](err); ok && syntax.Limit {
			return nil, new(output.Limit(crd.Filename + ": " + syntax.Message))
		} else if err != nil {
			place := output.Place{Path: origin.Path, Line: manifest.LineOfError(err)}
			return nil, output.NewProblem(place, cause.UnreadableFile.Of(crd.Filename, err.Error()))
		}
		objects = append(objects, found...)
	}
	r.crds[crd.File] = objects
	return objects, nil
}

// splitOutput cuts as Helm does: at any line that starts with "---", whatever follows on it. Helm 4 keeps the space at
// the very end, which may belong to a block of text.
func splitOutput(text string, keepsEnd bool) []string {
	var documents []string
	parts := strings.Split("\n"+strings.TrimLeftFunc(text, unicode.IsSpace), "\n---")
	for i, part := range parts {
		document := strings.TrimSpace(part)
		if keepsEnd && i == len(parts)-1 {
			document = strings.TrimLeftFunc(part, unicode.IsSpace)
		}
		if document != "" {
			documents = append(documents, document+"\n")
		}
	}
	return documents
}

var knownHooks = strings.Fields(`pre-install post-install pre-delete post-delete pre-upgrade post-upgrade
	pre-rollback post-rollback test test-success`)

// leavesOut reports whether Helm omits a hook from its output.
func (r *release) leavesOut(object output.Object) bool {
	hooks, isHook := manifest.MapAt(object.Body, "metadata", "annotations")["helm.sh/hook"].(string)
	if !isHook {
		return false
	}
	for hook := range strings.SplitSeq(strings.ToLower(hooks), ",") {
		if hook = strings.TrimSpace(hook); !slices.Contains(knownHooks, hook) || r.SkipTests && strings.HasPrefix(hook, "test") {
			return true
		}
	}
	return r.SkipHooks
}
