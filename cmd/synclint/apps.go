package main

import (
	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

func newAppsCommand() *cobra.Command {
	var (
		repository narrowedTarget
		format     string
	)
	command := &cobra.Command{
		Use:   "apps [PATH]",
		Short: "Print the tree of Applications, with coverage",
		Long: `Print the tree of Applications, with coverage. As mermaid or dot it is a graph with each child's wave, and a dashed edge
from each provider of a CRD, namespace or webhook to its consumers, which is red unless their order is safe.`,
	}
	repository.addFlags(command)
	addFormatFlag(command, &format, "text", "mermaid", "dot")
	command.RunE = func(command *cobra.Command, args []string) error {
		rendered, _, err := repository.openSelected(command, args)
		if err != nil {
			return err
		}
		switch format {
		case "mermaid":
			return view.Mermaid(command.OutOrStdout(), rendered)
		case "dot":
			return view.Dot(command.OutOrStdout(), rendered)
		}
		return view.Tree(command.OutOrStdout(), rendered)
	}
	return command
}
