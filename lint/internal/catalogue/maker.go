package catalogue

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Made is an object that comes to exist in the namespace of another, once that has been applied and acted on.
type Made struct {
	Kind manifest.GroupKind
	Name string
	// Scripted marks what is only read from a "kubectl create" in a Job's command.
	Scripted bool
}

// secretMaker says which Secret the controller of a kind makes.
type secretMaker struct {
	// Name holds pointers. The first field that is set, followed by Suffix, is the Secret's name.
	Name   []string `yaml:"name"`
	Suffix string   `yaml:"suffix"`
	// Unless stops it if Field is set, and, given In, to one of those values.
	Unless *struct {
		Field string   `yaml:"field"`
		In    []string `yaml:"in"`
	} `yaml:"unless"`
}

// Makes returns what an object brings about, apart from itself.
func Makes(kind manifest.GroupKind, body manifest.Object) []Made {
	if kind == (manifest.GroupKind{Group: "batch", Kind: "Job"}) {
		return scripted(body)
	}
	maker := relations().SecretMakers[kind.String()]
	if maker.isOff(body) {
		return nil
	}
	for _, field := range maker.Name {
		value, _ := manifest.Lookup(body, field)
		if name := manifest.Text(value); name != "" {
			return []Made{{Kind: manifest.Secret, Name: name + maker.Suffix}}
		}
	}
	return nil
}

func (m secretMaker) isOff(body manifest.Object) bool {
	if m.Unless == nil {
		return false
	}
	value, _ := manifest.Lookup(body, m.Unless.Field)
	if m.Unless.In == nil {
		return value != nil
	}
	return slices.Contains(m.Unless.In, manifest.Text(value))
}

var kubectlCreate = regexp.MustCompile(
	`\bcreate\s+(secret\s+(?:generic|tls|docker-registry)|configmap|cm)\s+["']?([a-z0-9][a-z0-9.-]*)`)

func scripted(job manifest.Object) []Made {
	var made []Made
	pod, _ := PodSpec(job)
	for _, container := range containers(pod) {
		words := slices.Concat(manifest.Strings(container, "command"), manifest.Strings(container, "args"))
		for _, match := range kubectlCreate.FindAllStringSubmatch(strings.Join(words, " "), -1) {
			kind := manifest.ConfigMap
			if strings.HasPrefix(match[1], "secret") {
				kind = manifest.Secret
			}
			made = append(made, Made{Kind: kind, Name: match[2], Scripted: true})
		}
	}
	return made
}
