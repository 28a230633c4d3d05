package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
)

type checkOptions struct {
	target
	outputs
	failOn    string
	unreached bool
}

var thresholds = []string{"error", "warning", "note", "never"}

func newCheckCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Lint the repository that holds PATH, without the network",
		RunE:  options.run,
	}
	options.target.addFlags(command)
	options.outputs.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&options.failOn, "fail-on", "error", "exit with 1 from this `SEVERITY` up: error, warning, note or never")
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
	if err := o.outputs.validate(); err != nil {
		return err
	}
	config, done, err := o.load(command, args)
	if err != nil {
		return err
	}
	config.Unreached = o.unreached
	rules, err := allRules(config)
	if err != nil {
		return err
	}
	result, err := lint.Run(command.Context(), config, rules)
	if done(); err != nil {
		return err
	}
	if err := o.write(command.OutOrStdout(), config, result); err != nil {
		return err
	}
	if o.failOn != "never" && result.Fails(lint.Severity(o.failOn)) {
		return errFindings
	}
	return nil
}
