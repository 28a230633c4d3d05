package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// index is as much of a repository's index.yaml as it takes to find an archive.
type index struct {
	APIVersion string                  `json:"apiVersion" yaml:"apiVersion"`
	Entries    map[string][]indexEntry `json:"entries" yaml:"entries"`
}

type indexEntry struct {
	Version string   `json:"version" yaml:"version"`
	URLs    []string `json:"urls" yaml:"urls"`
	Digest  string   `json:"digest" yaml:"digest"`
}

// parseIndex reads YAML or JSON. An entry of the wrong shape costs only that entry.
func parseIndex(data []byte) (index, error) {
	var parsed index
	if json.Valid(data) {
		_ = json.Unmarshal(data, &parsed) // Only errors of type remain, and decoding goes on past them.
	} else if err := yaml.Unmarshal(data, &parsed); err != nil {
		if _, partial := errors.AsType[*yaml.TypeError](err); !partial {
			return index{}, err
		}
	}
	if parsed.APIVersion == "" {
		return index{}, errors.New("it has no apiVersion")
	}
	return parsed, nil
}

// find chooses as Helm does: the version of just that name, or else the highest that satisfies it as a constraint.
func (i index) find(chart, version string) (indexEntry, error) {
	var entries []indexEntry
	var versions []string
	for _, entry := range i.Entries[chart] {
		if len(entry.URLs) > 0 && isVersion(entry.Version) {
			entries, versions = append(entries, entry), append(versions, entry.Version)
		}
	}
	if len(i.Entries) == 0 { // Some servers show this to those who may not see their charts.
		return indexEntry{}, fmt.Errorf("the repository's index is empty, and so has no chart named %q", chart)
	}
	if len(entries) == 0 {
		return indexEntry{}, absent("the repository's index has no chart named %q", chart)
	}
	if !slices.Contains(versions, version) {
		var err error
		if version, err = highest(versions, version); err != nil {
			return indexEntry{}, err
		}
	}
	return entries[slices.Index(versions, version)], nil
}
