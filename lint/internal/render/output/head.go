package output

import "github.com/synclint/synclint/lint/internal/manifest"

// Head repeats what every stage asks of every object. Looking that up in thousands of bodies, again and again, would
// take a third of a warm run. It is zero for an object that no render has returned.
type Head struct {
	_                struct{} `cbor:",toarray"`
	APIVersion, Kind string
	Namespace, Name  string
	IsAnnotated      bool
	// HasContainers is set if spec.template.spec has any, as that of most workloads does.
	HasContainers bool
	// HasOddMarks is set if a label or an annotation is no string.
	HasOddMarks bool
	// Size is the length of the body's JSON.
	Size int
}

// Finish gives each object its Head. The bodies must not change afterwards.
func (r *Result) Finish() {
	for i, object := range r.Objects {
		r.Objects[i].Head = headOf(object.Body)
		r.Objects[i].Head.Size = manifest.JSONSize(manifest.Map(object.Body))
	}
}

func headOf(body manifest.Object) Head {
	annotations := manifest.MapAt(body, "metadata", "annotations")
	return Head{
		APIVersion:    body.APIVersion(),
		Kind:          body.Kind(),
		Namespace:     body.Namespace(),
		Name:          body.Name(),
		IsAnnotated:   len(annotations) > 0,
		HasContainers: len(manifest.List(body, "spec", "template", "spec", "containers")) > 0,
		HasOddMarks:   hasNonString(annotations) || hasNonString(manifest.MapAt(body, "metadata", "labels")),
	}
}

func hasNonString(entries manifest.Map) bool {
	for _, value := range entries {
		if _, isString := value.(string); !isString {
			return true
		}
	}
	return false
}

func (o *Object) head() *Head {
	if o.Head.Size == 0 {
		return new(headOf(o.Body))
	}
	return &o.Head
}

// APIVersion is that of the body.
func (o *Object) APIVersion() string { return o.head().APIVersion }

// GroupKind is that of the body.
func (o *Object) GroupKind() manifest.GroupKind {
	head := o.head()
	return manifest.GroupKind{Group: manifest.GroupOf(head.APIVersion), Kind: head.Kind}
}

// Name is that of the body.
func (o *Object) Name() string { return o.head().Name }

// DeclaredNamespace is that of the body.
func (o *Object) DeclaredNamespace() string { return o.head().Namespace }

// HasOddMarks reports whether a label or an annotation is no string.
func (o *Object) HasOddMarks() bool { return o.head().HasOddMarks }

// Containers returns those under spec.template.spec.
func (o *Object) Containers() []manifest.Map {
	if !o.head().HasContainers {
		return nil
	}
	return manifest.Maps(o.Body, "spec", "template", "spec", "containers")
}

// Annotated returns the body, or nil if it has no annotations. It serves code that reads nothing else.
func (o *Object) Annotated() manifest.Object {
	if !o.head().IsAnnotated {
		return nil
	}
	return o.Body
}
