package main

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

// target holds the flags that say which repository a command works on.
type target struct {
	configFile, argoCDVersion string
	untrusted, verbose        bool
}

func (t *target) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&t.configFile, "config", "", "read the configuration from `FILE` (default: the nearest .synclint.yaml)")
	flags.StringVar(&t.argoCDVersion, "argocd-version", "", "behave as Argo CD `X.Y` (default: what the repository shows, else the newest)")
	flags.BoolVar(&t.untrusted, "untrusted", false, "refuse a configuration that reads outside the repository")
	flags.BoolVar(&t.verbose, "verbose", false, "show where the time went")
	command.Args = cobra.MaximumNArgs(1)
}

// load returns the configuration, and a function that takes the progress line away.
func (t *target) load(command *cobra.Command, args []string) (*lint.Config, func(), error) {
	config, err := lint.LoadConfig(append(args, ".")[0], t.configFile)
	if err != nil {
		return nil, nil, err
	}
	config.ArgoCDVersion, config.Untrusted = t.argoCDVersion, t.untrusted
	if program, err := os.Executable(); err == nil {
		config.Worker = []string{program, workerArgument}
	}
	if t.verbose {
		var lock sync.Mutex
		config.Timing = func(stage string, took time.Duration) {
			lock.Lock()
			defer lock.Unlock()
			fmt.Fprintf(command.ErrOrStderr(), "%8.3fs %s\n", took.Seconds(), stage)
		}
		return config, func() {}, nil
	}
	line := newProgress(command.ErrOrStderr())
	config.Progress = line.show
	return config, line.clear, nil
}

// open renders the repository.
func (t *target) open(command *cobra.Command, args []string) (*lint.Repository, error) {
	config, done, err := t.load(command, args)
	if err != nil {
		return nil, err
	}
	defer done()
	return lint.Open(command.Context(), config)
}

// allRules returns the built-in rules and the repository's own.
func allRules(config *lint.Config) ([]*lint.Rule, error) {
	return rulesIn(config, lint.FilesIn(config.Root()))
}

// rulesIn is allRules for files that may not be saved.
func rulesIn(config *lint.Config, files lint.Files) ([]*lint.Rule, error) {
	inRego, err := rego.RulesIn(files, config.Policies())
	return slices.Concat(rules.All(), inRego), err
}
