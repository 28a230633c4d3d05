package live_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func parse(t testing.TB, text string) manifest.Map {
	t.Helper()
	parsed, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return parsed
}

// application returns an Application for a folder. more is YAML to lay over it.
func application(t testing.TB, name, folder, more string) string {
	t.Helper()
	base := parse(t, fixture.Application(name, folder))
	base = manifest.Set(base, "/spec/destination/namespace", "shop")
	return manifest.Inline(manifest.Merge(base, parse(t, more))) + "\n"
}

// The ways to set an Application's mode.
const (
	clientSide = ""
	applyMode  = "spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}"
	diffMode   = applyMode + "\nmetadata: {annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}"
)

// synced returns a manifest as an Application's sync leaves it in the namespace shop. With owned, the fieldsV1 of Argo
// CD's, that sync was a server-side apply.
func synced(t testing.TB, app, text, owned string) manifest.Map {
	t.Helper()
	object := manifest.Object(parse(t, text))
	id := fmt.Sprintf("%s:%s/%s:shop/%s", app, object.GroupKind().Group, object.Kind(), object.Name())
	object = manifest.Merge(object, manifest.Map{"metadata": manifest.Map{
		"namespace":   "shop",
		"annotations": manifest.Map{argocd.TrackingAnnotation: id},
	}})
	entry := manifest.Map{"manager": argocd.FieldManager, "operation": "Apply", "fieldsV1": parse(t, cmp.Or(owned, "f:kind: {}"))}
	if owned == "" {
		entry["operation"] = "Update"
		field := manifest.Pointer("metadata", "annotations", argocd.LastAppliedAnnotation)
		object = manifest.Set(object, field, string(manifest.JSON(object)))
	}
	object = manifest.Set(object, "/metadata/uid", app+"-"+object.Name())
	return manifest.Set(object, "/metadata/managedFields", []any{entry})
}

// written returns an object after a manager has merged a patch into it, and has come to own some fieldsV1. The manager
// may be followed by a space and a subresource.
func written(t testing.TB, object manifest.Map, manager, patch, owned string) manifest.Map {
	t.Helper()
	object = manifest.MergePatch(object, parse(t, patch))
	if manager == "" {
		return object
	}
	name, subresource, _ := strings.Cut(manager, " ")
	entry := manifest.Map{"manager": name, "subresource": subresource, "operation": "Update", "fieldsV1": parse(t, owned)}
	entries := slices.Concat(manifest.List(object, "metadata", "managedFields"), []any{entry})
	return manifest.Set(object, "/metadata/managedFields", entries)
}

// compare holds files of objects against the Applications of some names, or all.
func compare(t testing.TB, repository *fixture.Repository, files [][]manifest.Map, apps ...string) *lint.LiveDiff {
	t.Helper()
	texts := map[string]string{}
	for i, objects := range files {
		texts[fmt.Sprintf("%d.json", i)] = string(manifest.JSON(objects))
	}
	return compareFile(t, repository.Config(t), fixture.Write(t, texts).Dir, apps...)
}

func compareFile(t testing.TB, config *lint.Config, name string, apps ...string) *lint.LiveDiff {
	t.Helper()
	export, err := lint.ReadExport(nil, name)
	if err != nil {
		t.Fatal(err)
	}
	rendered, err := export.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	selected := slices.DeleteFunc(slices.Clone(rendered.Applications()), func(a *lint.Application) bool {
		return len(apps) > 0 && !slices.Contains(apps, a.Name)
	})
	found, err := export.Compare(rendered, selected)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// outline returns a line for each difference and each skipped object.
func outline(found *lint.LiveDiff) string {
	var lines []string
	for _, d := range found.Differences {
		lines = append(lines, fmt.Sprintf("%s %s %s", d.Application, d.Resource, d.Fields))
	}
	for _, skipped := range found.Skipped {
		lines = append(lines, fmt.Sprintf("%s %s in %s", skipped.Kind, skipped.Resource, filepath.Base(skipped.File)))
	}
	return strings.Join(lines, "\n")
}

// checkPastes pastes each difference's lines where it says, and checks that they do what they promise. file holds the
// Application, and again compares anew.
func checkPastes(t *testing.T, repository *fixture.Repository, file string, again func() *lint.LiveDiff) {
	t.Helper()
	before := again().Differences
	original := repository.Files[file]
	for _, d := range before {
		isSame := func(other lint.LiveDifference) bool {
			return other.Resource == d.Resource && slices.Equal(other.Fields, d.Fields)
		}
		if _, lines, hasLines := strings.Cut(d.Remedy, "\n"); hasLines {
			repository.Put(t, file, manifest.Inline(pasted(parse(t, original), manifest.Map{"spec": parse(t, lines)})))
			if after := again().Differences; len(after) != len(before)-1 || slices.ContainsFunc(after, isSame) {
				t.Errorf("pasting\n%s\nleaves %+v", lines, after)
			}
			repository.Put(t, file, original)
		}
		if d.CatalogueEntry == "" {
			continue
		}
		repository.Put(t, ".synclint.yaml", "version: 1\n"+d.CatalogueEntry+"\n")
		after := again().Differences
		if i := slices.IndexFunc(after, isSame); i < 0 || after[i].Source == "" || after[i].CatalogueEntry != "" {
			t.Errorf("pasting\n%s\nleaves %+v", d.CatalogueEntry, after)
		}
		rendered, err := lint.Open(t.Context(), repository.Config(t))
		if err != nil || !slices.ContainsFunc(rendered.Drift(), func(drift lint.Drift) bool { return drift.Source != "" }) {
			t.Errorf("after pasting\n%s\nnothing is predicted: %v", d.CatalogueEntry, err)
		}
		repository.Delete(t, ".synclint.yaml")
	}
}

// pasted merges as a person would: a list that is there already gets longer.
func pasted(into, lines any) any {
	if items, isList := into.([]any); isList {
		more, _ := lines.([]any)
		return slices.Concat(items, more)
	}
	entries, isMap := into.(manifest.Map)
	if !isMap {
		return lines
	}
	more, _ := lines.(manifest.Map)
	merged := manifest.Clone(entries)
	for key, value := range more {
		merged[key] = pasted(entries[key], value)
	}
	return merged
}
