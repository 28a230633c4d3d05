package rego

import (
	"crypto/sha256"
	"fmt"

	"github.com/synclint/synclint/lint"
)

// view is an Application, with those optional parts of its input that the policies read.
type view struct {
	application *lint.Application
	reads       reads
	// isCompared is set if an object without a base version is known to be new. before is nil for a new Application.
	isCompared bool
	before     *lint.Application
}

func (r *run) viewOf(application *lint.Application) view {
	v := view{application: application, reads: r.reads}
	if r.reads.base && r.repository.Base() != nil && !application.IsUnreached() {
		v.before = application.AtBase()
		v.isCompared = isKnownAtBase(application)
	}
	return v
}

// isKnownAtBase reports whether the base shows all of an Application or, for a new one, of what would have led to it.
func isKnownAtBase(application *lint.Application) bool {
	seen := map[*lint.Application]bool{}
	for ; application != nil && !seen[application]; application = application.Manifest.Application {
		if before := application.AtBase(); before != nil {
			return before.Coverage() == lint.FullCoverage
		}
		seen[application] = true
	}
	return true
}

// describe returns the Application as policies see it, with its objects numbered from id.
func (v view) describe(id int) map[string]any {
	earlier := v.earlierObjects()
	objects := make([]any, len(objectsOf(v.application)))
	for i, object := range objectsOf(v.application) {
		described := v.describeObject(object, v.bodyOf(object))
		described["id"] = id + 1 + i
		if before := earlier[object.Resource]; before != nil {
			described["base"] = v.describeObject(before, withoutSchemas(before))
		}
		objects[i] = described
	}
	described := facts(v.application)
	described["objects"] = objects
	if v.reads.base {
		described["compared"] = v.isCompared
	}
	if !v.application.IsUnreached() {
		described["manifest"] = v.describeManifest(id)
	}
	return described
}

func (v view) bodyOf(object *lint.Object) map[string]any {
	if v.reads.isBuiltIn() && object.Group != "argoproj.io" {
		return outline(object.Body)
	}
	return withoutSchemas(object)
}

func (v view) describeManifest(id int) map[string]any {
	described := v.describeObject(v.application.Manifest, manifestBody(v.application))
	described["id"] = id
	if v.before != nil {
		described["base"] = v.describeObject(v.before.Manifest, manifestBody(v.before))
	}
	return described
}

func (v view) describeObject(object *lint.Object, body map[string]any) map[string]any {
	described := objectFacts(object, body)
	if v.reads.file {
		described["file"] = object.File()
	}
	return described
}

// earlierObjects returns what the Application rendered at the base. Of several with one name the last counts, as it
// does in a sync.
func (v view) earlierObjects() map[lint.Resource]*lint.Object {
	if v.before == nil {
		return nil
	}
	earlier := map[lint.Resource]*lint.Object{}
	for _, object := range objectsOf(v.before) {
		earlier[object.Resource] = object
	}
	return earlier
}

// appendKey adds to a key of the cache all of the input that Repository.Remember does not account for.
func (v view) appendKey(key []byte) []byte {
	if !v.reads.file && !v.reads.base {
		return key
	}
	sum := sha256.New()
	if v.reads.file {
		for _, s := range subjectsOf(v.application) {
			fmt.Fprintf(sum, "%q", s.object.File())
		}
	}
	fmt.Fprintf(sum, "%t", v.isCompared)
	if v.before != nil {
		fmt.Fprintf(sum, "%#v", v.describeObject(v.before.Manifest, manifestBody(v.before)))
		for _, object := range objectsOf(v.before) {
			fmt.Fprintf(sum, "%#v", v.describeObject(object, withoutSchemas(object)))
		}
	}
	return sum.Sum(key)
}
