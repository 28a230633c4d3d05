package main

import (
	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

func newAppsCommand() *cobra.Command {
	var (
		repository target
		format     string
	)
	command := &cobra.Command{Use: "apps [PATH]", Short: "Print the tree of Applications, with coverage"}
	repository.addFlags(command)
	addFormatFlag(command, &format, "text")
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, err := repository.open(command, args)
		if err != nil {
			return err
		}
		return view.Tree(command.OutOrStdout(), rendered)
	}
	return command
}
