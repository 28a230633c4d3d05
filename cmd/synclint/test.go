package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
	"github.com/synclint/synclint/rego"
)

func newTestCommand() *cobra.Command {
	var configFile string
	command := &cobra.Command{Use: "test [PATH]", Short: "Run the Rego tests of the repository that holds PATH",
		Args: cobra.MaximumNArgs(1)}
	command.Flags().StringVar(&configFile, "config", "", "read the configuration from `FILE`")
	command.RunE = func(command *cobra.Command, args []string) error {
		config, err := lint.LoadConfig(append(args, ".")[0], configFile)
		if err != nil {
			return err
		}
		if len(config.Policies()) == 0 {
			return errors.New("the configuration names no policies; synclint init --rule NAME starts one")
		}
		results, err := rego.TestConfig(command.Context(), config)
		if err != nil {
			return err
		}
		if len(results) == 0 {
			return fmt.Errorf("there is no test in %s: a test is a Rego rule whose name begins with test_",
				strings.Join(config.Policies(), ", "))
		}
		return writeTestResults(command, results)
	}
	return command
}

func writeTestResults(command *cobra.Command, results []rego.TestResult) error {
	out, failed, skipped := command.OutOrStdout(), 0, 0
	for _, result := range results {
		if result.Skipped {
			skipped++
		}
		if result.Failure == "" {
			continue
		}
		failed++
		fmt.Fprintln(out, report.Printable(fmt.Sprintf("%s:%d: %s failed: %s", result.Path, result.Line, result.Name, result.Failure)))
		for line := range strings.Lines(result.Output) {
			fmt.Fprintln(out, "   ", report.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	if _, err := fmt.Fprintf(out, "%d passed, %d failed, %d skipped\n", len(results)-failed-skipped, failed,
		skipped); err != nil || failed == 0 {
		return err
	}
	return errFindings
}
