package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

func newInitCommand() *cobra.Command {
	var (
		repository target
		rule       string
		toStdout   bool
	)
	command := &cobra.Command{
		Use:   "init [PATH]",
		Short: "Write a commented .synclint.yaml from what the repository shows, or scaffold a Rego rule",
	}
	repository.addFlags(command)
	command.Flags().StringVar(&rule, "rule", "", "scaffold a Rego rule with the id `NAME`, and its test")
	command.Flags().BoolVar(&toStdout, "stdout", false, "print the configuration, and write no file")
	command.MarkFlagsMutuallyExclusive("rule", "stdout")
	command.RunE = func(command *cobra.Command, args []string) error {
		config, done, err := repository.load(command, args)
		switch {
		case err != nil:
			return err
		case command.Flags().Changed("rule"):
			return initRule(command, config, rule)
		case config.File() != "" && !toStdout:
			return fmt.Errorf("%s exists already; synclint init --stdout prints what could be added to it", filepath.Base(config.File()))
		}
		rendered, err := lint.Open(command.Context(), config)
		if done(); err != nil {
			return err
		}
		draft, out := rendered.DraftConfig(), command.OutOrStdout()
		if toStdout {
			_, err = out.Write(draft)
			return err
		}
		file := filepath.Join(config.Root(), ".synclint.yaml")
		if err := lint.WriteFile(file, draft); err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "wrote %s\nCheck what it assumes, fill in what it has commented out, then run synclint.\n",
			report.Printable(file))
		return err
	}
	return command
}
