package regoeval

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

var inventoryRoot = ast.MustParseRef("data.inventory")

// Inventory is data.inventory.
type Inventory struct{ tree ast.Object }

// NewInventory files objects as Gatekeeper does.
func NewInventory(objects []policy.Object) *Inventory {
	tree := manifest.Map{}
	for _, object := range objects {
		path := pathOf(object.Body)
		folder := tree
		for _, key := range path[:len(path)-1] {
			if folder[key] == nil {
				folder[key] = manifest.Map{}
			}
			folder = manifest.MapAt(folder, key)
		}
		folder[object.Body.Name()] = marked(object)
	}
	return &Inventory{termOf(tree, "", nil).Value.(ast.Object)}
}

func pathOf(object manifest.Object) []string {
	if object.Namespace() == "" {
		return []string{"cluster", object.APIVersion(), object.Kind(), object.Name()}
	}
	return []string{"namespace", object.Namespace(), object.APIVersion(), object.Kind(), object.Name()}
}

// Without returns the inventory before an object is created.
func (i *Inventory) Without(object manifest.Object) *Inventory {
	return &Inventory{without(i.tree, pathOf(object))}
}

func without(tree ast.Object, path []string) ast.Object {
	rest := ast.NewObject()
	tree.Foreach(func(key, value *ast.Term) {
		switch {
		case key.Value != ast.String(path[0]):
			rest.Insert(key, value)
		case len(path) > 1:
			rest.Insert(key, ast.NewTerm(without(value.Value.(ast.Object), path[1:])))
		}
	})
	return rest
}

// inventoryUse is how a template reads the inventory.
type inventoryUse struct {
	// countsAbsence is set if one more object on the cluster could lift a violation.
	countsAbsence bool
	// kinds holds those that it names. With anyKind it may read others.
	kinds   []string
	anyKind bool
}

// Reads reports whether the template may look for a kind in the inventory.
func (u inventoryUse) Reads(kind string) bool { return u.anyKind || slices.Contains(u.kinds, kind) }

// analysis follows the rules that lead from a violation to the inventory.
type analysis struct {
	inventoryUse
	compiler *ast.Compiler
	reaches  map[*ast.Rule]bool
}

func inventoryUseOf(compiler *ast.Compiler, violations ...*ast.Rule) inventoryUse {
	a := &analysis{compiler: compiler, reaches: map[*ast.Rule]bool{}}
	for _, rule := range violations {
		a.rule(rule)
	}
	return a.inventoryUse
}

// rule reports whether a rule reads the inventory. Rego has no recursion.
func (a *analysis) rule(rule *ast.Rule) bool {
	reaches, isKnown := a.reaches[rule]
	if isKnown {
		return reaches
	}
	for branch := rule; branch != nil; branch = branch.Else {
		for _, expr := range branch.Body {
			if a.node(expr) {
				reaches = true
				a.countsAbsence = a.countsAbsence || expr.Negated || rule.Else != nil
			}
			ast.WalkClosures(expr, func(closure any) bool {
				a.countsAbsence = a.node(closure) || a.countsAbsence
				return true
			})
		}
	}
	a.reaches[rule] = reaches
	return reaches
}

func (a *analysis) node(node any) (reaches bool) {
	ast.WalkRefs(node, func(ref ast.Ref) bool {
		reaches = a.ref(ref) || reaches
		return false
	})
	return reaches
}

func (a *analysis) ref(ref ast.Ref) (reaches bool) {
	if !ref.HasPrefix(ast.DefaultRootRef) {
		return false
	}
	if ref.HasPrefix(inventoryRoot) || len(ref.GroundPrefix()) == 1 {
		a.lookup(ref)
		return true
	}
	rules := a.compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{})
	hasDefault := slices.ContainsFunc(rules, func(rule *ast.Rule) bool { return rule.Default })
	for _, rule := range rules {
		if !a.rule(rule) {
			continue
		}
		reaches = true
		isCollection := rule.Head.Key != nil || !rule.Ref().IsGround()
		isTakenWhole := isCollection && len(ref) <= len(rule.Ref().GroundPrefix())
		a.countsAbsence = a.countsAbsence || hasDefault || isTakenWhole
	}
	return reaches
}

func (a *analysis) lookup(ref ast.Ref) {
	kindAt := 5 // data.inventory.namespace[namespace][apiVersion][kind][name]
	if len(ref) > 2 && ref[2].Value == ast.String("cluster") {
		kindAt--
	}
	// A reference that stops short of one object takes a whole collection.
	if len(ref) <= kindAt+1 {
		a.countsAbsence = true
		return
	}
	kind, isNamed := ref[kindAt].Value.(ast.String)
	a.kinds = append(a.kinds, string(kind))
	a.anyKind = a.anyKind || !isNamed
}
