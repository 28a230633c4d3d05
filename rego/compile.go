package rego

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/lint"
)

// compileBuiltIn is not called while the cache has every answer.
var compileBuiltIn = sync.OnceValues(compileEmbedded)

func compileEmbedded() (*ast.Compiler, error) {
	modules, err := parse(withoutTests(embeddedFiles()), false)
	if err != nil {
		return nil, err
	}
	// These stages only find faults, take a third of the time, and are run by the tests.
	return compile(newCompiler().WithSkipStages(
		ast.StageCheckTypes, ast.StageCheckRecursion, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs,
		ast.StageCheckVoidCalls, ast.StageCheckSafetyRuleHeads, ast.StageCheckUnsafeBuiltins,
		ast.StageCheckDeprecatedBuiltins, ast.StageCheckUnusedImports, ast.StageCheckKeywordOverrides,
		ast.StageCheckDuplicateImports, ast.StageBuildRequiredCapabilities,
	), modules)
}

func parse(files []file, withMetadata bool) (map[string]*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, ProcessAnnotation: withMetadata, Capabilities: capabilities()}
	modules := map[string]*ast.Module{}
	for _, file := range files {
		module, err := ast.ParseModuleWithOpts(file.name, file.text, options)
		if err != nil {
			return nil, located(err, file.name)
		}
		modules[file.name] = module
	}
	return modules, nil
}

func newCompiler() *ast.Compiler { return ast.NewCompiler().WithCapabilities(capabilities()) }

func compile(compiler *ast.Compiler, modules map[string]*ast.Module) (*ast.Compiler, error) {
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, located(compiler.Errors, "policies")
	}
	return compiler, nil
}

// located words OPA's errors as file:line: cause. Those without a place are put down to fallback.
func located(err error, fallback string) error {
	faults, ok := errors.AsType[ast.Errors](err)
	if single, isSingle := errors.AsType[*ast.Error](err); isSingle && !ok {
		faults = ast.Errors{single}
	} else if !ok {
		return fmt.Errorf("%s: %w", fallback, err)
	}
	var lines []string
	faults.Sort()
	for _, fault := range faults {
		place := fallback
		if fault.Location != nil {
			place = fmt.Sprintf("%s:%d", cmp.Or(fault.Location.File, fallback), max(fault.Location.Row, 1))
		}
		message := fault.Message + detailsOf(fault)
		name, isUndefined := strings.CutPrefix(message, "undefined function ")
		if isUndefined && ast.BuiltinMap[name] != nil {
			message = name + " is not available: a policy sees only its input, " +
				"and has no network, environment, clock or random numbers"
		}
		lines = append(lines, place+": "+message)
	}
	return errors.New(strings.Join(slices.Compact(lines), "\n"))
}

// detailsOf says which keys or types are at odds, without which a message such as "match error" is a riddle.
func detailsOf(fault *ast.Error) string {
	switch details := fault.Details.(type) {
	case *ast.RefErrInvalidDetail:
		var keys []string
		for _, value := range details.OneOf {
			keys = append(keys, strings.Trim(value.String(), `"`))
		}
		if len(keys) > 0 {
			hint := lint.DidYouMean(strings.Trim(details.Ref[details.Pos].String(), `"`), keys)
			return cmp.Or(hint, "; the keys there are "+strings.Join(keys, ", "))
		}
	case *ast.UnificationErrDetail:
		return fmt.Sprintf(": %s can never equal %s", details.Left, details.Right)
	case *ast.ArgErrDetail:
		return " (" + oneLine(strings.Join(details.Lines(), "; ")) + ")"
	}
	return ""
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
