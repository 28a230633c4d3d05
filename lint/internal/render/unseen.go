package render

import (
	"bytes"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// mayComeFromUnseen reports whether a problem could go away once all that the render looked for can be seen.
func (j *job) mayComeFromUnseen(problem output.Problem) bool {
	if slices.Contains([]cause.Kind{cause.UnreadableFile, cause.MergeConflict, cause.SourceAbsent}, problem.Cause.Kind) {
		return false
	}
	return slices.ContainsFunc(j.recorder.Unseen(), func(unseen *source.Unseen) bool {
		if len(problem.Missing) > 0 {
			return unseen.In.IsLocal() && problem.LacksWithin(unseen.Path)
		}
		return !unseen.WasOnlyListed || j.mayNeedContentOf(unseen.Path)
	})
}

// mayNeedContentOf tells a folder on which a chart depends from one that Helm only passes as it loads every file.
func (j *job) mayNeedContentOf(dir string) bool {
	if j.result.Tool == output.Directory {
		return false
	}
	valueFiles := strings.Join(manifest.Strings(j.Source, "helm", "valueFiles"), " ")
	if strings.ContainsAny(valueFiles, "*?[") {
		return true
	}
	segments := strings.Split(source.Relative(j.dir, dir), "/")
	if slices.Contains(segments, "charts") || slices.Contains(segments, "templates") {
		return true
	}
	for _, content := range j.recorder.Files() {
		if bytes.Contains(content, []byte(".Files")) {
			return true
		}
	}
	return false
}
