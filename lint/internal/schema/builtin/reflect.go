package builtin

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/synclint/synclint/lint/internal/schema"
)

var (
	reflecting sync.Mutex
	reflected  = map[reflect.Type]*schema.Schema{}
	finished   sync.Map // reflect.Type to *schema.Schema
)

// Schema returns the shape of a built-in kind, or nil.
func Schema(apiVersion, kind string) *schema.Schema {
	if goType := goTypes()[versionKind{apiVersion, kind}]; goType != nil {
		return schemaOf(goType)
	}
	return nil
}

// Metadata returns the shape of every object's metadata.
func Metadata() *schema.Schema { return schemaOf(reflect.TypeFor[metav1.ObjectMeta]()) }

// KnownType returns the shape of a type as knownTypeFields names it, such as core/v1/PodSpec, or nil.
func KnownType(name string) *schema.Schema {
	if name == "core/Quantity" {
		return &schema.Schema{Type: schema.Quantity}
	}
	if name == "core/v1/ResourceList" {
		return schemaOf(reflect.TypeFor[corev1.ResourceList]())
	}
	// Every type that can be named is reachable from one of these.
	for _, kind := range []string{"Pod", "PodTemplate", "Service", "PersistentVolumeClaim", "ResourceQuota", "LimitRange"} {
		Schema("v1", kind)
	}
	reflecting.Lock()
	defer reflecting.Unlock()
	for goType, known := range reflected {
		if goType.PkgPath() == "k8s.io/api/core/v1" && "core/v1/"+goType.Name() == name {
			return known
		}
	}
	return nil
}

func schemaOf(goType reflect.Type) *schema.Schema {
	if known, ok := finished.Load(goType); ok {
		return known.(*schema.Schema)
	}
	reflecting.Lock()
	defer reflecting.Unlock()
	built := reflectType(goType)
	finished.Store(goType, built)
	return built
}

var scalarTypes = map[reflect.Kind]schema.Type{
	reflect.String: schema.String, reflect.Bool: schema.Boolean, reflect.Int: schema.Integer, reflect.Int32: schema.Integer,
	reflect.Int64: schema.Integer, reflect.Float64: schema.Number,
}

func reflectType(goType reflect.Type) *schema.Schema {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch goType {
	case reflect.TypeFor[resource.Quantity]():
		return &schema.Schema{Type: schema.Quantity}
	case reflect.TypeFor[intstr.IntOrString]():
		return &schema.Schema{Type: schema.IntOrString}
	case reflect.TypeFor[[]byte]():
		return &schema.Schema{Type: schema.Bytes}
	case reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrArray](), reflect.TypeFor[apiextensionsv1.JSONSchemaPropsOrBool]():
		// Where these hold an object, it is a schema.
		return &schema.Schema{Properties: reflectType(reflect.TypeFor[apiextensionsv1.JSONSchemaProps]()).Properties}
	}
	if reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return &schema.Schema{Open: true}
	}
	switch goType.Kind() {
	case reflect.Slice:
		return &schema.Schema{Type: schema.Array, Items: reflectType(goType.Elem())}
	case reflect.Map:
		return &schema.Schema{Type: schema.Object, Values: reflectType(goType.Elem())}
	case reflect.Struct:
		if reflected[goType] == nil {
			reflected[goType] = &schema.Schema{Type: schema.Object, Properties: map[string]*schema.Schema{}}
			addFields(reflected[goType], goType)
		}
		return reflected[goType]
	}
	return &schema.Schema{Type: scalarTypes[goType.Kind()]}
}

func addFields(object *schema.Schema, goType reflect.Type) {
	for field := range goType.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			addFields(object, field.Type)
			continue
		}
		if name == "" || name == "-" {
			continue
		}
		shape := reflectType(field.Type)
		// Only a struct's schema is shared, and no struct is left out for being empty.
		if kind := field.Type.Kind(); kind != reflect.Pointer && kind != reflect.Struct {
			shape.OmitsZero = strings.Contains(options, "omitempty")
		}
		if key := field.Tag.Get("patchMergeKey"); key != "" && shape.Type == schema.Array {
			shape.ListType, shape.ListKeys = schema.ListMap, append([]string{key}, secondKeys[key]...)
		}
		object.Properties[name] = shape
	}
}

// secondKeys completes the keys that struct tags give to those that server-side apply uses.
var secondKeys = map[string][]string{"port": {"protocol"}, "containerPort": {"protocol"}, "topologyKey": {"whenUnsatisfiable"}}
