package rego

import (
	"maps"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/lint"
)

// mask stands for each value of a Secret.
const mask = "***"

// subject is an object of the input, and the Application that it is shown with.
type subject struct {
	object      *lint.Object
	application *lint.Application
}

// subjectsOf lists the objects in the input for these Applications. An object's id is its place in the list.
func subjectsOf(applications ...*lint.Application) []subject {
	var subjects []subject
	for _, application := range applications {
		subjects = append(subjects, subject{application.Manifest, application})
		for _, object := range objectsOf(application) {
			subjects = append(subjects, subject{object, application})
		}
	}
	return subjects
}

// objectsOf leaves out what an ApplicationSet generates: no sync applies those, and each has an input of its own.
func objectsOf(application *lint.Application) []*lint.Object {
	if application.IsSet {
		return nil
	}
	return application.Objects
}

// encoder makes input. It reuses the terms of keys, and is not safe for concurrent use.
type encoder struct{ keys map[string]*ast.Term }

func newEncoder() *encoder { return &encoder{keys: map[string]*ast.Term{}} }

func (e *encoder) applicationInput(v view) *ast.Term {
	return e.term(map[string]any{"application": v.describe(0)})
}

func (e *encoder) fleetInput(views []view) *ast.Term {
	described, id := make([]any, len(views)), 0
	for i, v := range views {
		described[i] = e.term(v.describe(id))
		id += 1 + len(objectsOf(v.application))
	}
	return e.term(map[string]any{"applications": described})
}

// facts returns all of an Application's input but its manifest and objects.
func facts(application *lint.Application) map[string]any {
	cluster, version := application.Cluster(), application.ArgoCD()
	return map[string]any{
		"name":             application.Name,
		"kind":             kindOf(application),
		"parents":          relatives(application.Parents),
		"children":         relatives(application.Children),
		"cluster":          map[string]any{"id": cluster.ID, "name": cluster.Name, "server": cluster.Server},
		"argocd_version":   []any{version.Major, version.Minor},
		"automated":        application.Automated(),
		"self_heal":        application.SelfHeals(),
		"server_side_diff": application.ServerSideDiff(),
		"coverage":         string(application.Coverage()),
	}
}

func kindOf(application *lint.Application) string {
	switch {
	case application.IsUnreached():
		return "Unreached"
	case application.IsSet:
		return "ApplicationSet"
	}
	return "Application"
}

func relatives(applications []*lint.Application) []any {
	described := make([]any, len(applications))
	for i, application := range applications {
		described[i] = map[string]any{"name": application.Name, "kind": kindOf(application)}
	}
	return described
}

// objectFacts returns what an object and its base version have in common.
func objectFacts(object *lint.Object, body map[string]any) map[string]any {
	return map[string]any{
		"group": object.Group, "kind": object.Kind, "namespace": object.Namespace, "name": object.Name,
		"hook": object.Hook, "applied": object.IsApplied(), "wave": object.Wave, "body": body,
	}
}

// manifestBody has the configuration's variables filled in.
func manifestBody(application *lint.Application) map[string]any {
	body := maps.Clone(application.Manifest.Body)
	if spec := application.Spec(); spec != nil {
		body["spec"] = spec
	}
	return body
}

// outline returns all that the built-in policies read of a body. Making terms of the rest would take longer than they do.
func outline(body map[string]any) map[string]any {
	spec, _ := body["spec"].(map[string]any)
	kept := only(spec, "suspend", "ttlSecondsAfterFinished")
	if template, hasTemplate := spec["template"].(map[string]any); hasTemplate {
		kept["template"] = only(template, "metadata")
	}
	outlined := only(body, "metadata")
	if len(kept) > 0 {
		outlined["spec"] = kept
	}
	return outlined
}

func only(fields map[string]any, keys ...string) map[string]any {
	kept := map[string]any{}
	for _, key := range keys {
		if value, has := fields[key]; has {
			kept[key] = value
		}
	}
	return kept
}

func withoutSchemas(object *lint.Object) map[string]any {
	spec, ok := object.Body["spec"].(map[string]any)
	if !ok || object.Kind != "CustomResourceDefinition" || object.Group != "apiextensions.k8s.io" {
		return object.Body
	}
	spec = without(spec, "validation")
	if versions, ok := spec["versions"].([]any); ok {
		bare := make([]any, len(versions))
		for i, version := range versions {
			if fields, ok := version.(map[string]any); ok {
				version = without(fields, "schema")
			}
			bare[i] = version
		}
		spec["versions"] = bare
	}
	body := maps.Clone(object.Body)
	body["spec"] = spec
	return body
}

func without(fields map[string]any, key string) map[string]any {
	fields = maps.Clone(fields)
	delete(fields, key)
	return fields
}

func (e *encoder) term(value any) *ast.Term {
	switch value := value.(type) {
	case *ast.Term:
		return value
	case string:
		return ast.StringTerm(value)
	case bool:
		return ast.InternedTerm(value)
	case int:
		return ast.InternedTerm(value)
	case float64:
		return ast.FloatNumberTerm(value)
	case []any:
		items := make([]*ast.Term, len(value))
		for i, item := range value {
			items[i] = e.term(item)
		}
		return ast.ArrayTerm(items...)
	case map[string]any:
		return e.object(value)
	}
	return ast.NullTerm()
}

// object masks Secrets at any depth, as templates and chart values hold them too.
func (e *encoder) object(fields map[string]any) *ast.Term {
	isSecret := fields["kind"] == "Secret"
	items := make([][2]*ast.Term, 0, len(fields))
	for key, value := range fields {
		switch {
		case isSecret && (key == "data" || key == "stringData"):
			value = masked(value)
		case key == "kubectl.kubernetes.io/last-applied-configuration": // It repeats the whole object.
			value = mask
		}
		name := e.keys[key]
		if name == nil {
			name = ast.StringTerm(key)
			e.keys[key] = name
		}
		items = append(items, ast.Item(name, e.term(value)))
	}
	return ast.ObjectTerm(items...)
}

func masked(data any) any {
	entries, ok := data.(map[string]any)
	if !ok && data != nil {
		return mask
	}
	hidden := make(map[string]any, len(entries))
	for key := range entries {
		hidden[key] = mask
	}
	return hidden
}
