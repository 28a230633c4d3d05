package diff

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// ignoresFor returns the entries of an Application and of its Argo CD that apply to an object.
func ignoresFor(app *fleet.App, key fleet.Key) []argocd.Ignore {
	return slices.DeleteFunc(append(app.Ignores(), app.Installation.Settings.Ignores()...), func(ignore argocd.Ignore) bool {
		return !ignore.Matches(key.GroupKind, key.Namespace, key.Name)
	})
}

// Hides reports whether a pointer or expression covers a field that an object has.
func (o Options) Hides(object manifest.Map, field string) bool {
	rest := object
	for _, ignore := range o.Ignores {
		rest = without(ignore, rest, o.Settings.JQTimeout())
	}
	return manifest.Has(object, field) && !manifest.Has(rest, field)
}

// without removes what an entry ignores. As in Argo CD, a pointer or expression that fails is passed over.
func without(ignore argocd.Ignore, object manifest.Map, timeout time.Duration) manifest.Map {
	for _, pointer := range ignore.Pointers {
		object = manifest.Remove(object, pointer)
	}
	for _, expression := range ignore.Expressions {
		if rest, err := deleted(expression, object, timeout); err == nil {
			object = rest
		}
	}
	return object
}

func compile(expression string) (*jq.Program, error) { return jq.Compile("del(" + expression + ")") }

// CheckExpression returns why Argo CD cannot compile an expression.
func CheckExpression(expression string) error {
	_, err := compile(expression)
	return err
}

func failsToCompile(ignore argocd.Ignore) bool {
	return slices.ContainsFunc(ignore.Expressions, func(expression string) bool {
		return CheckExpression(expression) != nil
	})
}

// deleted removes what a jq path expression selects.
func deleted(expression string, object manifest.Map, timeout time.Duration) (manifest.Map, error) {
	program, err := compile(expression)
	if err != nil {
		return nil, err
	}
	outputs, err := program.Run(timeout, object)
	if err != nil {
		return nil, err
	}
	if len(outputs) != 1 {
		return nil, errors.New("it does not give exactly one object")
	}
	rest, _ := outputs[0].(manifest.Map)
	return rest, nil
}

// Select returns the pointers of the values that a jq path expression removes.
func Select(expression string, object manifest.Map, timeout time.Duration) ([]string, error) {
	if manifest.Object(object).GroupKind() == manifest.Secret {
		object = withoutStringData(object)
	}
	program, err := jq.Compile("path(" + expression + ")")
	if err != nil {
		return nil, err
	}
	paths, err := program.Run(timeout, object)
	var pointers []string
	for _, path := range paths {
		pointer := ""
		steps, _ := path.([]any)
		for _, step := range steps {
			switch step := step.(type) {
			case string:
				pointer += manifest.Pointer(step)
			case int:
				pointer += "/" + strconv.Itoa(step)
			}
		}
		if manifest.Has(object, pointer) {
			pointers = append(pointers, pointer)
		}
	}
	return pointers, err
}
