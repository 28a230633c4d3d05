// Package dialect compiles the CEL of Kyverno's policies, which has more libraries than the API server's.
//
// Nothing in it reaches outside the process. What would call a cluster, a registry or a server, or read the clock, gives
// an unknown value.
package dialect

import (
	"errors"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	"github.com/kyverno/sdk/extensions/cel/libs/hash"
	"github.com/kyverno/sdk/extensions/cel/libs/image"
	"github.com/kyverno/sdk/extensions/cel/libs/json"
	"github.com/kyverno/sdk/extensions/cel/libs/math"
	"github.com/kyverno/sdk/extensions/cel/libs/time"
	"github.com/kyverno/sdk/extensions/cel/libs/transform"
	"github.com/kyverno/sdk/extensions/cel/libs/user"
	"github.com/kyverno/sdk/extensions/cel/libs/x509"
	"github.com/kyverno/sdk/extensions/cel/libs/yaml"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"
	limits "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/library"
	"k8s.io/apiserver/pkg/cel/mutation"

	"github.com/synclint/synclint/lint/internal/policy/expression"
)

// environment serves every policy, because building one takes far longer than compiling an expression. So it has no
// types for variables, and accepts some expressions that Kyverno would not.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.DefaultUTCTimeZone(true),
		cel.CrossTypeNumericComparisons(true),
		cel.OptionalTypes(),
		cel.Lib(costLimits{}),

		ext.Bindings(), ext.Encoders(), ext.Math(), ext.Regex(), ext.Sets(), ext.TwoVarComprehensions(),
		ext.Lists(ext.ListsVersion(3)), ext.Strings(ext.StringsVersion(2)),

		library.Authz(), library.AuthzSelectors(), library.CIDR(), library.Format(), library.IP(), library.JSONPatch(),
		library.Lists(), library.Quantity(), library.Regex(), library.URLs(), library.SemverLib(library.SemverVersion(1)),

		hash.Lib(hash.Latest()), image.Lib(image.Latest()), math.Lib(math.Latest()), time.Lib(time.Latest()),
		transform.Lib(transform.Latest()), user.Lib(user.Latest()), x509.Lib(x509.Latest()),
		json.Lib(&json.JsonImpl{}, json.Latest()), yaml.Lib(&yaml.YamlImpl{}, yaml.Latest()),

		cel.Variable(plugin.VariableVarName, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(plugin.AuthorizerVarName, library.AuthorizerType),
		cel.Variable(plugin.RequestResourceAuthorizerVarName, library.ResourceCheckType),
	}
	for _, name := range []string{
		plugin.ObjectVarName, plugin.OldObjectVarName, plugin.RequestVarName, plugin.NamespaceVarName, plugin.ParamsVarName,
	} {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	options = append(options, outside()...)
	options = append(options, rewrites()...)
	return cel.NewEnv(append(options, common.ResolverEnvOption(&mutation.DynamicTypeResolver{}))...)
})

// costLimits gives every program the API server's limit, which Kyverno has too.
type costLimits struct{}

func (costLimits) CompileOptions() []cel.EnvOption { return nil }

func (costLimits) ProgramOptions() []cel.ProgramOption {
	return []cel.ProgramOption{
		cel.EvalOptions(cel.OptOptimize, cel.OptTrackCost),
		cel.CostLimit(limits.PerCallLimit),
		cel.CostTracking(&library.CostEstimator{}),
		cel.CostTrackerOptions(interpreter.PresenceTestHasCost(false)),
	}
}

// Error is an expression that does not compile.
type Error struct {
	Message string
	// IsSyntax is set if it is not CEL at all. Otherwise it may use something that only the cluster's Kyverno has.
	IsSyntax bool
}

func (e *Error) Error() string { return e.Message }

// Check returns an *Error if an expression does not compile.
func Check(text string) error {
	_, _, err := check(text)
	return err
}

// Compile compiles an expression.
func Compile(text string) (*expression.Program, error) {
	env, checked, err := check(text)
	if err != nil {
		return nil, err
	}
	return expression.Prepare(env, checked)
}

func check(text string) (*cel.Env, *cel.Ast, error) {
	env, err := environment()
	if err != nil {
		return nil, nil, errors.Join(errors.New("cannot set up CEL"), err)
	}
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return nil, nil, errorOf(issues, true)
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return nil, nil, errorOf(issues, false)
	}
	return env, checked, nil
}

func errorOf(issues *cel.Issues, isSyntax bool) *Error {
	message := strings.TrimSuffix(issues.Errors()[0].Message, " (in container '')")
	return &Error{Message: message, IsSyntax: isSyntax}
}
