package rego

import (
	"fmt"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// reads says which optional parts of their input some policies can read. The others are neither built nor put into the
// cache's keys, so that a policy pays only for what it uses.
type reads struct {
	file, base bool
	// packages holds the first name of each package's path. It is nil for the built-in policies, which have no data.
	packages map[string]bool
	// dataKeys holds the other keys of data that are referred to, each with the place of a reference. anyData is set if
	// a key is computed.
	dataKeys map[string]string
	anyData  bool
}

func (r reads) isBuiltIn() bool { return r.packages == nil }

// readsOf takes compiled modules, whose imports are resolved. A key of the input counts as read wherever its name is
// written, as it may get there through a variable or object.get.
func readsOf(modules map[string]*ast.Module) reads {
	r := reads{packages: map[string]bool{}, dataKeys: map[string]string{}}
	for _, module := range modules {
		r.packages[keyOf(module.Package.Path)] = true
	}
	swapped := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		for _, rule := range modules[name].Rules {
			ast.WalkTerms(rule, func(term *ast.Term) bool {
				r.note(term, fmt.Sprintf("%s:%d", name, rule.Location.Row))
				return false
			})
			ast.WalkWiths(rule, func(with *ast.With) bool {
				if target, isRef := with.Target.Value.(ast.Ref); isRef && target.HasPrefix(ast.DefaultRootRef) {
					swapped[keyOf(target)] = true
				}
				return false
			})
		}
	}
	// A policy that gives a key its own value may still read the file's elsewhere, but needs none.
	for key := range swapped {
		r.anyData = r.anyData || !r.packages[key]
		delete(r.dataKeys, key)
	}
	return r
}

func (r *reads) note(term *ast.Term, place string) {
	switch value := term.Value.(type) {
	case ast.String:
		r.file = r.file || value == "file"
		r.base = r.base || value == "base" || value == "compared"
	case ast.Ref:
		if !value.HasPrefix(ast.DefaultRootRef) {
			return
		}
		key := keyOf(value)
		r.anyData = r.anyData || key == ""
		if key != "" && !r.packages[key] && r.dataKeys[key] == "" {
			r.dataKeys[key] = place
		}
	}
}

// keyOf returns the key that follows data in a reference, or "" if there is none or it is computed.
func keyOf(ref ast.Ref) string {
	if len(ref) < 2 {
		return ""
	}
	key, _ := ref[1].Value.(ast.String)
	return string(key)
}
