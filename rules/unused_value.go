package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint"
)

var unusedValue = &lint.Rule{
	ID:       "unused-value",
	Summary:  "A Helm value that the chart cannot read.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("unused-value"),
	Run: func(pass *lint.Pass) error {
		for _, value := range pass.UnreadValues() {
			report := lint.Report{
				Object: value.Application.Manifest, Applications: []*lint.Application{value.Application}, At: value.At,
				Message: fmt.Sprintf("the value %s has no effect in {apps}: chart %s cannot read it", valuePath(value.Key), value.Chart),
				Label:   "never read", Remedy: adviseOnValue(value), Cause: valuePath(withoutIndexes(value.Key)),
				Headline: "a Helm value has no effect in {apps}",
			}
			// The near misses of one chart tend to share a slip, such as a wrong parent. The rest all want deleting.
			report.Topic = "left over"
			if value.Meant != nil {
				report.Topic = "near misses of " + value.Chart
			}
			pass.Report(report)
		}
		return nil
	},
}

func adviseOnValue(value lint.UnreadValue) string {
	key := value.Key[len(value.Key)-1]
	switch {
	case value.Meant == nil:
		return "delete it, or look up its name in this version of the chart"
	case strings.Contains(key, ".") && strings.Join(value.Key, ".") == strings.Join(value.Meant, "."):
		return fmt.Sprintf("did you mean %s, as nested keys? A dot within a key does not nest it", valuePath(value.Meant))
	case len(value.Meant) == 1 && len(value.Key) > 1:
		return fmt.Sprintf("did you mean %s, at the top level?", valuePath(value.Meant))
	}
	return fmt.Sprintf("did you mean %s?", valuePath(value.Meant))
}

// valuePath writes keys as in hosts[0].name, and quotes those that have a dot of their own.
func valuePath(keys []string) string {
	var path strings.Builder
	for _, key := range keys {
		switch {
		case isListIndex(key):
			path.WriteString("[" + key + "]")
		case strings.ContainsAny(key, ". ") || key == "":
			path.WriteString("." + strconv.Quote(key))
		default:
			path.WriteString("." + key)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func isListIndex(key string) bool { return key != "" && strings.Trim(key, "0123456789") == "" }

func withoutIndexes(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), isListIndex)
}
