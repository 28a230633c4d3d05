// Package derive turns the CRD files of one release of a product into the catalogue's schema facts, and a checkout of
// Argo CD into its list of health checks. It never fetches.
package derive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// Request describes one release.
type Request struct {
	// Product decides which of the CRDs are taken: releases often bundle those of other projects.
	Product catalogue.Product
	Version *semver.Version
	// Paths are the files and directories that hold all of the release's CRDs.
	Paths []string
	// Experimental holds CRDs that a cluster may have instead. They add kinds and fields, but change no default.
	Experimental []string
	// Approximate says that the files come from near the release, not from its tag.
	Approximate bool
	// RecentFrom, if set, is the oldest version that counts as recent from now on.
	RecentFrom *semver.Version
}

// Add writes a release into the catalogue's data directory, replacing what it has for that version.
func Add(directory string, request Request) error {
	release, scopes, err := readRelease(request)
	if err != nil {
		return err
	}
	kindsPath := filepath.Join(directory, store.KindsFile)
	kinds, err := loadKinds(kindsPath)
	if err != nil {
		return err
	}
	historyPath := filepath.Join(directory, store.HistoryFile(request.Product.Name))
	history, err := loadReleases(historyPath)
	if err != nil {
		return fmt.Errorf("%s: %w", historyPath, err)
	}
	validationPath := filepath.Join(directory, store.ValidationFile(request.Product.Name))
	validation, err := loadReleases(validationPath)
	if err != nil {
		return fmt.Errorf("%s: %w", validationPath, err)
	}
	history = insert(history, shapesOf(release), request.RecentFrom)
	validation = insert(validation, release, request.RecentFrom)
	isNewest := history[len(history)-1].Version.Equal(release.Version)
	for gk, namespaced := range scopes {
		known, ok := kinds[gk]
		if ok && known.Product != request.Product.Name {
			return fmt.Errorf("%s already belongs to %s", gk, known.Product)
		}
		if !ok || isNewest {
			kinds[gk] = store.Kind{Product: request.Product.Name, Namespaced: namespaced}
		}
	}
	return errors.Join(
		os.WriteFile(historyPath, []byte(store.HistoryText(history)), 0o644),
		os.WriteFile(validationPath, []byte(store.HistoryText(validation)), 0o644),
		os.WriteFile(kindsPath, []byte(kinds.Text()), 0o644),
	)
}

func shapesOf(release store.Release) store.Release {
	shapes := map[store.API]*schema.Schema{}
	for api, root := range release.Schemas {
		shapes[api] = withoutConstraints(root)
	}
	release.Schemas = shapes
	return release
}

// readRelease also returns, for each kind, whether it is namespaced.
func readRelease(request Request) (store.Release, map[manifest.GroupKind]bool, error) {
	release := store.Release{Version: request.Version, Approximate: request.Approximate, Schemas: map[store.API]*schema.Schema{}}
	scopes := map[manifest.GroupKind]bool{}
	definitions, err := readDefinitions(slices.Concat(request.Paths, request.Experimental))
	if err != nil {
		return release, nil, err
	}
	for _, definition := range definitions {
		gk := manifest.GroupKind{Group: definition.Group, Kind: definition.Kind}
		if !request.Product.Serves(gk) {
			continue
		}
		scopes[gk] = definition.Namespaced
		if scopeOnly(gk) {
			continue
		}
		for version, root := range definition.Versions {
			api := store.API{GroupKind: gk, Version: version}
			release.Schemas[api] = widen(release.Schemas[api], withOpenStatus(root()))
		}
	}
	if len(release.Schemas) == 0 {
		return release, nil, fmt.Errorf("the files hold no CRD of a kind that %s serves", request.Product.Name)
	}
	return release, scopes, nil
}

func insert(releases []store.Release, release store.Release, recentFrom *semver.Version) []store.Release {
	at, found := slices.BinarySearchFunc(releases, release, func(a, b store.Release) int { return a.Version.Compare(b.Version) })
	if found {
		release.Recent = releases[at].Recent
		releases[at] = release
	} else {
		release.Recent = at == len(releases)
		releases = slices.Insert(releases, at, release)
	}
	if recentFrom != nil {
		for i := range releases {
			releases[i].Recent = !releases[i].Version.LessThan(recentFrom)
		}
	}
	return releases
}

func loadKinds(path string) (store.Kinds, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return store.ReadKinds(string(text))
}

func loadReleases(path string) ([]store.Release, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	history, err := store.ReadHistory(string(text))
	if err != nil {
		return nil, err
	}
	return history.Releases()
}
