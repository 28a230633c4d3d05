package derive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
)

// HealthRequest describes one release of Argo CD.
type HealthRequest struct {
	Version *semver.Version
	// ArgoCD is a checkout of the release, and Engine one of the gitops-engine that its go.mod asks for.
	ArgoCD, Engine string
}

// AddHealth writes which kinds a release has a health check for, replacing what is there for its minor version.
func AddHealth(directory string, request HealthRequest) error {
	release := store.HealthRelease{Version: semver.New(request.Version.Major(), request.Version.Minor(), 0, "", "")}
	var err error
	if release.Bundled, err = scriptedKinds(request.ArgoCD); err != nil {
		return err
	}
	if release.BuiltIn, err = builtInKinds(request.Engine); err != nil {
		return err
	}
	file := filepath.Join(directory, store.HealthFile)
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	releases, err := store.ReadHealth(string(text))
	if err != nil {
		return err
	}
	releases = slices.DeleteFunc(releases, func(other store.HealthRelease) bool { return other.Version.Equal(release.Version) })
	releases = append(releases, release)
	slices.SortFunc(releases, func(a, b store.HealthRelease) int { return a.Version.Compare(b.Version) })
	return os.WriteFile(file, []byte(store.HealthText(releases)), 0o644)
}

// scriptedKinds lists the folders of resource_customizations that have a health script.
func scriptedKinds(checkout string) ([]string, error) {
	root := filepath.Join(checkout, "resource_customizations")
	var kinds []string
	// The folder of a core kind has no group above it.
	for _, pattern := range []string{"*/health.lua", "*/*/health.lua"} {
		scripts, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil {
			return nil, err
		}
		for _, script := range scripts {
			// A folder's name cannot hold *, so Argo CD reads _ as one.
			kinds = append(kinds, strings.ReplaceAll(path.Dir(script), "_", "*"))
		}
	}
	if len(kinds) == 0 {
		return nil, fmt.Errorf("%s holds no health.lua", root)
	}
	return kinds, nil
}
