package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

func newDiffCommand() *cobra.Command {
	var (
		repository narrowedTarget
		exports    []string
		format     string
	)
	command := &cobra.Command{
		Use:   "diff [PATH]",
		Short: "Print the diff that Argo CD will still show after a sync, with its causes",
		Long: `Print the diff that Argo CD will still show after a sync, with the cause beside each hunk. Secrets,
passwords and tokens are masked. It exits with 1 if there is a difference, or if Argo CD could not render an
Application.

With --live it compares objects that were exported from the cluster instead, and says who wrote each field that
differs, why, and what clears it. It opens no connection. Given an exported Application, it says what to export.`,
		Example: "  kubectl get -n shop deployment/web -o yaml --show-managed-fields | synclint diff --live -",
	}
	repository.addFlags(command)
	command.Flags().StringArrayVar(&exports, "live", nil,
		"compare with the output of kubectl get -o yaml or json in `FILE`, a folder, or - for standard input; may be repeated")
	addFormatFlag(command, &format, "text", "json")
	command.Args = func(command *cobra.Command, args []string) error {
		return cmp.Or(refuseManifestAsPath(args), cobra.MaximumNArgs(1)(command, args))
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(exports) > 0 {
			return diffLive(command, args, &repository, exports, format)
		}
		if format != "text" {
			return errors.New("--format " + format + " needs --live; check --format json has the predicted differences")
		}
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
