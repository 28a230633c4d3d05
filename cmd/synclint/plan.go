package main

import (
	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

func newPlanCommand() *cobra.Command {
	var (
		repository target
		name       string
	)
	command := &cobra.Command{
		Use:   "plan [PATH]",
		Short: "Print the order in which each Application syncs, and what it needs from others",
		Long: `Print the phases and waves of each Application's first sync, what each of them waits for, and what the Application
needs from others. It exits with 1 if Argo CD could not render one of them.`,
	}
	repository.addFlags(command)
	command.Flags().StringVar(&name, "app", "", "only the Application or ApplicationSet of this `NAME`")
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, err := repository.open(command, args)
		if err != nil {
			return err
		}
		applications, err := selected(rendered, name)
		planned := applications
		for _, set := range rendered.ApplicationSets() {
			if name == "" || set.Name == name {
				planned = append(planned, set)
			}
		}
		if len(planned) == 0 && err != nil {
			return err
		}
		if err := view.Plan(command.OutOrStdout(), planned, rendered.Dependencies()); err != nil {
			return err
		}
		return warnOfGaps(command, rendered, applications, name)
	}
	return command
}
