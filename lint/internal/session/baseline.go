package session

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/synclint/synclint/lint/internal/baseline"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/sift"
	"github.com/synclint/synclint/lint/internal/source"
)

// readBaseline returns nil if the run has none.
func (s *Snapshot) readBaseline() (*sift.Baseline, error) {
	file := s.options.Baseline
	if file == "" {
		return nil, nil
	}
	known := &sift.Baseline{Path: s.options.shownBaseline()}
	text, err := readText(s.checkout.spec, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("baseline %s does not exist; synclint check --write-baseline %[1]s makes it", known.Path)
	}
	if err == nil {
		known.Entries, err = baseline.Parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", known.Path, err)
	}
	return known, nil
}

// shownBaseline returns the baseline's path from the root, or its bare name if it is elsewhere.
func (o *Options) shownBaseline() string {
	name := filepath.Base(o.Baseline)
	dir, err := folderOf(filepath.Dir(o.Baseline))
	if within, isInside := source.PathIn(o.Root, filepath.Join(dir, name)); err == nil && isInside {
		return within
	}
	return name
}

func readText(spec source.Spec, file string) ([]byte, error) {
	data, err := spec.ReadFile(file)
	text, _ := manifest.DecodeText(data)
	return text, err
}

// EntriesToReplace reads a baseline that is about to be written, and objects if that would destroy something else.
// isNarrowed says that the run cannot make all of its entries again.
func EntriesToReplace(file string, isNarrowed bool) (map[baseline.Entry]baseline.Listing, error) {
	text, _ := readText(source.Spec{}, file) // Writing reports what is wrong with the path.
	entries, err := baseline.Parse(text)
	if errors.Is(err, baseline.ErrNewer) {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	if !baseline.Resembles(text) {
		return nil, fmt.Errorf("baseline %s: the file holds something else, so it was left alone; "+
			"delete it, or choose another name", file)
	}
	if err != nil && isNarrowed && len(bytes.TrimSpace(text)) > 0 {
		return nil, fmt.Errorf("baseline %s: %w, and a narrowed run would lose the entries of others; "+
			"write it without a filter", file, err)
	}
	return entries, nil
}
