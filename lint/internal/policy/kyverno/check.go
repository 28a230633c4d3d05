package kyverno

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/condition"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/dialect"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// Check returns the faults of a policy, and nothing for another object. A policy that has any does not run, and the
// others still do. It parses expressions, and makes no programs of them.
func Check(object policy.Object) []policy.Denial {
	if !IsPolicy(object.Body.GroupKind()) {
		return nil
	}
	return append(ruleFaults(object), expressionFaults(object)...)
}

// fault takes the mode Enforce if Kyverno certainly turns the policy down. With Warn it may store the policy and fail to
// run it, or have what synclint lacks.
func fault(object policy.Object, mode policy.Mode, field, message string) policy.Denial {
	ref := policy.Ref{Kind: object.Body.Kind(), Name: object.Body.Name()}
	return policy.Denial{Policy: ref, Kind: policy.Broken, Mode: mode, Fields: []string{field}, Message: oneLine(message)}
}

// visit calls a function for each known value below a field.
func visit(object policy.Object, field string, v any, see func(field string, v any)) {
	if _, isUnknown := object.Unknown[field]; isUnknown {
		return
	}
	see(field, v)
	switch v := v.(type) {
	case manifest.Map:
		for _, key := range manifest.SortedKeys(v) {
			visit(object, field+manifest.Pointer(key), v[key], see)
		}
	case []any:
		for i, item := range v {
			visit(object, manifest.Index(field, i), item, see)
		}
	}
}

// ruleFaults returns what Kyverno refuses in a ClusterPolicy or a Policy.
func ruleFaults(object policy.Object) []policy.Denial {
	var faults []policy.Denial
	refuse := func(field, message string) { faults = append(faults, fault(object, policy.Enforce, field, message)) }
	spec := manifest.MapAt(object.Body, "spec")
	var names []string
	for i, written := range manifest.Maps(spec, "rules") {
		at := manifest.Index("/spec/rules", i)
		name := manifest.String(written, "name")
		if slices.Contains(names, name) && len(object.UnknownAt(at+"/name")) == 0 {
			refuse(at+"/name", fmt.Sprintf("duplicate rule name %q", name))
		}
		names = append(names, name)
		for j, entry := range manifest.Maps(written, "verifyImages") {
			action := entry["failureAction"]
			if action == nil {
				action = spec["validationFailureAction"]
			}
			if !isEnforce(action) && entry["mutateDigest"] != false && !isUnsure(object, at) {
				refuse(manifest.Index(at+"/verifyImages", j)+"/mutateDigest", "mutateDigest must be set to false for the failure action Audit")
			}
		}
		visit(object, at, written, func(field string, v any) {
			if err := checkRulePart(strings.TrimPrefix(field, at), v); err != nil {
				refuse(field, err.Error())
			}
		})
	}
	return faults
}

// checkRulePart takes a pointer into a rule.
func checkRulePart(field string, v any) error {
	text, isText := v.(string)
	// Kyverno does not read these as they stand.
	isOpaque := manifest.Within(field, "/validate/cel") || manifest.Within(field, "/generate") || manifest.Within(field, "/verifyImages")
	if !isText || isOpaque {
		return nil
	}
	isInCondition := strings.Contains(field, "/preconditions/") || strings.Contains(field, "/deny/conditions/")
	if isInCondition && strings.HasSuffix(field, "/operator") && !strings.Contains(field, "/value/") && !condition.IsOperator(text) {
		return fmt.Errorf("%q is no operator", text)
	}
	for start, end := findVariable(text); start >= 0; start, end = findVariable(text) {
		query, _ := queryOf(text[start:end])
		err := jmes.Check(query)
		if _, isUnknown := value.MissingIn(err); err != nil && !isUnknown {
			return err
		}
		text = text[end:]
	}
	return nil
}

// expressionFaults returns the CEL that does not compile.
func expressionFaults(object policy.Object) []policy.Denial {
	kind := object.Body.GroupKind()
	if strings.HasSuffix(kind.Kind, "ImageValidatingPolicy") {
		return nil // Its functions are not declared here.
	}
	var faults []policy.Denial
	visit(object, "/spec", object.Body["spec"], func(field string, v any) {
		text, isText := v.(string)
		isCEL := kind.Group == celGroup || strings.Contains(field, "/validate/cel/") || strings.Contains(field, "/celPreconditions/")
		isExpression := strings.HasSuffix(field, "/expression") || strings.HasSuffix(field, "Expression")
		if !isText || !isCEL || !isExpression || text == "" {
			return
		}
		if failure, isFault := errors.AsType[*dialect.Error](dialect.Check(text)); isFault {
			mode := policy.Warn
			if failure.IsSyntax && kind.Group == celGroup {
				mode = policy.Enforce
			}
			faults = append(faults, fault(object, mode, field, failure.Message))
		}
	})
	return faults
}
