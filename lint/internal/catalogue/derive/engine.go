package derive

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// builtInKinds reads the kinds that gitops-engine checks in Go. They are listed only in GetHealthCheckFunc, which
// switches on the group and, inside each case, compares the kind.
func builtInKinds(engine string) ([]string, error) {
	constants, err := stringConstants(filepath.Join(engine, "pkg", "utils", "kube", "kube.go"))
	if err != nil {
		return nil, err
	}
	source := filepath.Join(engine, "pkg", "health", "health.go")
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, 0)
	if err != nil {
		return nil, err
	}
	var kinds []string
	for _, clause := range groupClauses(file) {
		for _, groupExpression := range clause.List {
			for _, kindExpression := range comparedKinds(clause) {
				group, knownGroup := constants.valueOf(groupExpression)
				kind, knownKind := constants.valueOf(kindExpression)
				if !knownGroup || !knownKind {
					return nil, fmt.Errorf("%s: cannot tell the value of %s or %s",
						source, types.ExprString(groupExpression), types.ExprString(kindExpression))
				}
				kinds = append(kinds, manifest.GroupKind{Group: group, Kind: kind}.String())
			}
		}
	}
	if len(kinds) == 0 {
		return nil, fmt.Errorf("%s: GetHealthCheckFunc does not switch on group and kind", source)
	}
	return kinds, nil
}

func groupClauses(file *ast.File) []*ast.CaseClause {
	var clauses []*ast.CaseClause
	for _, declaration := range file.Decls {
		function, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction || function.Name.Name != "GetHealthCheckFunc" {
			continue
		}
		for node := range ast.Preorder(function) {
			clauses = append(clauses, clausesOn(node, "Group")...)
		}
	}
	return clauses
}

// comparedKinds returns all that a piece of code compares a Kind field with.
func comparedKinds(code ast.Node) []ast.Expr {
	var kinds []ast.Expr
	for node := range ast.Preorder(code) {
		for _, clause := range clausesOn(node, "Kind") {
			kinds = append(kinds, clause.List...)
		}
		comparison, isBinary := node.(*ast.BinaryExpr)
		if isBinary && comparison.Op == token.EQL && isField(comparison.X, "Kind") {
			kinds = append(kinds, comparison.Y)
		}
	}
	return kinds
}

// clausesOn returns the cases of a node that is a switch on a field.
func clausesOn(node ast.Node, field string) []*ast.CaseClause {
	statement, isSwitch := node.(*ast.SwitchStmt)
	if !isSwitch || !isField(statement.Tag, field) {
		return nil
	}
	var clauses []*ast.CaseClause
	for _, clause := range statement.Body.List {
		clauses = append(clauses, clause.(*ast.CaseClause))
	}
	return clauses
}

func isField(expression ast.Expr, name string) bool {
	selector, isSelector := expression.(*ast.SelectorExpr)
	return isSelector && selector.Sel.Name == name
}

// constantValues maps the names that a package declares to their strings.
type constantValues map[string]string

func stringConstants(source string) (constantValues, error) {
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, 0)
	if err != nil {
		return nil, err
	}
	constants := constantValues{}
	for node := range ast.Preorder(file) {
		declaration, isValue := node.(*ast.ValueSpec)
		if !isValue || len(declaration.Values) != 1 {
			continue
		}
		if value, known := constants.valueOf(declaration.Values[0]); known {
			constants[declaration.Names[0].Name] = value
		}
	}
	return constants, nil
}

func (c constantValues) valueOf(expression ast.Expr) (value string, known bool) {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		value, err := strconv.Unquote(expression.Value)
		return value, err == nil
	case *ast.SelectorExpr:
		value, known = c[expression.Sel.Name]
	}
	return value, known
}
