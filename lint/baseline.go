package lint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/baseline"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// knownFindings is a baseline file. A nil one is empty.
type knownFindings struct {
	// path leads from the top of the repository, or is the name of a file elsewhere.
	path    string
	entries map[identity]baseline.Listing
}

func (c *Config) readBaseline() (*knownFindings, error) {
	if c.Baseline == "" {
		return nil, nil
	}
	known := &knownFindings{path: filepath.Base(c.Baseline)}
	if dir, err := folderOf(filepath.Dir(c.Baseline)); err == nil && isWithin(c.root, dir) {
		relative, _ := filepath.Rel(c.root, filepath.Join(dir, known.path)) // It is within the root.
		known.path = filepath.ToSlash(relative)
	}
	text, err := readText(c.Baseline)
	if err == nil {
		known.entries, err = baseline.Parse(text)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("baseline %s does not exist; synclint check --write-baseline %[1]s makes it", known.path)
	} else if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", known.path, plain(err))
	}
	return known, nil
}

func readText(name string) ([]byte, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > source.MaxFileSize:
		return nil, source.ErrTooLarge
	}
	data, err := os.ReadFile(name)
	text, _ := manifest.DecodeText(data)
	return text, err
}

// split sets aside the occurrences that are listed. Where there are more than an entry counts, nothing tells which of
// them is new, so all are shown.
func (k *knownFindings) split(occurrences []*occurrence) (shown, listed []*occurrence) {
	if k == nil {
		return occurrences, nil
	}
	counts := tally(occurrences)
	return split(occurrences, func(o *occurrence) bool { return counts[o.identity()] <= k.entries[o.identity()].Count })
}

// stale reports the entries that match less than they count, although the run looked where they point.
func (k *knownFindings) stale(s *staleness, found []*occurrence) []*occurrence {
	if k == nil || s.rule == nil {
		return nil
	}
	present, seen := tally(found), map[string]bool{}
	var reports []Report
	for entry, listing := range k.entries {
		if present[entry] >= listing.Count || s.exists(entry.Rule) && !s.ran(entry.Rule) && entry.Rule != staleRule {
			continue
		}
		if _, known := seen[entry.Application]; !known {
			seen[entry.Application] = s.sawAllOf(entry.Application)
		}
		if !seen[entry.Application] {
			continue
		}
		about := entry.Rule + " for " + strings.TrimSuffix(entry.Resource+entry.Path+" in "+entry.Application, " in ")
		message, cure := "the baseline lists a finding that is gone: "+about, "delete the entry"
		if left := present[entry]; left > 0 {
			message, cure = fmt.Sprintf("the baseline counts %d of %s, and there are fewer now", listing.Count, about), fmt.Sprintf("lower the count to %d", left)
		}
		reports = append(reports, Report{
			At: Place{Path: k.path, Line: listing.Line}, Cause: string(manifest.JSON(entry)), Message: message,
			Remedy: cure + ", or run synclint check --write-baseline " + k.path,
		})
	}
	return s.occurrences(reports)
}

// WriteBaseline lints a repository as Run does, but without Config.Baseline and Config.Since, and records the findings
// in a file. The Result counts them as hidden. Old entries stay if their Application could not be checked in full.
func WriteBaseline(ctx context.Context, config *Config, rules []*Rule, file string) (*Result, error) {
	everything := *config
	everything.Baseline, everything.Since = "", ""
	spec, err := everything.spec()
	if err != nil {
		return nil, err
	}
	old, err := entriesToReplace(file)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	cache := engine.OpenCache(config.CacheDir, config.root)
	defer save(config, cache)
	result, r, err := lintTree(ctx, &everything, spec, cache, rules)
	if err != nil {
		return nil, err
	}
	var found []*occurrence
	for _, finding := range result.Findings {
		found = append(found, finding.occurrences...)
	}
	counts, unseen := tally(found), map[string]bool{}
	for _, application := range slices.Concat(r.applications, r.sets) {
		unseen[application.Name] = unseen[application.Name] || application.Coverage() != FullCoverage
	}
	for entry, listing := range old {
		if unseen[entry.Application] {
			counts[entry] = max(counts[entry], listing.Count)
		}
	}
	result.Hidden.Baselined, result.Findings = len(result.Findings), []Finding{}
	return result, WriteFile(file, baseline.Format(counts))
}

// entriesToReplace reads the file that is about to be written, and objects if that would destroy something else.
func entriesToReplace(file string) (map[identity]baseline.Listing, error) {
	text, _ := readText(file) // Writing reports what is wrong with the path.
	entries, err := baseline.Parse(text)
	if errors.Is(err, baseline.ErrNewer) {
		return nil, err
	}
	if !baseline.Resembles(text) {
		return nil, errors.New("the file holds something else, so it was left alone; delete it, or choose another name")
	}
	return entries, nil
}
