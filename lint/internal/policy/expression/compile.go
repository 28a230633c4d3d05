// Package expression runs the CEL of admission policies, in the API server's environment and under its cost limits.
//
// Kubernetes' own evaluators take whole Go objects. Here an input may have unknown parts, which CEL's logic carries
// through: "unknown || true" is true. The fields that an expression reads are recorded, to tell which one it objects to.
package expression

import (
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// Role is what an expression is for. It decides what the expression may read and must return.
type Role struct {
	returns    []*cel.Type
	authorizer bool
	patches    bool
}

// The roles.
var (
	Condition          = Role{returns: []*cel.Type{cel.BoolType}, authorizer: true}
	Message            = Role{returns: []*cel.Type{cel.StringType}}
	Annotation         = Role{returns: []*cel.Type{cel.StringType, cel.NullType}, authorizer: true}
	JSONPatch          = Role{returns: []*cel.Type{cel.ListType(cel.ObjectType("JSONPatch"))}, authorizer: true, patches: true}
	ApplyConfiguration = Role{returns: []*cel.Type{cel.ObjectType("Object")}, authorizer: true, patches: true}

	variable = Role{returns: []*cel.Type{cel.AnyType, cel.DynType}, authorizer: true}
)

// Program is a compiled expression.
type Program struct {
	Text    string
	program cel.Program
	// scans is set if it goes through a whole list, instead of stopping at the item that decides.
	scans bool
}

// Scope compiles the expressions of one policy. Once they are compiled, it is safe for concurrent use.
type Scope struct {
	compiler  *plugin.CompositedCompiler
	hasParams bool
	variables map[string]*Program
}

var baseEnvironment = sync.OnceValue(func() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
})

// NewScope returns a scope without variables.
func NewScope(hasParams bool) (*Scope, error) {
	compiler, err := plugin.NewCompositedCompiler(baseEnvironment())
	return &Scope{compiler: compiler, hasParams: hasParams, variables: map[string]*Program{}}, err
}

// Define adds a variable for the expressions that are compiled later.
func (s *Scope) Define(name, text string) error {
	definition := source{name, text, variable}
	result := s.compiler.CompileAndStoreVariable(definition, s.declarations(variable), environment.StoredExpressions)
	program, err := newProgram(text, result)
	s.variables[name] = program
	return err
}

// Compile compiles an expression.
func (s *Scope) Compile(role Role, text string) (*Program, error) {
	result := s.compiler.CompileCELExpression(source{"", text, role}, s.declarations(role), environment.StoredExpressions)
	return newProgram(text, result)
}

// Seal ends compilation, and frees the compiler's environments.
func (s *Scope) Seal() { s.compiler = nil }

func (s *Scope) declarations(role Role) plugin.OptionalVariableDeclarations {
	return plugin.OptionalVariableDeclarations{HasParams: s.hasParams, HasAuthorizer: role.authorizer, HasPatchTypes: role.patches}
}

var scanningMacro = regexp.MustCompile(`\.\s*(filter|map|exists_one|existsOne|transform\w+)\s*\(`)

func newProgram(text string, result plugin.CompilationResult) (*Program, error) {
	if result.Error != nil {
		return nil, result.Error
	}
	return &Program{Text: strings.TrimSpace(text), program: result.Program, scans: scanningMacro.MatchString(text)}, nil
}

// source is an expression as Kubernetes' compiler takes it.
type source struct {
	name, text string
	role       Role
}

func (s source) GetName() string          { return s.name }
func (s source) GetExpression() string    { return s.text }
func (s source) ReturnTypes() []*cel.Type { return s.role.returns }
