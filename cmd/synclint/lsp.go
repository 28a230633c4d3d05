package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp"
	"github.com/synclint/synclint/lint"
)

func newLSPCommand() *cobra.Command {
	var repository target
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over the Language Server Protocol, on standard input and output",
	}
	repository.addFlags(command)
	command.Args = cobra.NoArgs
	command.Flags().Bool("stdio", true, "change nothing; some editors pass it to every server")
	command.RunE = func(command *cobra.Command, _ []string) error {
		err := lsp.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), lsp.Options{
			Version: buildVersion(),
			Rules:   rulesIn,
			Log:     command.ErrOrStderr(),
			Load: func(dir string) (*lint.Config, error) {
				config, _, err := repository.load(command, []string{dir})
				if err == nil {
					config.Progress = nil
				}
				return config, err
			},
		})
		if errors.Is(err, lsp.ErrNoShutdown) {
			return errFindings // The protocol asks for exit code 1.
		}
		return err
	}
	return command
}
