package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// HealthFile names the list of Argo CD's health checks. It holds, in this order:
//
//	versions 2.14 3.0 3.1               the catalogued minor versions of Argo CD, oldest first
//	built-in apps/Deployment 2.14 3.1   from one version to another, the kind has a check in Go
//	bundled *.upbound.io/* 3.1 3.1      or a script, which may be for a pattern of kinds
const HealthFile = "health.txt"

// HealthRelease is the health checks of one minor version of Argo CD. Kinds read group/Kind, and are sorted.
type HealthRelease struct {
	Version          *semver.Version
	BuiltIn, Bundled []string
}

// ReadHealth parses the list. The releases are oldest first.
func ReadHealth(text string) ([]HealthRelease, error) {
	var releases []HealthRelease
	indices := map[string]int{}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) > 1 && words[0] == "versions" {
			for _, word := range words[1:] {
				version, err := semver.NewVersion(word)
				if err != nil {
					return nil, fmt.Errorf("%s: %q: %w", HealthFile, word, err)
				}
				indices[word] = len(releases)
				releases = append(releases, HealthRelease{Version: version})
			}
		} else if !readHealthSpan(words, releases, indices) {
			return nil, fmt.Errorf("%s: cannot read %q", HealthFile, line)
		}
	}
	return releases, nil
}

func readHealthSpan(words []string, releases []HealthRelease, indices map[string]int) (ok bool) {
	if len(words) != 4 {
		return false
	}
	from, knownFrom := indices[words[2]]
	to, knownTo := indices[words[3]]
	if !knownFrom || !knownTo {
		return false
	}
	for i := from; i <= to; i++ {
		switch words[0] {
		case "built-in":
			releases[i].BuiltIn = append(releases[i].BuiltIn, words[1])
		case "bundled":
			releases[i].Bundled = append(releases[i].Bundled, words[1])
		default:
			return false
		}
	}
	return from <= to
}

// HealthText writes the list from one or more releases, oldest first.
func HealthText(releases []HealthRelease) string {
	versions := make([]string, len(releases))
	spans := map[string][]Span{}
	for i, release := range releases {
		versions[i] = fmt.Sprintf("%d.%d", release.Version.Major(), release.Version.Minor())
		for origin, kinds := range map[string][]string{"built-in": release.BuiltIn, "bundled": release.Bundled} {
			for _, kind := range slices.Compact(slices.Sorted(slices.Values(kinds))) {
				check := origin + " " + kind
				spans[check] = extend(spans[check], i, 0)
			}
		}
	}
	var text strings.Builder
	fmt.Fprintln(&text, "versions", strings.Join(versions, " "))
	for _, check := range manifest.SortedKeys(spans) {
		for _, span := range spans[check] {
			fmt.Fprintln(&text, check, versions[span.From], versions[span.To])
		}
	}
	return text.String()
}
