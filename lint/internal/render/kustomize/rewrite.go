package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// componentMark starts the entries of build.nested that are components.
const componentMark = "+"

func (b *build) intercept(name string, data []byte) ([]byte, error) {
	if !output.IsKustomization(path.Base(name)) {
		if bytes.Contains(data, []byte("builtin")) && downloads(data) {
			return nil, unsupported(b.describe(name) + " has a built-in plugin download a file")
		}
		err := b.checkLimits(name, data)
		if b.marks != nil {
			data = b.marks.add(name, data)
		}
		return data, err
	}
	if err := b.checkLimits(name, data); err != nil {
		return nil, err
	}
	k := &kustomization{build: b, file: name, dir: path.Dir(name)}
	if err := k.Unmarshal(data); err != nil {
		return nil, b.invalid(name, data, err)
	}
	if k.CheckEmpty() != nil {
		return data, nil //nolint:nilerr // Kustomize has its own word for that.
	}
	if err := k.rewrite(); err != nil {
		return nil, err
	}
	return json.Marshal(k.Kustomization)
}

func unsupported(reason string) error {
	return new(output.NewGap(output.PluginGap, reason, output.Advice{Action: output.CommitDownload}))
}

// mayHaveAlias looks for a star at the start of a value.
func mayHaveAlias(data []byte) bool {
	for {
		before, after, found := bytes.Cut(data, []byte("*"))
		if !found || len(after) == 0 {
			return false
		}
		before = bytes.TrimRight(before, " \t\r\n")
		if len(before) > 0 && strings.IndexByte(":,[{-?", before[len(before)-1]) >= 0 && after[0] > ' ' {
			return true
		}
		data = after
	}
}

// checkLimits applies synclint's limits on documents and aliases, since Kustomize has none.
func (b *build) checkLimits(name string, data []byte) error {
	if syntax := manifest.CheckDocumentCount(data); syntax != nil {
		return new(output.Limit(b.describe(name) + ": " + syntax.Message))
	}
	if !bytes.Contains(data, []byte("&")) || !mayHaveAlias(data) {
		return nil
	}
	for _, document := range manifest.Split(data) {
		if _, syntax := document.Parse(); syntax != nil && syntax.Limit {
			return new(output.Limit(b.describe(name) + ": " + syntax.Message))
		}
	}
	return nil
}

// kustomization is a kustomization file that is being rewritten.
type kustomization struct {
	types.Kustomization
	build     *build
	file, dir string
	// given holds the values of the chart that is being inflated.
	given []helm.Given
}

func (k *kustomization) place(field string) output.Place {
	return output.Place{Path: k.build.local(k.file), Field: field, Line: 1}
}

// namespace returns the kustomization's namespace, or else the nearest one above it.
func (k *kustomization) namespace() string { return cmp.Or(k.Namespace, k.build.namespaces[k.dir]) }

func (k *kustomization) rewrite() (err error) {
	b := k.build
	b.resources[k.dir], b.nested[k.dir] = nil, nil
	b.customSchema = b.customSchema || len(k.OpenAPI) > 0
	if k.dir == b.top {
		if err := k.override(b.Overrides, b.Expand); err != nil {
			return err
		}
		if b.keepsOrigins = slices.Contains(k.BuildMetadata, types.OriginAnnotations); b.marks == nil {
			k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
		}
	}
	for _, list := range []struct {
		key     string
		entries *[]string
	}{
		{"resources", &k.Resources}, {"bases", &k.Bases}, {"components", &k.Components}, //nolint:staticcheck // Deprecated, but in use.
		{"generators", &k.Generators}, {"transformers", &k.Transformers}, {"validators", &k.Validators},
	} {
		if *list.entries, err = k.resolveAll(list.key, *list.entries); err != nil {
			return err
		}
	}
	k.resolveFiles()
	if err := k.inflateCharts(); err != nil {
		return err
	}
	if b.tolerance >= optionalPatches {
		k.loosen()
	}
	if b.marks != nil {
		b.marks.expect(k)
	}
	if k.CheckEmpty() != nil { // All that it listed is missing.
		k.MetaData = &types.ObjectMeta{}
	}
	return nil
}

func (k *kustomization) resolveAll(key string, entries []string) ([]string, error) {
	b := k.build
	isPlugin := key == "generators" || key == "transformers" || key == "validators"
	var kept []string
	for i, entry := range entries {
		if isPlugin && strings.ContainsAny(entry, "\n{") {
			runs, err := k.keepsPlugins(key, "an inline "+strings.TrimSuffix(key, "s"), []pluginFile{{k.file, []byte(entry)}})
			if err != nil {
				return nil, err
			}
			if runs {
				kept = append(kept, entry)
			}
			continue
		}
		entry, isAtHand := k.localize(entry, k.place(manifest.Index("/"+key, i)))
		if !isAtHand {
			continue
		}
		target, kind := b.stat(path.Join(k.dir, entry))
		if isPlugin {
			runs, err := k.keepsPlugins(key, entry, b.pluginFiles(target, 0))
			if err != nil {
				return nil, err
			}
			if !runs {
				continue
			}
		}
		if kind == source.Dir {
			b.namespaces[target] = k.namespace()
		}
		switch {
		case kind == source.Dir && key == "components":
			b.nested[k.dir] = append(b.nested[k.dir], componentMark+target)
		case kind == source.Dir:
			b.nested[k.dir] = append(b.nested[k.dir], target)
		case kind == source.File && isPlugin:
		case kind == source.File:
			b.resources[k.dir] = append(b.resources[k.dir], b.local(target))
		default:
			fault := cause.EntryMissing
			if kind == source.Outside {
				fault = cause.EntryOutside
			}
			problem := output.NewProblem(k.place(manifest.Index("/"+key, i)), fault.Of(b.describe(k.file), entry))
			return nil, b.lacking(problem, path.Join(k.dir, entry))
		}
		kept = append(kept, entry)
	}
	return kept, nil
}
