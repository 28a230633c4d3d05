package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

// BenchmarkDeadIgnores has one Application with as many entries that match nothing as it has objects. The time for each
// entry should not grow with their number.
func BenchmarkDeadIgnores(b *testing.B) {
	rule := slices.DeleteFunc(rules.All(), func(rule *lint.Rule) bool { return rule.ID != "ineffective-ignore" })
	for _, size := range []int{250, 1000, 4000} {
		var entries, objects strings.Builder
		for i := range size {
			kind := []string{"ConfigMap", "Widget"}[i%2]
			fmt.Fprintf(&entries, "    - kind: %s\n      name: retired-%d\n      jsonPointers: [/data/a]\n", kind, i)
			fmt.Fprintf(&objects, "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: current-%d}\n", i)
		}
		repository := fixture.Write(b, map[string]string{
			"web.yaml":   fixture.Application("web", "web") + "  ignoreDifferences:\n" + entries.String(),
			"web/a.yaml": objects.String(),
		})
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if found := len(repository.Lint(b, rule).Findings); found != size {
					b.Fatalf("%d findings, want %d", found, size)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*size), "µs/entry")
		})
	}
}
