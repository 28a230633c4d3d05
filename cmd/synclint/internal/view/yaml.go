package view

import yaml "go.yaml.in/yaml/v2"

// asYAML writes an object as kubectl does. It takes no detour through JSON, whose unescaped control characters the YAML
// parser would refuse.
func asYAML(body map[string]any) ([]byte, error) { return yaml.Marshal(body) }
