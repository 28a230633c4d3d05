// Package regoeval runs the Rego of a ConstraintTemplate in a sandbox, on input that may have unknown parts.
//
// OPA has no unknown values. So each is a marked string here, and a tracer sees whether the template decides anything by
// one. The same tracer counts steps, and notes which field of the object led to each violation.
package regoeval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/types"

	"github.com/synclint/synclint/internal/sandbox"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Source is a module. Errors call it by its Name.
type Source struct{ Name, Text string }

// Fault is an error in a module.
type Fault struct {
	Source  string
	Line    int
	Message string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d of its Rego: %s", f.Line, f.Message) }

// Program is a compiled template. It is safe for concurrent use.
type Program struct {
	compiler *ast.Compiler
	// violation is the path of the rule that Gatekeeper asks for.
	violation ast.Ref
	// wording holds the lines that format a message, and scanning the expressions in comprehensions.
	wording  map[line]bool
	scanning map[*ast.Expr]bool
	inventoryUse
	// certain is what is left to run if the template counts on the absence of an object. It may be nil.
	certain *Program
}

type line struct {
	file string
	row  int
}

const violationRule = "violation"

// externalData is Gatekeeper's own function, which asks a provider.
var externalData = &ast.Builtin{Name: "external_data", Decl: types.NewFunction(types.Args(types.A), types.A)}

// standInPrefix goes before the name of a function that must not run. The result has a type and no code.
const standInPrefix = "outside_the_sandbox."

var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion(ast.CapabilitiesRegoVersion(ast.RegoV0))
	allowed.AllowNet = []string{}
	allowed.Builtins = append(slices.Clone(allowed.Builtins), externalData)
	for i, function := range allowed.Builtins {
		if isOutside(function.Name) {
			allowed.Builtins[i] = &ast.Builtin{Name: standInPrefix + function.Name, Decl: function.Decl}
		}
	}
	return allowed
})

func isOutside(name string) bool {
	function := ast.BuiltinMap[name]
	return name == externalData.Name || function != nil && sandbox.Forbids(function)
}

// missingFor says what a function outside the sandbox would have told.
func missingFor(name string) policy.Missing {
	switch name {
	case externalData.Name, ast.HTTPSend.Name:
		return policy.Missing{Kind: policy.MissingCall, Name: name}
	case ast.NowNanos.Name:
		return policy.Missing{Kind: policy.MissingClock}
	}
	return policy.Missing{Kind: policy.MissingFeature, Name: name}
}

// Parse returns the syntax error in a template, if it has one. The first source is the template, and the rest its libs.
func Parse(sources []Source, isV1 bool) error {
	_, err := supervised(func() (map[string]*ast.Module, error) { return parse(sources, isV1) })
	return err
}

func parse(sources []Source, isV1 bool) (map[string]*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV0}
	if isV1 {
		options.RegoVersion = ast.RegoV1
	}
	modules := map[string]*ast.Module{}
	for _, source := range sources {
		module, err := ast.ParseModuleWithOpts(source.Name, source.Text, options)
		if err != nil {
			return nil, faultOf(err, source.Name)
		}
		modules[source.Name] = module
	}
	entry := modules[sources[0].Name]
	if !slices.ContainsFunc(entry.Rules, isViolation) {
		return nil, &Fault{Source: sources[0].Name, Line: entry.Package.Location.Row, Message: "the package has no rule violation"}
	}
	return modules, nil
}

func isViolation(rule *ast.Rule) bool { return rule.Head.Ref()[0].Value == ast.Var(violationRule) }

func faultOf(err error, source string) *Fault {
	all, _ := errors.AsType[ast.Errors](err)
	if len(all) == 0 || all[0].Location == nil {
		return &Fault{Source: source, Line: 1, Message: err.Error()}
	}
	message := strings.ReplaceAll(all[0].Message, standInPrefix, "")
	return &Fault{Source: all[0].Location.File, Line: all[0].Location.Row, Message: message}
}

// Compile compiles what Parse takes. The error is a *Fault, unless the work was given up.
func Compile(sources []Source, isV1 bool) (*Program, error) {
	return supervised(func() (*Program, error) {
		p, err := compile(sources, isV1, func(*ast.Rule) bool { return false })
		if err == nil && p.countsAbsence {
			p.certain = p.withoutAbsence(sources, isV1)
		}
		return p, err
	})
}

// compile leaves out some rules of the template itself.
func compile(sources []Source, isV1 bool, isLeftOut func(*ast.Rule) bool) (*Program, error) {
	modules, err := parse(sources, isV1)
	if err != nil {
		return nil, err
	}
	entry := modules[sources[0].Name]
	entry.Rules = slices.DeleteFunc(entry.Rules, isLeftOut)
	p := &Program{
		compiler:  ast.NewCompiler().WithCapabilities(capabilities()),
		violation: entry.Package.Path.Append(ast.StringTerm(violationRule)),
		wording:   map[line]bool{},
		scanning:  map[*ast.Expr]bool{},
	}
	for _, module := range modules {
		walkCalls(module, p.prepareCall)
	}
	p.compiler.Compile(modules)
	if p.compiler.Failed() {
		return nil, faultOf(p.compiler.Errors, sources[0].Name)
	}
	for _, module := range p.compiler.Modules {
		ast.WalkClosures(module, p.markScanning)
	}
	p.inventoryUse = inventoryUseOf(p.compiler, p.compiler.GetRules(p.violation)...)
	return p, nil
}

func walkCalls(module *ast.Module, visit func(call []*ast.Term, at *ast.Location)) {
	ast.NewGenericVisitor(func(node any) bool {
		switch node := node.(type) {
		case *ast.Expr:
			if call, isCall := node.Terms.([]*ast.Term); isCall {
				visit(call, node.Location)
			}
		case *ast.Term:
			if call, isCall := node.Value.(ast.Call); isCall {
				visit(call, node.Location)
			}
		}
		return false
	}).Walk(module)
}

func (p *Program) prepareCall(call []*ast.Term, at *ast.Location) {
	name := call[0].String()
	if isOutside(name) {
		standIn := ast.Builtin{Name: standInPrefix + name}
		call[0] = ast.NewTerm(standIn.Ref()).SetLocation(call[0].Location)
	}
	if name == ast.Sprintf.Name && at != nil {
		for offset := range strings.Count(string(at.Text), "\n") + 1 {
			p.wording[line{at.File, at.Row + offset}] = true
		}
	}
}

func (p *Program) markScanning(closure any) bool {
	if _, isEvery := closure.(*ast.Every); !isEvery {
		ast.WalkExprs(closure, func(expr *ast.Expr) bool {
			p.scanning[expr] = true
			return false
		})
	}
	return false
}
