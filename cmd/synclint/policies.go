package main

import (
	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

func newPoliciesCommand() *cobra.Command {
	var (
		repository    target
		format        string
		listsFailures bool
	)
	command := &cobra.Command{
		Use:   "policies [PATH]",
		Short: "List the admission policies, and how many objects pass or fail each",
		Long: `List each of Kyverno's policies, Gatekeeper's constraints and the API server's own admission policies, with its
cluster, its mode, and how many objects pass, fail or are unknown. What fails a policy that audits or warns is what
enforcing it would refuse. It exits with 0 whatever it finds.`,
	}
	repository.addFlags(command)
	addFormatFlag(command, &format, "text", "json")
	command.Flags().BoolVar(&listsFailures, "failures", false, "name each object that fails, with the policy's message")
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, err := repository.open(command, args)
		if err != nil {
			return err
		}
		policies := rendered.Policies()
		if err := command.Context().Err(); err != nil {
			return err
		}
		if format == "json" {
			return view.PoliciesJSON(command.OutOrStdout(), policies, rendered.Coverage())
		}
		return view.Policies(command.OutOrStdout(), policies, rendered.Coverage(), listsFailures)
	}
	return command
}
