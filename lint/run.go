package lint

import (
	"context"

	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/fix"
	"github.com/synclint/synclint/lint/internal/limit"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/session"
)

// Run lints a repository. It writes only to the cache, and uses no network. An error means that there is no verdict.
// If only some rules failed, it also returns what the others found.
func Run(ctx context.Context, config *Config, rules []*Rule) (*Result, error) {
	return once(config, func(s *Session) (*Result, error) {
		state, err := s.runLast(ctx, rules)
		return newResult(state, rules), err
	})
}

// runLast lints when nothing more will be rendered, so that the workers need not hold memory while the rules run.
func (s *Session) runLast(ctx context.Context, rules []*Rule) (fix.State, error) {
	prepared, err := s.session.Prepare(ctx, ruleSet(rules))
	if err != nil {
		return fix.State{}, err
	}
	s.session.StopWorkers()
	return prepared.Run()
}

// Open finds and renders a repository's Applications, without running any rule.
func Open(ctx context.Context, config *Config) (*Repository, error) {
	return once(config, func(s *Session) (*Repository, error) { return s.Open(ctx) })
}

// WriteBaseline lints a repository as Run does, but without Config.Baseline and Config.Since, and records the findings
// in a file. The Result counts them as hidden, and keeps those of enforced rules, which are not recorded. Old entries
// stay if their Application could not be checked in full, or if Config.Filter leaves them out.
func WriteBaseline(ctx context.Context, config *Config, rules []*Rule, file string) (*Result, error) {
	everything := *config
	everything.Baseline, everything.Since = "", ""
	return once(&everything, func(s *Session) (*Result, error) {
		old, err := session.EntriesToReplace(file, !narrow.Filter(config.Filter).IsEmpty())
		if err != nil {
			return nil, err
		}
		state, err := s.runLast(ctx, rules)
		if err != nil {
			return nil, err
		}
		text := state.Record(old)
		return newResult(state, rules), WriteFile(file, text)
	})
}

// ServeRenders makes this process a worker for Config.Worker. It returns when standard input closes.
func ServeRenders() error { return engine.Serve() }

// TuneMemory sets this process's garbage collector for one run: speed while the heap is small, and thrift after.
func TuneMemory() { limit.RelaxCollector(160<<20, 3<<30) }
