package rego

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// inputSchema names the keys of an input, as JSON Schema, and says nothing of their values.
func inputSchema(input string) any {
	record := func(nested map[string]any, plain ...string) any {
		for _, key := range plain {
			nested[key] = map[string]any{}
		}
		return map[string]any{"type": "object", "properties": nested}
	}
	list := func(item any) any { return map[string]any{"type": "array", "items": item} }
	objectKeys := []string{"group", "kind", "namespace", "name", "hook", "applied", "wave", "file", "body"}
	base := record(map[string]any{}, objectKeys...)
	object := record(map[string]any{"base": base}, append(objectKeys, "id")...)
	relatives := list(record(map[string]any{}, "name", "kind"))
	application := record(map[string]any{
		"manifest": object, "objects": list(object), "parents": relatives, "children": relatives,
		"cluster": record(map[string]any{}, "id", "name", "server"),
	}, "name", "kind", "argocd_version", "automated", "self_heal", "server_side_diff", "coverage", "compared")
	if input == fleetInput {
		return record(map[string]any{"applications": list(application)})
	}
	return record(map[string]any{"application": application})
}

// declareInputs has the compiler refuse a key that a policy's input does not have, with which the policy would never
// fire. It spares a package that swaps its input for another, and libraries, which may be given any.
func declareInputs(modules map[string]*ast.Module, policies []*policy) {
	swapsInput := map[string]bool{}
	for _, module := range modules {
		ast.WalkWiths(module, func(with *ast.With) bool {
			if target, isRef := with.Target.Value.(ast.Ref); isRef && target.HasPrefix(ast.InputRootRef) {
				swapsInput[module.Package.Path.Append(reportName).String()] = true
			}
			return false
		})
	}
	for _, p := range policies {
		if !swapsInput[p.report.String()] {
			schema := &ast.SchemaAnnotation{Path: ast.InputRootRef, Definition: new(inputSchema(p.input))}
			p.metadata.Schemas = append(slices.Clip(p.metadata.Schemas), schema)
		}
	}
}
