package rego

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/lint"
)

// The inputs that a policy can ask for.
const (
	applicationInput = "application/v1"
	fleetInput       = "fleet/v1"
)

var (
	severities = []string{string(lint.Error), string(lint.Warning), string(lint.Note)}
	effects    = []string{
		string(lint.OutOfSync), string(lint.Conflict), string(lint.SyncFails), string(lint.SyncHangs),
		string(lint.AppError), string(lint.Unhealthy), string(lint.DataLoss), string(lint.NoEffect),
	}
	kebabCase  = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	reportName = ast.StringTerm("report")
)

// policy is a Rego package that is a rule.
type policy struct {
	rule *lint.Rule
	// place is the file and line of its METADATA.
	place    string
	metadata *ast.Annotations
	report   ast.Ref
	input    string
	// compiled returns what holds its code. Built-in policies and the user's are compiled apart, so that neither can
	// change the other, and the user's need not wait for ours.
	compiled func() (*ast.Compiler, error)
	builtIn  bool
	// reads is about all that is compiled together with it.
	reads reads
}

// CheckID returns an error if id cannot name a rule.
func CheckID(id string) error {
	if !kebabCase.MatchString(id) {
		return fmt.Errorf("the id %q is not in kebab case, such as no-latest-tag", id)
	}
	return nil
}

// builtInPolicies parses each file only as far as its package clause, which is all that a run with a warm cache needs.
func builtInPolicies() ([]*policy, error) {
	files := embeddedFiles()
	files = withoutTests(files)
	for i, f := range files {
		metadata, rest, _ := strings.Cut(f.text, "\npackage ")
		name, _, _ := strings.Cut(rest, "\n")
		files[i].text = metadata + "\npackage " + name
	}
	modules, err := parse(files, true)
	if err != nil {
		return nil, err
	}
	policies, err := policiesOf(modules)
	for _, p := range policies {
		p.compiled = compileBuiltIn
		p.builtIn = true
	}
	return policies, err
}

// userPolicies compiles at once, so that a fault shows whatever the cache holds.
func userPolicies(files []file, limits limits) ([]*policy, error) {
	var policies []*policy
	err := limits.supervise(context.Background(), 1, func(_ context.Context, task *task) error {
		defer task.begin(limits.application, func() string { return "compiling the policies" })()
		modules, err := parse(files, true)
		if err != nil {
			return cmp.Or(refuseOldConftest(files), err)
		}
		if err := refuseConftest(modules); err != nil {
			return err
		}
		if policies, err = policiesOf(modules); err != nil {
			return err
		}
		declareInputs(modules, policies)
		compiler, err := compile(newCompiler().WithUseTypeCheckAnnotations(true), modules)
		if err != nil {
			return err
		}
		reads := readsOf(compiler.Modules)
		for _, p := range policies {
			p.reads = reads
			p.compiled = func() (*ast.Compiler, error) { return compiler, nil }
		}
		return checkReports(modules, policies)
	})
	if err != nil {
		return nil, err
	}
	return policies, nil
}

// checkReports refuses what would never run: a policy without report, or report without METADATA.
func checkReports(modules map[string]*ast.Module, policies []*policy) error {
	defined := map[string]bool{}
	for _, p := range policies {
		defined[p.report.String()] = false
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		report := modules[name].Package.Path.Append(reportName).String()
		for _, rule := range modules[name].Rules {
			if rule.Head.Ref()[0].String() != "report" {
				continue
			}
			place := fmt.Sprintf("%s:%d", name, rule.Location.Row)
			if _, isPolicy := defined[report]; !isPolicy {
				return fmt.Errorf("%s: a package with report needs METADATA with a title and custom.id, "+
					"right above its package line", place)
			}
			if rule.Head.RuleKind() != ast.MultiValue || len(rule.Head.Ref()) > 1 {
				return fmt.Errorf("%s: report must be a set: write report contains result if { ... }", place)
			}
			defined[report] = true
		}
	}
	for _, p := range policies {
		if !defined[p.report.String()] {
			return fmt.Errorf("%s: rule %s has no report: write report contains result if { ... }", p.place, p.rule.ID)
		}
	}
	return nil
}

// policiesOf returns the packages whose METADATA has custom keys. The others are libraries.
func policiesOf(modules map[string]*ast.Module) ([]*policy, error) {
	var policies []*policy
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		for _, metadata := range modules[name].Annotations {
			if metadata.Scope != "package" || len(metadata.Custom) == 0 {
				continue
			}
			p := &policy{
				place:    fmt.Sprintf("%s:%d", name, metadata.Location.Row),
				metadata: metadata,
				report:   modules[name].Package.Path.Append(reportName),
			}
			if err := p.read(metadata); err != nil {
				return nil, fmt.Errorf("%s: METADATA: %w", p.place, err)
			}
			policies = append(policies, p)
		}
	}
	return policies, nil
}

func (p *policy) read(metadata *ast.Annotations) error {
	custom := map[string]string{
		"severity": string(lint.Warning), "effect": string(lint.NoEffect), "input": applicationInput,
	}
	for _, key := range slices.Sorted(maps.Keys(metadata.Custom)) {
		if err := oneOf("a key of custom", key, []string{"id", "severity", "effect", "input"}); err != nil {
			return err
		}
		custom[key] = fmt.Sprint(metadata.Custom[key])
	}
	p.input = custom["input"]
	p.rule = &lint.Rule{
		ID: custom["id"], Summary: oneLine(metadata.Title), Doc: strings.TrimSpace(metadata.Description) + "\n",
		Severity: lint.Severity(custom["severity"]), Effect: lint.Effect(custom["effect"]),
	}
	if p.rule.ID == "" || p.rule.Summary == "" {
		return errors.New("a rule needs a title and custom.id")
	}
	return cmp.Or(
		CheckID(p.rule.ID), oneOf("severity", custom["severity"], severities), oneOf("effect", custom["effect"], effects),
		oneOf("input", p.input, []string{applicationInput, fleetInput}),
	)
}

func oneOf(what, value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	hint := lint.DidYouMean(value, choices)
	return fmt.Errorf("%s must be one of %s, not %q%s", what, strings.Join(choices, ", "), value, hint)
}
