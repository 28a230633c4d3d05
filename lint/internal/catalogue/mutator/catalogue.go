// Package mutator is the catalogue of things that change an object after Argo CD has applied it, and of charts whose
// output is known to drift. Both are data: the built-in entries are in the YAML files here, and users add their own.
package mutator

import (
	"embed"
	"sync"

	yaml "go.yaml.in/yaml/v3"
)

// Catalogue is a set of entries.
type Catalogue struct {
	Mutators []Mutator `json:"mutators"`
	Hazards  []Hazard  `json:"hazards"`
}

//go:embed *.yaml
var data embed.FS

// BuiltIn returns the embedded entries.
func BuiltIn() Catalogue { return builtIn() }

var builtIn = sync.OnceValue(readBuiltIn)

func readBuiltIn() (all Catalogue) {
	files, _ := data.ReadDir(".") // The files are part of the program, and a test reads them strictly.
	for _, file := range files {
		var part Catalogue
		text, _ := data.ReadFile(file.Name())
		_ = yaml.Unmarshal(text, &part)
		all.Mutators, all.Hazards = append(all.Mutators, part.Mutators...), append(all.Hazards, part.Hazards...)
	}
	return all
}
