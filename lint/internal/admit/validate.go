package admit

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// validation is what the API server says of a request under all the schemas that were tried so far.
type validation struct {
	apiserver.Verdict
	// tried is set after the first of them.
	tried bool
}

// isSettled reports whether no further schema can change the verdict. Compiling one takes long.
func (v *validation) isSettled() bool { return v.tried && len(v.Refusals) == 0 }

// add keeps the refusals that one more schema makes too.
func (v *validation) add(verdict apiserver.Verdict) {
	if !v.tried {
		*v = validation{verdict, true}
		return
	}
	v.Refusals = apiserver.Common(v.Refusals, verdict.Refusals)
}

// validate checks the mutated object.
func (c *chain) validate() {
	c.recheckTypes()
	if c.IsOutline || c.validation.isSettled() {
		return
	}
	request := apiserver.Request{Object: c.sent(), Unknown: c.unknownFields()}
	content, isKept := c.contentOf(request)
	if isKept && c.Allowed.Has(content) && allowsRest(content, request.Object) {
		c.validation.add(apiserver.Verdict{})
		return
	}
	validators := c.Validators()
	if len(validators) == 0 {
		validators = []*apiserver.Schema{nil}
	}
	for _, request.Schema = range validators {
		if c.validation.isSettled() {
			return
		}
		verdict := c.cluster.Server().Validate(request)
		c.validation.add(verdict)
		if isKept && len(verdict.Refusals) == 0 && verdict.Undecided == nil {
			c.Allowed.Add(content)
		}
	}
}

// Allowed remembers the objects that passed validation on a server of one version, by a digest of their content. Many
// Applications render the same ones.
type Allowed interface {
	Has(content Content) bool
	Add(content Content)
}

// Content sums up all of a request that its validation reads, but for what is quick to check again.
type Content struct {
	source.Digest
	// IsCustom is set for a CRD or a custom resource. Compiling its schema takes far longer than all else that is done
	// with an Application.
	IsCustom bool
}

// contentOf returns false if nothing is to be remembered.
func (c *chain) contentOf(request apiserver.Request) (content Content, isKept bool) {
	content.IsCustom = c.ValidatorsID != "" || request.Object.GroupKind() == manifest.CRD
	if c.Allowed == nil || !content.IsCustom && !c.builtIn {
		return content, false
	}
	essence := request.Object
	if content.IsCustom {
		essence = apiserver.Essence(essence)
	} else {
		for pointer := range c.Marks {
			essence = manifest.Set(essence, pointer, "")
		}
	}
	data, err := essence.MarshalBinary()
	content.Digest = sha256.Sum256(fmt.Appendf(data, "%q %q", c.ValidatorsID, request.Unknown))
	return content, err == nil
}

// allowsRest checks what a Content leaves out.
func allowsRest(content Content, object manifest.Object) bool {
	if content.IsCustom {
		return apiserver.AllowsMetadata(object)
	}
	return apiserver.AllowsMarks(object)
}

// recheckTypes forgets the wrong types that a mutation has mended. A custom resource's types are checked only after
// mutation, whereas a built-in kind with a wrong type does not decode.
func (c *chain) recheckTypes() {
	if c.builtIn || len(c.mutations) == 0 {
		return
	}
	remaining := shape(c.object, c.Schema, c.builtIn).violations
	c.Violations = slices.DeleteFunc(c.Violations, func(v Violation) bool {
		return v.Kind == WrongType && !slices.Contains(remaining, v)
	})
}

// sent returns the object with the namespace and marks that Argo CD sends it with. Applying drops a null, but keeps an
// empty list, which gets no default.
func (c *chain) sent() manifest.Object {
	object := manifest.Remove(c.object, "/metadata/namespace")
	for _, change := range c.shaping {
		if change.Kind != Dropped {
			continue
		}
		if value, _ := manifest.Lookup(object, change.Field); value == nil {
			object = manifest.Remove(object, change.Field)
		}
	}
	if c.Key.Namespace != "" {
		object = manifest.Set(object, "/metadata/namespace", c.Key.Namespace)
	}
	for pointer, mark := range c.Marks {
		object = manifest.Set(object, pointer, mark)
	}
	return object
}

// unknownFields returns those that will have another value. What a catalogued mutator writes only stands for one.
func (c *chain) unknownFields() []string {
	unknown := slices.Concat(c.Unstable, c.MadeUp)
	for _, change := range c.mutations {
		if change.Mutator != nil {
			unknown = append(unknown, change.Field)
		}
	}
	return unknown
}
