package rego

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// conftestRule matches the names of the rules that conftest and Gatekeeper ask for.
var conftestRule = regexp.MustCompile(`^(deny|warn|violation)(_\w+)?$`)

var mainPackage = ast.MustParseRef("data.main")

const howToWrite = "a rule here is a package with METADATA and a set named report, and finds the objects in " +
	"input.application.objects\nsynclint init --rule NAME writes one to start from, and " +
	`"Rules from conftest" in docs/writing-rules.md shows how to convert or call this one`

// refuseConftest refuses what conftest would run and synclint would not, as it would pass for a policy that finds
// nothing. What another rule calls is a library, whatever its name.
func refuseConftest(modules map[string]*ast.Module) error {
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		module := modules[name]
		for _, rule := range module.Rules {
			isEntry := conftestRule.MatchString(nameOf(rule)) && len(rule.Head.Args) == 0
			if isEntry && !isCalled(nameOf(rule), module.Package, modules) {
				return fmt.Errorf("%s:%d: %s is in conftest's style, and would never run: %s",
					name, rule.Location.Row, nameOf(rule), howToWrite)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		if found := modules[name].Package; found.Path.Equal(mainPackage) && !isInUse(found, modules) {
			return fmt.Errorf("%s:%d: package main is in conftest's style, and would never run: %s",
				name, found.Location.Row, howToWrite)
		}
	}
	return nil
}

// refuseOldConftest is refuseConftest for files that do not parse. Most such policies have the syntax of OPA before 1.0.
func refuseOldConftest(files []file) error {
	modules := map[string]*ast.Module{}
	for _, f := range files {
		module, err := ast.ParseModuleWithOpts(f.name, f.text, ast.ParserOptions{RegoVersion: ast.RegoV1})
		if err != nil {
			module, err = ast.ParseModuleWithOpts(f.name, f.text, ast.ParserOptions{RegoVersion: ast.RegoV0})
		}
		if err != nil {
			return nil //nolint:nilerr // The fault is then of another kind, and the caller has it.
		}
		modules[f.name] = module
	}
	return refuseConftest(modules)
}

func nameOf(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

// isCalled reports whether a rule's name is written in another rule, of its package or of a file that refers to that.
func isCalled(name string, home *ast.Package, modules map[string]*ast.Module) bool {
	isWritten := false
	find := func(term *ast.Term) bool {
		isWritten = isWritten || term.Equal(ast.VarTerm(name)) || term.Equal(ast.StringTerm(name))
		return isWritten
	}
	for _, module := range modules {
		isHome := module.Package.Equal(home)
		if !isHome && !refersTo(module, home) {
			continue
		}
		for _, imported := range module.Imports {
			ast.WalkTerms(imported, find)
		}
		for _, rule := range module.Rules {
			isDefinition := isHome && nameOf(rule) == name
			if !isDefinition {
				ast.WalkTerms(rule, find)
			}
		}
	}
	return isWritten
}

// isInUse reports whether a package is a rule, or another refers to it.
func isInUse(home *ast.Package, modules map[string]*ast.Module) bool {
	isReport := func(rule *ast.Rule) bool { return nameOf(rule) == "report" }
	for _, module := range modules {
		isHome := module.Package.Equal(home)
		if isHome && slices.ContainsFunc(module.Rules, isReport) || !isHome && refersTo(module, home) {
			return true
		}
	}
	return false
}

// refersTo reports whether a module imports or names a package, something in it, or something above it.
func refersTo(module *ast.Module, target *ast.Package) (refers bool) {
	find := func(ref ast.Ref) bool {
		known := ref.GroundPrefix()
		refers = refers || known.HasPrefix(target.Path) || target.Path.HasPrefix(known)
		return refers
	}
	for _, imported := range module.Imports {
		ast.WalkRefs(imported, find)
	}
	for _, rule := range module.Rules {
		ast.WalkRefs(rule, find)
	}
	return refers
}
