package verdict

import (
	"fmt"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// filler gives every field a value of its own.
type filler struct {
	t     *testing.T
	count int
}

func (f *filler) fill(v reflect.Value) {
	f.count++
	if v.Type() == reflect.TypeFor[resource.Quantity]() {
		v.Set(reflect.ValueOf(resource.MustParse(fmt.Sprint(f.count, "Mi"))))
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				f.fill(value)
			} else if field.Name != "_" {
				f.t.Errorf("%s.%s is not exported, so a stored verdict would lack it", v.Type(), field.Name)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		f.fill(v.Index(0))
	case reflect.Array:
		f.fill(v.Index(0))
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(item)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case reflect.Interface:
		v.Set(reflect.ValueOf(manifest.Map{"a": []any{f.count, -1, 0.5, "\xff", nil, true, manifest.Map{}}}))
	case reflect.String:
		v.SetString(fmt.Sprint(f.count))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1 + f.count%100).Convert(v.Type()))
	}
}

// An embedded struct's field is lost if another has its name, and nothing but this test would say so.
func TestEveryFieldOfAVerdictIsStored(t *testing.T) {
	whole := &Verdict{}
	(&filler{t: t}).fill(reflect.ValueOf(whole).Elem())
	data, err := encoding.Marshal(whole)
	if err != nil {
		t.Fatal(err)
	}
	stored := decode(data)
	for i, facet := range whole.Read.Facets {
		if stored.Read.Facets[i] != facet {
			t.Errorf("stored %v as %v", facet, stored.Read.Facets[i])
		}
	}
	stored.Read.Facets, whole.Read.Facets = nil, nil
	if !equality.Semantic.DeepEqual(stored, whole) {
		t.Errorf("stored\n%s\nas\n%s", manifest.JSON(whole), manifest.JSON(stored))
	}
	if decode(data[:len(data)/2]) != nil {
		t.Error("half a verdict decodes")
	}
}
