package fetch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/source"
)

// isPinned reports whether a Remote can never stand for anything but what is stored.
func isPinned(remote source.Remote, stored source.Fetched) bool {
	switch {
	case remote.Kind == source.GitRemote:
		return len(remote.Version) == fullHashLength && isHash(remote.Version)
	case remote.Kind == source.FileRemote:
		return false
	case strings.Contains(remote.Version, "sha256:"):
		return true
	}
	// To Helm, "1.2" is a range unless the repository has a version of just that name.
	return stored.Format == source.ChartArchive &&
		(isFullVersion(remote.Version) || isVersion(remote.Version) && remote.Version == stored.Resolved)
}

const fullHashLength = 40

// isHash reports whether text may be a commit's name, whole or cut to the seven or more digits that Argo CD accepts.
func isHash(text string) bool {
	matched, _ := regexp.MatchString(`^[0-9a-fA-F]{7,40}$`, text) // The pattern is valid.
	return matched
}

func isVersion(text string) bool {
	_, err := semver.NewVersion(text)
	return err == nil
}

func isFullVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

// isRange reports whether text asks for the highest of several versions.
func isRange(text string) bool {
	_, err := semver.NewConstraint(cmp.Or(text, "*"))
	return err == nil && !isVersion(text)
}

// highest returns the highest of the names that satisfies a constraint. The empty constraint allows any release.
func highest(names []string, constraint string) (string, error) {
	allowed, err := semver.NewConstraint(cmp.Or(constraint, "*"))
	if err != nil {
		return "", absent("%q is neither a version nor a range", constraint)
	}
	var versions []*semver.Version
	for _, name := range names {
		if version, err := semver.NewVersion(name); err == nil {
			versions = append(versions, version)
		}
	}
	slices.SortStableFunc(versions, func(a, b *semver.Version) int { return b.Compare(a) })
	if i := slices.IndexFunc(versions, allowed.Check); i >= 0 {
		return versions[i].Original(), nil
	}
	if len(versions) == 0 {
		return "", absent("no version matches %q: there are none", cmp.Or(constraint, "*"))
	}
	return "", absent("no version matches %q; the newest is %s", cmp.Or(constraint, "*"), versions[0].Original())
}
