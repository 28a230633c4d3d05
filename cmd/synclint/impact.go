package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
)

func newImpactCommand() *cobra.Command {
	var (
		repository    target
		since, format string
	)
	command := &cobra.Command{
		Use:   "impact --since REV [PATH]",
		Short: "Print what a merge will create, update and delete on the clusters",
	}
	repository.addFlags(command)
	command.Flags().StringVar(&since, "since", "", "take the merge base with `REV` for what is running")
	command.Flags().StringVar(&format, "format", "json", "write as `FORMAT`: json")
	command.RunE = func(command *cobra.Command, args []string) error {
		config, done, err := repository.load(command, args)
		if err != nil {
			return err
		}
		config.Since = since
		impact, err := lint.PredictImpact(command.Context(), config)
		done()
		if err != nil {
			return err
		}
		return json.NewEncoder(command.OutOrStdout()).Encode(struct {
			Version int `json:"version"`
			*lint.Impact
		}{1, impact})
	}
	return command
}
