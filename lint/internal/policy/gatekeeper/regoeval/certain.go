package regoeval

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// withoutAbsence compiles the violations that no further object on the cluster could lift. It returns nil if there are
// none. Their messages may still quote the inventory, of which they then show only what is in Git.
func (p *Program) withoutAbsence(sources []Source, isV1 bool) *Program {
	rules := p.compiler.GetRules(p.violation)
	unsure := map[int]bool{}
	for _, rule := range rules {
		conditions := *rule
		conditions.Body = slices.DeleteFunc(slices.Clone(rule.Body), func(expr *ast.Expr) bool { return isInHead(expr, rule) })
		if inventoryUseOf(p.compiler, &conditions).countsAbsence {
			unsure[rule.Location.Offset] = true
		}
	}
	if len(unsure) == len(rules) {
		return nil
	}
	rest, err := compile(sources, isV1, func(rule *ast.Rule) bool { return isViolation(rule) && unsure[rule.Location.Offset] })
	if err != nil {
		return nil
	}
	rest.countsAbsence = false
	return rest
}

// isInHead reports whether the compiler has moved an expression from a rule's head into its body.
func isInHead(expr *ast.Expr, rule *ast.Rule) bool {
	head := rule.Head.Location
	return expr.Location != nil && head.Offset <= expr.Location.Offset && expr.Location.Offset < head.Offset+len(head.Text)
}
