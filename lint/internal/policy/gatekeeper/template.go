package gatekeeper

import (
	"errors"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper/regoeval"
)

// template is a ConstraintTemplate.
type template struct {
	policy.Object
	*code
}

// code is what a template runs. At most one of rego and cel is set.
type code struct {
	// field is where it stands in the template.
	field string
	parse func() error
	rego  func() (*regoeval.Program, error)
	cel   func() (*celProgram, error)
}

const targetField = "/spec/targets/0"

func definedKind(template policy.Object) string {
	return manifest.String(template.Body, "spec", "crd", "spec", "names", "kind")
}

func (c *Compiler) newTemplate(object policy.Object) *template {
	if len(object.UnknownAt(targetField)) > 0 {
		return &template{object, &code{}}
	}
	target := mapAt(object.Body, targetField)
	return &template{object, c.bySpec.Get(string(manifest.JSON(target)), func() *code { return readCode(target) })}
}

func mapAt(root manifest.Map, field string) manifest.Map {
	value, _ := manifest.Lookup(root, field)
	entries, _ := value.(manifest.Map)
	return entries
}

// readCode takes CEL before Rego, as Gatekeeper does.
func readCode(target manifest.Map) *code {
	regoField, regoSource := targetField, target
	for i, entry := range manifest.Maps(target, "code") {
		field := manifest.Index(targetField+"/code", i) + "/source"
		source := manifest.MapAt(entry, "source")
		switch manifest.String(entry, "engine") {
		case "K8sNativeValidation":
			return &code{field: field, cel: sync.OnceValues(func() (*celProgram, error) { return compileCEL(source) })}
		case "Rego":
			if manifest.String(target, "rego") == "" {
				regoField = field
				regoSource = source
			}
		}
	}
	sources := []regoeval.Source{{Name: regoField + "/rego", Text: manifest.String(regoSource, "rego")}}
	if sources[0].Text == "" {
		return &code{}
	}
	for i, lib := range manifest.Strings(regoSource, "libs") {
		sources = append(sources, regoeval.Source{Name: manifest.Index(regoField+"/libs", i), Text: lib})
	}
	isV1 := manifest.String(regoSource, "version") == "v1"
	return &code{
		field: sources[0].Name,
		parse: sync.OnceValue(func() error { return regoeval.Parse(sources, isV1) }),
		rego:  sync.OnceValues(func() (*regoeval.Program, error) { return regoeval.Compile(sources, isV1) }),
	}
}

// check returns the fault of a template. One that no constraint uses is not compiled: only its Rego is parsed.
func (s *Set) check(object policy.Object) []policy.Denial {
	t := s.compiler.newTemplate(object)
	isUsed := slices.ContainsFunc(s.constraints, func(c *constraint) bool { return c.Body.Kind() == definedKind(object) })
	var err error
	switch {
	case t.cel != nil && isUsed:
		_, err = t.cel()
	case t.rego != nil && isUsed:
		_, err = t.rego()
	case t.rego != nil:
		err = t.parse()
	}
	if err == nil {
		return nil
	}
	// The cluster's CEL may have functions that this one lacks.
	denial := policy.Denial{
		Policy:  refOf(object),
		Kind:    policy.Broken,
		Mode:    policy.Warn,
		Message: oneLine(err.Error()),
		Fields:  []string{t.field},
	}
	if fault, isRefused := errors.AsType[*regoeval.Fault](err); isRefused {
		denial.Mode = policy.Enforce
		denial.Fields = []string{fault.Source}
	}
	return []policy.Denial{denial}
}

// withDefaults gives a constraint's parameters the defaults in the template's schema.
func (t *template) withDefaults(constraint policy.Object) policy.Object {
	written := manifest.MapAt(t.Body, "spec", "crd", "spec", "validation", "openAPIV3Schema")
	schema, err := structuralOf(written)
	if err != nil || constraint.Body["spec"] == nil {
		return constraint
	}
	spec := manifest.Clone(manifest.MapAt(constraint.Body, "spec"))
	defaulting.Default(spec, &structural.Structural{Properties: map[string]structural.Structural{"parameters": *schema}})
	constraint.Body = manifest.Set(constraint.Body, "/spec", manifest.Normalize(spec))
	return constraint
}

func structuralOf(written manifest.Map) (*structural.Structural, error) {
	external, err := policy.Decode[apiextensionsv1.JSONSchemaProps](policy.Object{Body: written})
	if err != nil {
		return nil, err
	}
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &internal, nil); err != nil {
		return nil, err
	}
	return structural.NewStructural(&internal)
}
