package kustomize

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

const (
	originAnnotation = "config.kubernetes.io/origin"
	// markKey is a top-level field, which Kustomize carries along untouched.
	markKey = "synclint-origin"
)

// marks traces resources to their files. Kustomize's own origin annotations make a build about half as slow again, so
// they are kept for what this cannot trace: the items of a list, a replaced object, the output of a plugin.
type marks struct {
	// due counts, by file, the reads that are for a list of resources.
	due map[string]int
	// files holds the file that each mark numbers.
	files      []string
	generators []generator
	// spoiled is set if a file is both a resource and something else, which must not see the mark.
	spoiled bool
}

type generator struct{ kind, name, file string }

// expect notes what a kustomization is about to bring in.
func (m *marks) expect(k *kustomization) {
	for _, entries := range [][]string{k.Resources, k.Bases} { //nolint:staticcheck // Deprecated, but in use.
		for _, entry := range entries {
			target, _ := k.build.stat(path.Join(k.dir, entry))
			m.due[target]++
		}
	}
	for _, made := range k.ConfigMapGenerator {
		m.generators = append(m.generators, generator{"ConfigMap", made.Name, k.file})
	}
	for _, made := range k.SecretGenerator {
		m.generators = append(m.generators, generator{"Secret", made.Name, k.file})
	}
}

// add puts a mark in each document of a file of resources.
func (m *marks) add(name string, data []byte) []byte {
	due, isResource := m.due[name]
	if !isResource || due == 0 {
		m.spoiled = m.spoiled || isResource
		return data
	}
	m.due[name]--
	marked, atStart := make([]byte, 0, len(data)+64), true
	for line := range bytes.Lines(data) {
		switch first := line[0]; {
		case bytes.HasPrefix(line, []byte("---")):
			atStart = isBlank(line[3:])
		case !atStart || isBlank(line):
		case first == '{':
			marked, line, atStart = fmt.Appendf(marked, "{%q: %d, ", markKey, len(m.files)), line[1:], false
		case first >= 'a' && first <= 'z':
			marked, atStart = fmt.Appendf(marked, "%s: %d\n", markKey, len(m.files)), false
		default:
			atStart = false
		}
		marked = append(marked, line...)
	}
	m.files = append(m.files, name)
	return marked
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

// take removes an object's mark and returns its file, or "".
func (m *marks) take(body manifest.Object) string {
	number, isMarked := body[markKey].(int)
	if delete(body, markKey); isMarked && number >= 0 && number < len(m.files) {
		return m.files[number]
	}
	// An overlay comes before its bases, and its generator wins.
	var best generator
	for _, g := range m.generators {
		if g.kind == body.Kind() && strings.Contains(body.Name(), g.name) && len(g.name) > len(best.name) {
			best = g
		}
	}
	return best.file
}

// takeAnnotation removes Kustomize's note of origin, unless the kustomization asks for it, and returns the file that it names, or "".
func (b *build) takeAnnotation(body manifest.Map) string {
	annotations := manifest.MapAt(body, "metadata", "annotations")
	annotation := manifest.String(annotations, originAnnotation)
	if !b.keepsOrigins && annotations != nil {
		if delete(annotations, originAnnotation); len(annotations) == 0 {
			delete(manifest.MapAt(body, "metadata"), "annotations")
		}
	}
	note, _ := manifest.ParseMap([]byte(annotation)) // A patch may have removed it.
	if name := manifest.String(note, "path") + manifest.String(note, "configuredIn"); name != "" {
		return path.Join(b.top, filepath.ToSlash(name))
	}
	return ""
}

func (b *build) origin(name string) output.Object {
	if made, ok := b.origins[name]; ok || name == "" {
		return made
	}
	if local := b.local(name); local != "" {
		return output.Object{Origin: output.Origin{Path: local}}
	}
	return output.Object{Origin: output.Origin{Entry: b.entryFor(name)}}
}
