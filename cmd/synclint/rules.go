package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// rulesHere returns the rules of the repository that holds the working directory, in order.
func rulesHere(configFile string) ([]*lint.Rule, error) {
	config, err := lint.LoadConfig(".", configFile)
	if err != nil {
		return nil, err
	}
	rules, err := allRules(config)
	slices.SortFunc(rules, func(a, b *lint.Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules, err
}

type listedRule struct {
	ID       string        `json:"id"`
	Summary  string        `json:"summary"`
	Severity lint.Severity `json:"severity"`
	Effect   lint.Effect   `json:"effect"`
}

func newRulesCommand() *cobra.Command {
	var configFile, format string
	command := &cobra.Command{Use: "rules", Short: "List the rules", Args: cobra.NoArgs}
	command.Flags().StringVar(&configFile, "config", "", "read the configuration from `FILE`")
	addFormatFlag(command, &format, "text", "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		rules, err := rulesHere(configFile)
		if err != nil {
			return err
		}
		table, listed := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0), []listedRule{}
		for _, rule := range rules {
			listed = append(listed, listedRule{rule.ID, rule.Summary, rule.Severity, rule.Effect})
		}
		if format == "json" {
			return json.NewEncoder(command.OutOrStdout()).Encode(struct {
				Version int          `json:"version"`
				Rules   []listedRule `json:"rules"`
			}{1, listed})
		}
		for _, rule := range listed {
			fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, report.Printable(rule.Summary))
		}
		return table.Flush()
	}
	return command
}

// addFormatFlag adds a --format flag that takes one of formats, by default the first.
func addFormatFlag(command *cobra.Command, format *string, formats ...string) {
	command.Flags().StringVar(format, "format", formats[0], "write `NAME`: "+strings.Join(formats, ", "))
	offer(command, "format", formats)
	command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(formats, *format) {
			return fmt.Errorf("unknown format %q: the formats are %s", *format, strings.Join(formats, ", "))
		}
		return nil
	}
}

func newExplainCommand() *cobra.Command {
	var configFile string
	command := &cobra.Command{Use: "explain RULE", Short: "Explain a rule: symptom, cause, examples and fix", Args: cobra.ExactArgs(1)}
	command.Flags().StringVar(&configFile, "config", "", "read the configuration from `FILE`")
	command.ValidArgsFunction = func(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
		rules, _ := rulesHere(configFile) // Completion has nowhere to show an error.
		for _, rule := range rules {
			ids = append(ids, rule.ID)
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		rules, err := rulesHere(configFile)
		if err != nil {
			return err
		}
		var ids []string
		for _, rule := range rules {
			if ids = append(ids, rule.ID); rule.ID == args[0] {
				for line := range strings.SplitSeq(strings.TrimSpace(rule.Page()), "\n") {
					fmt.Fprintln(command.OutOrStdout(), report.Printable(line))
				}
				return nil
			}
		}
		return fmt.Errorf("there is no rule %q%s\nsynclint rules lists them", args[0], lint.DidYouMean(args[0], ids))
	}
	return command
}
