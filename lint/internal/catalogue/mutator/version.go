package mutator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// InRange reports whether a version lies in a range. An empty range holds every version.
func InRange(versions string, version *semver.Version) bool {
	if versions == "" {
		return true
	}
	allowed, err := semver.NewConstraint(versions)
	release, _ := version.SetPrerelease("") // Clearing it cannot fail.
	return err == nil && allowed.Check(&release)
}

func checkRange(versions string) error {
	if _, err := semver.NewConstraint(versions); versions != "" && err != nil {
		return fmt.Errorf("versions: %q is not a semver range", versions)
	}
	return nil
}

var versionNumbers = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// newest returns the highest version that a chart's version or range allows, which is what Helm would pick. It is nil
// if that cannot be told without the list of releases.
func newest(version string) *semver.Version {
	if exact, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err == nil {
		return exact
	}
	allowed, err := semver.NewConstraint(cmp.Or(version, "*"))
	if err != nil {
		return nil
	}
	const last = 99999
	candidates := []*semver.Version{semver.New(last, last, last, "", "")}
	if named, err := semver.NewVersion(versionNumbers.FindString(version)); err == nil {
		candidates = append(candidates, semver.New(named.Major(), last, last, "", ""), semver.New(named.Major(), named.Minor(), last, "", ""))
	}
	if i := slices.IndexFunc(candidates, allowed.Check); i >= 0 {
		return candidates[i]
	}
	return nil
}
