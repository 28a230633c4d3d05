package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

func newFetchCommand() *cobra.Command {
	var (
		repository target
		since      string
	)
	command := &cobra.Command{
		Use:   "fetch [PATH]",
		Short: "Download charts and remote sources into the cache",
		Long: "Download charts and remote sources into the cache. This is the only command that uses the network. " +
			"It exits with 1 if a download fails.",
	}
	repository.addFlags(command)
	command.Flags().StringVar(&since, "since", "", "also fetch what the merge base with `REV` needs")
	command.RunE = func(command *cobra.Command, args []string) error {
		config, _, err := repository.load(command, args)
		if err != nil {
			return err
		}
		config.Since, config.Progress = since, nil
		counts := map[lint.FetchOutcome]int{}
		err = lint.Fetch(command.Context(), config, func(fetched lint.Fetched) {
			counts[fetched.Outcome]++
			line := fmt.Sprintf("%-7s %s", fetched.Outcome, fetched.What)
			if fetched.Detail != "" {
				line += ": " + fetched.Detail
			}
			fmt.Fprintln(command.ErrOrStderr(), report.Printable(line))
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "%d fetched, %d already cached, %d failed\n", counts[lint.Downloaded],
			counts[lint.AlreadyCached], counts[lint.FetchFailed])
		if counts[lint.FetchFailed] > 0 {
			return errFindings
		}
		return nil
	}
	return command
}
