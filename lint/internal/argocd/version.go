// Package argocd models Argo CD's own objects and rules: Applications, projects, settings, hooks and versions.
package argocd

import (
	"fmt"
	"regexp"
	"strconv"
)

// Version is a minor release of Argo CD. Patch releases do not differ in what synclint models.
type Version struct{ Major, Minor int }

// The range of versions whose behaviour is known.
var (
	Oldest = Version{2, 10}
	Newest = Version{3, 5}
)

var versionPattern = regexp.MustCompile(`^v?(\d{1,3})\.(\d{1,3})(\.\d+([-+].*)?)?$`)

// ParseVersion reads X.Y or X.Y.Z.
func ParseVersion(text string) (Version, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not an Argo CD version; write it as 3.2 or 3.2.1", text)
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return Version{major, minor}, nil
}

// AtLeast reports whether v is major.minor or later.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

// Nearest returns the known version that is closest to v.
func (v Version) Nearest() Version {
	switch {
	case !v.AtLeast(Oldest.Major, Oldest.Minor):
		return Oldest
	case v.AtLeast(Newest.Major, Newest.Minor):
		return Newest
	}
	return v
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }
