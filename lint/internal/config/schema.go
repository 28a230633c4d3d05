package config

import (
	"encoding/json"
	"reflect"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// JSONSchema describes the configuration for editors.
func JSONSchema() []byte {
	schema := describe(reflect.TypeFor[Config](), "")
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", FileName
	manifest.MapAt(schema, "properties", "version")["const"] = Version
	text, _ := json.MarshalIndent(schema, "", "  ") // It holds only JSON values.
	return append(text, '\n')
}

func describe(goType reflect.Type, tag reflect.StructTag) manifest.Map {
	schema := manifest.Map{}
	switch goType.Kind() {
	case reflect.Pointer:
		return describe(goType.Elem(), tag)
	case reflect.Struct:
		properties, required := manifest.Map{}, []string{}
		for field := range goType.Fields() {
			properties[field.Tag.Get("json")] = describe(field.Type, field.Tag)
			if field.Tag.Get("required") != "" {
				required = append(required, field.Tag.Get("json"))
			}
		}
		schema = manifest.Map{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	case reflect.Map:
		schema = manifest.Map{"type": "object", "additionalProperties": describe(goType.Elem(), "")}
	case reflect.Slice:
		schema = manifest.Map{"type": "array", "items": describe(goType.Elem(), "")}
	case reflect.String:
		schema["type"] = []string{"string", "number", "boolean"} // Any scalar is read as its text.
		if choices := enum(goType, tag); choices != nil {
			schema = manifest.Map{"enum": choices}
		}
	case reflect.Bool:
		schema["type"] = "boolean"
	case reflect.Int:
		schema["type"] = "integer"
	}
	if doc := tag.Get("doc"); doc != "" {
		schema["description"] = doc
	}
	return schema
}
