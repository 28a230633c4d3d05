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
	path  string
	lines map[identity]int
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
	var err error
	if known.lines, err = parseBaseline(c.Baseline); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("baseline %s does not exist; synclint check --write-baseline makes it", known.path)
	} else if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", known.path, plain(err))
	}
	return known, nil
}

func parseBaseline(name string) (map[identity]int, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > source.MaxFileSize:
		return nil, source.ErrTooLarge
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	text, _ := manifest.DecodeText(data)
	return baseline.Parse(text)
}

func (k *knownFindings) has(o *occurrence) bool { return k != nil && k.lines[o.identity()] > 0 }

// stale reports the entries that match nothing, although the run looked where they point.
func (k *knownFindings) stale(s *staleness, found []*occurrence) []*occurrence {
	if k == nil || s.rule == nil {
		return nil
	}
	present, seen := worstSeverities(found), map[string]bool{}
	var reports []Report
	for entry, line := range k.lines {
		if present[entry] != "" || s.exists(entry.Rule) && !s.ran(entry.Rule) && entry.Rule != staleRule {
			continue
		}
		if _, known := seen[entry.Application]; !known {
			seen[entry.Application] = s.sawAllOf(entry.Application)
		}
		if seen[entry.Application] {
			about := strings.TrimSuffix(entry.Resource+entry.Path+" in "+entry.Application, " in ")
			reports = append(reports, Report{
				At: Place{Path: k.path, Line: line}, Cause: string(manifest.JSON(entry)),
				Message: fmt.Sprintf("the baseline lists a finding that is gone: %s for %s", entry.Rule, about),
				Remedy:  "delete the entry, or write the baseline again with synclint check --write-baseline",
			})
		}
	}
	return s.occurrences(reports)
}

// WriteBaseline lints a repository as Run does, but without Config.Baseline and Config.Since, and records the findings
// in a file. The Result counts them as hidden. Old entries stay if a gap keeps their Application from being checked.
func WriteBaseline(ctx context.Context, config *Config, rules []*Rule, file string) (*Result, error) {
	everything := *config
	everything.Baseline, everything.Since = "", ""
	spec, err := everything.spec()
	if err != nil {
		return nil, err
	}
	old, err := parseBaseline(file)
	if errors.Is(err, baseline.ErrNewer) {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	cache := engine.OpenCache(config.CacheDir, config.root)
	defer save(config, cache)
	result, r, err := lintTree(ctx, &everything, spec, cache, rules)
	if err != nil {
		return nil, err
	}
	var entries []identity
	for _, finding := range result.Findings {
		for _, o := range finding.occurrences {
			entries = append(entries, o.identity())
		}
	}
	unseen := map[string]bool{}
	for _, application := range slices.Concat(r.applications, r.sets) {
		unseen[application.Name] = unseen[application.Name] || len(application.app.Gaps) > 0
	}
	for entry := range old {
		if unseen[entry.Application] {
			entries = append(entries, entry)
		}
	}
	result.Hidden.Baselined, result.Findings = len(result.Findings), []Finding{}
	return result, WriteFile(file, baseline.Format(entries))
}
