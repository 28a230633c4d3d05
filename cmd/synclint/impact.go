package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// comparing holds the flags that compare the working tree with a base revision.
type comparing struct {
	since       string
	allowDelete []string
}

// allowDeleteVariable is for a commit hook, which runs before the commit has a message, and takes no flags from its user.
const allowDeleteVariable = "SYNCLINT_ALLOW_DELETE"

func (c *comparing) addFlags(command *cobra.Command, sinceUsage string) {
	command.Flags().StringVar(&c.since, "since", "", sinceUsage)
	command.Flags().StringArrayVar(&c.allowDelete, "allow-delete", nil,
		"accept the deletion of `KIND/NAME`, which may be a glob; may be repeated, and adds to $"+allowDeleteVariable)
}

func (c *comparing) applyTo(config *lint.Config) {
	config.Since = c.since
	config.AllowDelete = append([]string{os.Getenv(allowDeleteVariable)}, c.allowDelete...)
}

func newImpactCommand() *cobra.Command {
	var (
		repository narrowedTarget
		base       comparing
		format     string
		showsAll   bool
	)
	command := &cobra.Command{
		Use:   "impact --since REV [PATH]",
		Short: "Print what a merge will create, update and delete on the clusters",
		Long: `Print what a merge will create, update and delete on clusters that run its base revision, deletions first.
Secret values are masked. It exits with 0 whatever it finds; check --since is what fails a merge.`,
	}
	repository.addFlags(command)
	base.addFlags(command, "take the merge base with `REV` for what is running")
	addFormatFlag(command, &format, "text", "json", "markdown")
	command.Flags().BoolVar(&showsAll, "notes", false, "leave nothing out of the text")
	command.RunE = func(command *cobra.Command, args []string) error {
		if base.since == "" {
			return errors.New("impact needs the revision that is running, as in --since origin/main")
		}
		config, done, err := repository.load(command, args)
		if err != nil {
			return err
		}
		base.applyTo(config)
		impact, err := lint.PredictImpact(command.Context(), config)
		done()
		if err != nil {
			return err
		}
		out := command.OutOrStdout()
		return report.WriteImpact(out, format, impact, report.Options{Color: useColor(out), Notes: showsAll})
	}
	return command
}
