package main

import (
	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

func newDiffCommand() *cobra.Command {
	var repository narrowedTarget
	command := &cobra.Command{
		Use:   "diff [PATH]",
		Short: "Print the diff that Argo CD will still show after a sync, with its causes",
		Long: `Print the diff that Argo CD will still show after a sync, with the cause beside each hunk. Secrets,
passwords and tokens are masked. It exits with 1 if there is a difference, or if Argo CD could not render an
Application.`,
	}
	repository.addFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, applications, err := repository.openSelected(command, args)
		if err != nil {
			return err
		}
		out := command.OutOrStdout()
		differs, err := view.Diff(out, applications, rendered.Drift(), useColor(out))
		if err != nil {
			return err
		}
		if err := warnOfGaps(command, rendered, applications); err != nil || !differs {
			return err
		}
		return errFindings
	}
	return command
}
