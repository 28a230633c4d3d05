package rego

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"

	"github.com/open-policy-agent/opa/v1/ast"
	opa "github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/tester"
)

// TestResult is the outcome of one Rego rule whose name begins with test_.
type TestResult struct {
	// Path leads from the top of the repository.
	Path string
	Line int
	Name string
	// Failure says why the test failed. It is empty for one that passed or was skipped.
	Failure string
	Skipped bool
	// Output is what the test printed.
	Output string
}

// Test runs the Rego tests in dirs, which are slash-separated paths from root. An error means that there is no verdict.
func Test(ctx context.Context, root string, dirs []string) ([]TestResult, error) {
	return testFolders(ctx, root, dirs, nil)
}

// TestConfig is Test for the policies that a configuration names, with its data.
func TestConfig(ctx context.Context, config *lint.Config) ([]TestResult, error) {
	data, err := config.Data()
	if err != nil {
		return nil, err
	}
	return testFolders(ctx, config.Root(), config.Policies(), data)
}

func testFolders(ctx context.Context, root string, dirs []string, data map[string]any) ([]TestResult, error) {
	files, err := readFolders(lint.FilesIn(root), dirs)
	if err != nil {
		return nil, err
	}
	// What check would refuse must not pass here.
	policies, err := allPolicies(withoutTests(files), defaultLimits)
	if err != nil {
		return nil, err
	}
	// The user's policies come last, and share what they read.
	if err := policies[len(policies)-1].reads.checkData(data); err != nil {
		return nil, err
	}
	return runTests(ctx, files, data, defaultLimits)
}

func runTests(ctx context.Context, files []file, data map[string]any, limits limits) ([]TestResult, error) {
	closestInTests := &tester.Builtin{Decl: closestFunction, Func: opa.Function2(
		&opa.Function{Name: closestFunction.Name, Decl: closestFunction.Decl},
		func(_ opa.BuiltinContext, word, among *ast.Term) (*ast.Term, error) { return closest(word, among) },
	)}
	var results []TestResult
	err := limits.supervise(ctx, 1, func(ctx context.Context, task *task) error {
		// The runner stops a slow test itself. This is for memory, and for one that it cannot stop.
		watch := func() func() { return task.begin(2*limits.application, func() string { return "a test" }) }
		defer watch()()
		modules, err := parse(files, true)
		if err != nil {
			return err
		}
		outcomes, err := tester.NewRunner().SetCompiler(newCompiler().WithEnablePrintStatements(true)).SetModules(modules).
			SetStore(newStore(data)).AddCustomBuiltins([]*tester.Builtin{closestInTests}).
			CapturePrintOutput(true).RaiseBuiltinErrors(true).
			SetParallel(1).SetTimeout(limits.application).RunTests(ctx, nil)
		if err != nil {
			return located(err, "policies")
		}
		for outcome := range outcomes {
			watch()
			results = append(results, testResult(outcome, limits))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return results, nil
}

func testResult(outcome *tester.Result, limits limits) TestResult {
	result := TestResult{
		Path: outcome.Location.File, Line: outcome.Location.Row, Name: outcome.Name,
		Skipped: outcome.Skip, Output: string(outcome.Output),
	}
	failedLate := outcome.Error != nil && outcome.Duration >= limits.application
	switch {
	case errors.Is(outcome.Error, context.DeadlineExceeded) || failedLate:
		result.Failure = fmt.Sprintf("it ran past the time limit of %s", limits.application)
	case outcome.Error != nil:
		result.Failure = oneLine(outcome.Error.Error())
	case outcome.Fail:
		result.Failure = "it is false or undefined"
		var cases []string
		for name, each := range outcome.SubResults.Iter {
			if each.Fail && len(each.SubResults) == 0 {
				cases = append(cases, strings.Join(name, "/"))
			}
		}
		if len(cases) > 0 {
			result.Failure += " for " + strings.Join(cases, ", ")
		}
	}
	return result
}
