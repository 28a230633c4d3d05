package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

type checkOptions struct {
	narrowedTarget
	outputs
	fixing
	comparing
	failOn                  string
	baseline, writeBaseline string
	unreached, failOnGaps   bool
	rules                   []string
}

var thresholds = []string{"error", "warning", "note", "never"}

func newCheckCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Lint the repository that holds PATH, without the network",
		RunE:  options.run,
	}
	options.narrowedTarget.addFlags(command)
	options.outputs.addFlags(command)
	options.fixing.addFlags(command)
	options.comparing.addFlags(command, "report only what is new since the merge base with `REV`")
	flags := command.Flags()
	flags.StringArrayVar(&options.rules, "rule", nil, "only the findings of the rule with this `ID`; may be repeated")
	flags.StringVar(&options.baseline, "baseline", "", "leave out the findings that `FILE` lists (default: baseline in the configuration)")
	flags.StringVar(&options.writeBaseline, "write-baseline", "", "record every finding in `FILE`, for --baseline")
	flags.StringVar(&options.failOn, "fail-on", "error", "exit with 1 from this `SEVERITY` up: error, warning, note or never")
	flags.BoolVar(&options.failOnGaps, "fail-on-gaps", false, "also exit with 1 unless every Application was checked in full")
	flags.BoolVar(&options.unreached, "unreached", false, "also check the manifests that no Application renders")
	offer(command, "fail-on", thresholds)
	return command
}

// offer gives a flag's values to shell completion.
func offer(command *cobra.Command, flag string, values []string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
}

func (o *checkOptions) run(command *cobra.Command, args []string) error {
	if !slices.Contains(thresholds, o.failOn) {
		return fmt.Errorf("--fail-on must be error, warning, note or never, not %q", o.failOn)
	}
	if o.writeBaseline != "" && o.since+o.fix != "" {
		return errors.New("--write-baseline records every finding as it stands, so it takes neither --since nor --fix")
	}
	if err := o.fixing.validate(o.formats, args); err != nil {
		return err
	}
	if err := o.outputs.validate(); err != nil {
		return err
	}
	config, done, err := o.load(command, args)
	if err != nil {
		return err
	}
	config.Unreached = o.unreached
	config.Filter.Rules = splitLists(o.rules)
	o.applyTo(config)
	if command.Flags().Changed("baseline") {
		config.Baseline = o.baseline
	}
	rules, err := allRules(config)
	if err != nil {
		return err
	}
	result, err := o.lint(command, config, rules, done)
	if result != nil && !o.dryRun && command.Context().Err() == nil {
		err = errors.Join(err, o.write(command.OutOrStdout(), config, result))
	}
	if err != nil {
		return err
	}
	if o.failOnGaps && !result.IsComplete() {
		fmt.Fprintln(command.ErrOrStderr(), "synclint: --fail-on-gaps:", result.CoverageSummary())
		return errFindings
	}
	if o.failOn != "never" && result.Fails(lint.Severity(o.failOn)) {
		return errFindings
	}
	return nil
}

// lint checks, and fixes or records the findings if asked to. It calls done when the rendering is over.
func (o *checkOptions) lint(command *cobra.Command, config *lint.Config, rules []*lint.Rule, done func()) (*lint.Result, error) {
	defer done()
	if o.writeBaseline != "" {
		result, err := lint.WriteBaseline(command.Context(), config, rules, o.writeBaseline)
		if done(); err == nil {
			fmt.Fprintln(command.ErrOrStderr(), report.Printable(o.recorded(config, result)))
		}
		return result, err
	}
	if o.fix == "" {
		return lint.Run(command.Context(), config, rules)
	}
	fixes, err := lint.Fix(command.Context(), config, rules, lint.FixKind(o.fix))
	if done(); err != nil {
		return nil, err
	}
	return o.carryOut(command.OutOrStdout(), command.ErrOrStderr(), fixes, o.quiet)
}

// recorded says what --write-baseline did and, unless a baseline is in use, what is left to do.
func (o *checkOptions) recorded(config *lint.Config, result *lint.Result) string {
	line := fmt.Sprintf("synclint: recorded %s in %s", phrase.Count(result.Hidden.Baselined, "finding"), o.writeBaseline)
	if left := len(result.Findings); left > 0 {
		line += fmt.Sprintf(", but not %d of enforced rules", left)
	}
	if config.Baseline == "" {
		line += "; to leave them out, name the file with --baseline, or as baseline in .synclint.yaml"
	}
	return line
}
