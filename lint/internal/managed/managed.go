// Package managed reads an object's managedFields: which field manager wrote what.
package managed

import (
	"bytes"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// Entry is what one manager wrote in one way.
type Entry struct {
	Manager string
	// Applied is set for a server-side apply, and not for an update or a patch.
	Applied           bool
	Subresource, Time string
	Set               *fieldpath.Set
}

// Fields is the managedFields of one object.
type Fields struct {
	Entries []Entry
	// Shape is what the entries give away of the kind's schema: which lists have keys.
	Shape *schema.Schema
}

// Of reads an object's managedFields. It passes over an entry that no API server would have written.
func Of(object manifest.Object) Fields {
	fields := Fields{Shape: &schema.Schema{}}
	for _, entry := range manifest.Maps(object, "metadata", "managedFields") {
		set := fieldpath.NewSet()
		written := manifest.MapAt(entry, "fieldsV1")
		if written == nil || set.FromJSON(bytes.NewReader(manifest.JSON(written))) != nil {
			continue
		}
		fields.Entries = append(fields.Entries, Entry{
			Manager:     manifest.String(entry, "manager"),
			Applied:     entry["operation"] == "Apply",
			Subresource: manifest.String(entry, "subresource"),
			Time:        manifest.String(entry, "time"),
			Set:         set,
		})
		set.Iterate(func(path fieldpath.Path) { learn(fields.Shape, path) })
	}
	return fields
}

// learn adds a path to a shape.
func learn(shape *schema.Schema, path fieldpath.Path) {
	for _, element := range path {
		if name := element.FieldName; name != nil {
			if shape.Properties == nil {
				shape.Properties = map[string]*schema.Schema{}
			}
			if shape.Properties[*name] == nil {
				shape.Properties[*name] = &schema.Schema{}
			}
			shape = shape.Properties[*name]
			continue
		}
		if shape.Items == nil {
			*shape = listOf(element)
		}
		shape = shape.Items
	}
}

func listOf(item fieldpath.PathElement) schema.Schema {
	list := schema.Schema{Items: &schema.Schema{}}
	switch {
	case item.Key != nil:
		list.ListType = schema.ListMap
		for _, key := range *item.Key {
			list.ListKeys = append(list.ListKeys, key.Name)
		}
	case item.Value != nil:
		list.ListType = schema.ListSet
	}
	return list
}

// Owners returns the entries that own a field which an object has, or anything in it. An atomic list or map is owned
// whole.
func (f Fields) Owners(object manifest.Map, field string) []Entry {
	path := f.pathOf(object, field)
	if len(path) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Entries), func(entry Entry) bool { return !touches(entry.Set, path) })
}

// Claimants returns the entries that own exactly a field which an object has, and not merely a list that holds it.
func (f Fields) Claimants(object manifest.Map, field string) []Entry {
	if len(f.pathOf(object, field)) < len(manifest.Keys(field)) {
		return nil
	}
	return f.Owners(object, field)
}

// pathOf turns a pointer into a path, as far down as the managers tell fields apart. It is nil if nobody owns the field.
func (f Fields) pathOf(object manifest.Map, field string) (path fieldpath.Path) {
	shape := f.Shape
	var at any = object
	for _, key := range manifest.Keys(field) {
		child, has := manifest.Child(at, key)
		switch {
		case !has || shape == nil:
			return nil
		case shape.ListType == schema.ListMap:
			path = append(path, keyOf(child, shape.ListKeys))
			shape = shape.Items
		case shape.ListType == schema.ListSet:
			return append(path, fieldpath.PathElement{Value: new(value.NewValueInterface(child))})
		case shape.Properties == nil:
			return path
		default:
			path = append(path, fieldpath.PathElement{FieldName: &key})
			shape = shape.Properties[key]
		}
		at = child
	}
	return path
}

func keyOf(item any, names []string) fieldpath.PathElement {
	var key value.FieldList
	for _, name := range names {
		if part, has := manifest.Child(item, name); has {
			key = append(key, value.Field{Name: name, Value: value.NewValueInterface(part)})
		}
	}
	return fieldpath.PathElement{Key: &key}
}

// touches reports whether a set has a path, or one below it.
func touches(set *fieldpath.Set, path fieldpath.Path) bool {
	if set.Has(path) {
		return true
	}
	for _, element := range path {
		below, has := set.Children.Get(element)
		if !has {
			return false
		}
		set = below
	}
	return true
}
