package rules_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// observedChange is what a real Argo CD did with a second commit. Objects read Kind/namespace/name.
type observedChange struct {
	observation
	Deleted, Recreated, Orphaned []string
}

func loadChange(t *testing.T, name string) (conformanceCase, observedChange) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var observed observedChange
	prefixes := strings.NewReplacer("^after/", "changed:", "^deleted/", "deleted:", "^", "")
	archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool {
		return file.Name == "observed.json" && json.Unmarshal(file.Data, &observed) == nil
	})
	for i, file := range archive.Files {
		archive.Files[i].Name = prefixes.Replace("^" + file.Name)
	}
	c := conformanceCase{Repository: fixture.Parse(t, string(txtar.Format(archive)))}
	c.config = c.Config(t)
	c.config.ArgoCDVersion = observed.ArgoCD
	return c, observed
}

func TestConformanceOfChanges(t *testing.T) {
	all, unmet := builtIn(t), conformanceTable(t, "unmet.tsv")
	for _, archive := range archives(t, "conformance/changes/*") {
		t.Run(filepath.Base(caseName(archive)), func(t *testing.T) {
			t.Parallel()
			c, observed := loadChange(t, archive)
			impact, err := lint.PredictImpact(t.Context(), c.config)
			if err != nil {
				t.Fatal(err)
			}
			findings := run(t, c.config, all).Findings
			disagreements := slices.Concat(
				c.judgePlaces(findings, nil), observed.judgeSyncs(findings), observed.judgeFates(impact), observed.judgeLosses(findings))
			if isListed := unmet[caseName(archive)] != nil; isListed != (len(disagreements) > 0) {
				t.Errorf("listed in unmet.tsv: %t\n%s", isListed, strings.Join(disagreements, "\n"))
			}
		})
	}
}

// judgeSyncs leaves out data loss, and the Applications that only miss what was deleted.
func (o observedChange) judgeSyncs(findings []lint.Finding) []string {
	claims := slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return f.Effect == lint.DataLoss })
	rest := observation{Applications: map[string]observedApplication{}}
	for name, application := range o.Applications {
		hasOtherDrift := slices.ContainsFunc(application.OutOfSync, func(drift observedDrift) bool {
			return !slices.ContainsFunc(o.Deleted, func(object string) bool {
				return strings.HasPrefix(object, drift.Kind+"/") && strings.HasSuffix(object, "/"+drift.Name)
			})
		})
		if len(application.OutOfSync) == 0 || hasOtherDrift {
			rest.Applications[name] = application
		} else {
			claims = slices.DeleteFunc(claims, func(f lint.Finding) bool { return slices.Contains(f.Applications, name) })
		}
	}
	return rest.judge(claims)
}

func (o observedChange) judgeFates(impact *lint.Impact) (disagreements []string) {
	for fate, want := range map[lint.Fate][]string{lint.Deleted: o.Deleted, lint.Recreated: o.Recreated, lint.Orphaned: o.Orphaned} {
		var got []string
		for _, change := range impact.Changes {
			// An Application that no parent lists still lists itself.
			if change.Action == fate && (fate != lint.Orphaned || change.Resource.Kind != "Application") {
				got = append(got, strings.Replace(change.Resource.Kind+"/"+change.Resource.Namespace+"/"+change.Resource.Name, "//", "/", 1))
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			disagreements = append(disagreements, fmt.Sprintf("%s: got %v, want %v", fate, got, want))
		}
	}
	return disagreements
}

func (o observedChange) judgeLosses(findings []lint.Finding) []string {
	isLost := slices.ContainsFunc(slices.Concat(o.Deleted, o.Recreated), func(object string) bool {
		return strings.HasPrefix(object, "PersistentVolumeClaim/") || strings.HasPrefix(object, "Namespace/")
	})
	isReported := slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Effect == lint.DataLoss && f.Severity != lint.Note })
	if isLost != isReported {
		return []string{fmt.Sprintf("data was lost: %t; that was reported: %t", isLost, isReported)}
	}
	return nil
}
