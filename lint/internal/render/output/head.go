package output

import "github.com/synclint/synclint/lint/internal/manifest"

// Head repeats what every stage asks of every object. Looking that up in thousands of bodies, again and again, would
// take a fifth of a warm run. It is zero for an object that no render has returned.
type Head struct {
	_           struct{} `cbor:",toarray"`
	Group, Kind string
	Name        string
	// Size is the length of the body's JSON.
	Size int
}

// Finish gives each object its Head. The bodies must not change afterwards.
func (r *Result) Finish() {
	for i, object := range r.Objects {
		kind := object.Body.GroupKind()
		r.Objects[i].Head = Head{Group: kind.Group, Kind: kind.Kind, Name: object.Body.Name(), Size: manifest.JSONSize(manifest.Map(object.Body))}
	}
}

// GroupKind is that of the body.
func (o *Object) GroupKind() manifest.GroupKind {
	if o.Head.Size == 0 {
		return o.Body.GroupKind()
	}
	return manifest.GroupKind{Group: o.Head.Group, Kind: o.Head.Kind}
}

// Name is that of the body.
func (o *Object) Name() string {
	if o.Head.Size == 0 {
		return o.Body.Name()
	}
	return o.Head.Name
}
