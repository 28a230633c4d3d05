package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
	"github.com/synclint/synclint/lint"
)

func newRenderCommand() *cobra.Command {
	var (
		repository narrowedTarget
		format     string
	)
	command := &cobra.Command{
		Use:   "render [PATH]",
		Short: "Print what each Application renders, Secrets included",
		Long:  "Print what each Application renders, Secrets included. It exits with 1 if Argo CD could not render one of them.",
	}
	repository.addFlags(command)
	addFormatFlag(command, &format, "yaml", "json")
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, applications, err := repository.openSelected(command, args)
		if err != nil {
			return err
		}
		write := view.ManifestsYAML
		if format == "json" {
			write = view.ManifestsJSON
		}
		if err := write(command.OutOrStdout(), applications); err != nil {
			return err
		}
		return warnOfGaps(command, rendered, applications)
	}
	return command
}

// warnOfGaps says on standard error what a command's output lacks.
func warnOfGaps(command *cobra.Command, repository *lint.Repository, applications []*lint.Application) error {
	applications = slices.Concat(applications, view.Selected(repository.ApplicationSets()))
	if view.Gaps(command.ErrOrStderr(), applications) {
		return errFindings
	}
	return nil
}
