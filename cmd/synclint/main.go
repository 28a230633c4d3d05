// Command synclint predicts what Argo CD will do with a GitOps repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a command that has done its job, and has already said what is wrong.
var errFindings = errors.New("findings")

// workerArgument makes this program a render worker.
const workerArgument = "__render-worker"

func main() {
	if len(os.Args) == 2 && os.Args[1] == workerArgument {
		signal.Ignore(os.Interrupt) // The main process stops its workers.
		if lint.ServeRenders() != nil {
			os.Exit(exitTrouble)
		}
		return
	}
	lint.TuneMemory()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends it at once.
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(stderr, "synclint: internal error, please report it: %s\n", report.Printable(fmt.Sprint(cause)))
			code = exitTrouble
		}
	}()
	root := newRootCommand()
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(withCommand(root, args))
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "synclint: interrupted")
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(stderr, "synclint:", report.Printable(line))
		}
	}
	return exitTrouble
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "synclint",
		Short: "Predict what Argo CD will do with a GitOps repository",
		Long: `synclint renders a GitOps repository offline, predicts what Argo CD will do with it, and names the cause, the line and
the fix of each Application that will stay OutOfSync, fight over a resource, or fail or hang on a sync.

Without a command it runs check. It exits with 0 if all is well, 1 on findings, and 2 if it could not do its job.`,
		Version: buildVersion(), SilenceUsage: true, SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(),
		newImpactCommand(),
		newRenderCommand(),
		newAppsCommand(),
		newDiffCommand(),
		newPlanCommand(),
		newPoliciesCommand(),
		newLSPCommand(),
		newInitCommand(),
		newFetchCommand(),
		newRulesCommand(),
		newExplainCommand(),
		newTestCommand(),
		newVersionCommand(),
	)
	return root
}

// withCommand puts check before arguments that name no command. A word that is near a command and is no path stays, so
// that it gets a suggestion.
func withCommand(root *cobra.Command, args []string) []string {
	if len(args) > 1 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) && strings.HasPrefix(args[1], "-") {
		return slices.Insert(slices.Clone(args), 1, "check")
	}
	if len(args) > 0 {
		own := []string{"help", "completion", "-h", "--help", "-v", "--version", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}
		if command, _, err := root.Find(args[:1]); slices.Contains(own, args[0]) || err == nil && command != root {
			return args
		}
		root.SuggestionsMinimumDistance = 2
		if _, err := os.Stat(args[0]); err != nil && !strings.HasPrefix(args[0], "-") && len(root.SuggestionsFor(args[0])) > 0 {
			return args
		}
	}
	return append([]string{"check"}, args...)
}
