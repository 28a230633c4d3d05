package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
	"github.com/synclint/synclint/lint"
)

func newPlanCommand() *cobra.Command {
	var repository narrowedTarget
	command := &cobra.Command{
		Use:   "plan [PATH]",
		Short: "Print the order in which each Application syncs, and what it needs from others",
		Long: `Print the phases and waves of each Application's first sync, what each of them waits for, and what the Application
needs from others. It exits with 1 if Argo CD could not render one of them.`,
	}
	repository.addFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, applications, err := repository.openSelected(command, args)
		if err != nil {
			return err
		}
		sets := view.Selected(rendered.ApplicationSets())
		// The plan of an ApplicationSet that is asked for by name is its rollout, without each Application's own.
		if len(sets) > 0 && slices.Equal(repository.apps, []string{sets[0].Name}) {
			applications = slices.DeleteFunc(applications, func(a *lint.Application) bool { return a.Name != sets[0].Name })
		}
		if err := view.Plan(command.OutOrStdout(), slices.Concat(applications, sets), rendered.Dependencies()); err != nil {
			return err
		}
		return warnOfGaps(command, rendered, applications)
	}
	return command
}
