// Package narrow says which Applications a run is about. It narrows only what is shown: all of them are still rendered,
// and every rule sees them.
package narrow

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/labels"
)

// Filter is what the user asks for. lint.Filter says what its fields mean.
type Filter struct {
	Applications []string
	Projects     []string
	Selector     string
	Paths        []string
	Rules        []string
}

// IsEmpty reports whether the filter lets everything through.
func (f Filter) IsEmpty() bool { return !f.picksApps() && len(f.Rules) == 0 }

func (f Filter) picksApps() bool {
	return len(f.Applications)+len(f.Projects)+len(f.Paths) > 0 || f.Selector != ""
}

// Validate refuses a malformed pattern, which would match nothing.
func (f Filter) Validate() error {
	for _, pattern := range slices.Concat(f.Applications, f.Projects) {
		if _, err := glob.Compile(pattern); err != nil {
			return fmt.Errorf("%q is not a valid glob", pattern)
		}
	}
	for _, pattern := range f.Paths {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("--path: %q is not a valid glob", pattern)
		}
		if strings.HasPrefix(path.Clean(pattern)+"/", "../") {
			return fmt.Errorf("--path: %s is outside the repository", pattern)
		}
	}
	if _, err := labels.Parse(f.Selector); err != nil {
		return fmt.Errorf("--selector: %q is not a label selector, such as team=web,tier!=test: %w", f.Selector, err)
	}
	return nil
}

// String returns the flags that give the filter.
func (f Filter) String() string {
	var words []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if quoted := strconv.Quote(value); strings.ContainsAny(quoted, ` \`) {
				value = quoted
			}
			words = append(words, flag, value)
		}
	}
	add("--app", f.Applications...)
	add("--project", f.Projects...)
	if f.Selector != "" {
		add("--selector", f.Selector)
	}
	add("--path", f.Paths...)
	add("--rule", f.Rules...)
	return strings.Join(words, " ")
}
