package session

import (
	"fmt"
	"path"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Data is that of the working tree, also for a base revision, which is linted under today's configuration.
func (s *Snapshot) Data() (manifest.Map, error) { return s.options.Data(s.checkout.spec.Overlay) }

// Data merges the top-level keys of the configuration's data files. It returns nil if there are none.
func (s Setup) Data(overlay source.Overlay) (manifest.Map, error) {
	if len(s.Settings.Data) == 0 {
		return nil, nil
	}
	files := source.Spec{Root: s.Root, Overlay: overlay}.Unfiltered()
	merged := manifest.Map{}
	givenBy := map[string]string{}
	for _, name := range s.Settings.Data {
		entries, err := readData(files, name)
		if err != nil {
			return nil, fmt.Errorf("data: %w", err)
		}
		for _, key := range manifest.SortedKeys(entries) {
			if other := givenBy[key]; other != "" {
				return nil, fmt.Errorf("data: %s and %s both have the key %q", other, name, key)
			}
			givenBy[key] = name
			merged[key] = entries[key]
		}
	}
	return merged, nil
}

func readData(files *source.Tree, name string) (manifest.Map, error) {
	content, err := files.Read(path.Clean(name))
	if err != nil {
		return nil, err
	}
	text, _ := manifest.DecodeText(content)
	var entries manifest.Map
	for _, document := range manifest.Split(text) {
		value, fault := document.Parse()
		if fault != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, fault.Line, fault)
		}
		if value == nil {
			continue
		}
		found, isMap := value.(manifest.Map)
		if !isMap || entries != nil {
			return nil, fmt.Errorf("%s: the file must be one map, whose keys go under data", name)
		}
		entries = found
	}
	return entries, nil
}
