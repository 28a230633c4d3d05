// Package mutator is the catalogue of things that change an object after Argo CD has applied it, and of charts whose
// output is known to drift. Both are data: the built-in entries are in the YAML files here, and users add their own.
package mutator

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Stage is when a change is made. It decides whether a server-side dry run sees it.
type Stage string

// The stages.
const (
	// Controller changes the stored object later.
	Controller Stage = "controller"
	// Webhook and Server change the object as it is written.
	Webhook Stage = "webhook"
	Server  Stage = "server"
)

// Mutator is something that changes objects of certain kinds.
type Mutator struct {
	ID       string   `json:"id" required:"true" doc:"Name of the entry, in kebab case."`
	Kinds    []string `json:"kinds" required:"true" doc:"Kinds that it changes, as group/Kind, or Kind in the core group. Globs are allowed."`
	Mentions []string `json:"mentions" doc:"Saves time: the entry is tried only if some key in the object contains one of these."`
	Trigger  *Trigger `json:"trigger" doc:"Another object on the cluster that sets the change off. The expressions see it as $trigger."`
	Change   string   `json:"change" required:"true" doc:"jq expression that turns the stored object into the changed one. No output means no change."`
	By       Stage    `json:"by" enum:"controller,webhook,server" doc:"Who makes the change. The default is controller."`
	Managers []string `json:"managers" doc:"Field managers under which a controller writes, for managedFieldsManagers. Empty means unknown."`
	Cause    string   `json:"cause" required:"true" doc:"What happens, to end the sentence \"... will stay OutOfSync:\"."`
	Remedy   string   `json:"remedy" doc:"The change to the manifest that avoids it. Without one, ignoring the field is advised."`
	Ignore   string   `json:"ignore" doc:"The narrowest jq path for ignoreDifferences, if the changed fields' own paths will not do."`
	Respect  bool     `json:"respect" doc:"A sync that undoes the change does harm, so ignoring it also needs RespectIgnoreDifferences=true."`
	Doubt    string   `json:"doubt" doc:"What the change depends on that the repository cannot show. It makes the finding a warning."`
	Certain  string   `json:"certain" doc:"jq condition under which the doubt does not apply."`
	Product  string   `json:"product" doc:"Product whose version bounds the entry."`
	Versions string   `json:"versions" doc:"Semver range of the product's versions that make the change."`
	Gone     bool     `json:"gone" doc:"Only long-gone versions do this, so the repository must show such a version."`
	Platform string   `json:"platform" enum:"openshift,aks,gke-autopilot" doc:"Platform on which alone it happens."`
	Source   string   `json:"source" doc:"Link to the evidence."`
}

// Trigger finds the objects that another object makes a mutator change.
type Trigger struct {
	Kinds   []string `json:"kinds" required:"true" doc:"Kinds of the other object."`
	Targets string   `json:"targets" required:"true" doc:"jq expression that gives {kind, name} for each object that it names, with a namespace if that is not its own."`
}

// Hazard stands in for a chart that is not at hand, with the objects of it that are known to drift.
type Hazard struct {
	ID       string   `json:"id" required:"true" doc:"Name of the entry, in kebab case."`
	Charts   []string `json:"charts" required:"true" doc:"Names of the charts."`
	Hints    []string `json:"hints" doc:"Substrings of the repository URL, of which one must match. Empty matches any."`
	Versions string   `json:"versions" doc:"Semver range of the chart's versions."`
	Objects  string   `json:"objects" required:"true" doc:"jq expression that gives, from the values, the parts of objects that the chart renders. It can use $release and $namespace. The string \"<random>\" marks a value that differs at each render."`
	Cause    string   `json:"cause" doc:"Why the random values are there."`
	Remedy   string   `json:"remedy" doc:"The values that avoid the drift."`
	Source   string   `json:"source" doc:"Link to the evidence."`
}

// Random marks a value in a Hazard's objects that differs from one render to the next.
const Random = "<random>"

// Catalogue is a set of entries.
type Catalogue struct {
	Mutators []Mutator `json:"mutators"`
	Hazards  []Hazard  `json:"hazards"`
}

//go:embed *.yaml
var data embed.FS

// BuiltIn returns the embedded entries.
func BuiltIn() Catalogue { return builtIn() }

var builtIn = sync.OnceValue(func() (all Catalogue) {
	files, _ := data.ReadDir(".") // The files are part of the program, and a test reads them strictly.
	for _, file := range files {
		var part Catalogue
		text, _ := data.ReadFile(file.Name())
		_ = yaml.Unmarshal(text, &part)
		all.Mutators, all.Hazards = append(all.Mutators, part.Mutators...), append(all.Hazards, part.Hazards...)
	}
	return all
})

func matchesKind(patterns []string, kind manifest.GroupKind) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		group, name, grouped := strings.Cut(pattern, "/")
		if !grouped {
			return pattern == "*" || kind.Group == "" && pattern == kind.Kind
		}
		return argocd.Glob(group, kind.Group) && argocd.Glob(name, kind.Kind)
	})
}

// Changes reports whether the entry is about a kind.
func (m *Mutator) Changes(kind manifest.GroupKind) bool { return matchesKind(m.Kinds, kind) }

// IsTriggeredBy reports whether objects of a kind can set the entry off.
func (m *Mutator) IsTriggeredBy(kind manifest.GroupKind) bool {
	return m.Trigger != nil && matchesKind(m.Trigger.Kinds, kind)
}

// Target is an object that a trigger names.
type Target struct{ Kind, Namespace, Name string }

// Targets returns the objects that trigger names.
func (m *Mutator) Targets(trigger manifest.Object) []Target {
	var targets []Target
	for _, output := range run(m.Trigger.Targets, trigger, nil) {
		if named, ok := output.(manifest.Map); ok {
			target := Target{manifest.String(named, "kind"), manifest.String(named, "namespace"), manifest.String(named, "name")}
			if _, given := named["namespace"]; !given {
				target.Namespace = trigger.Namespace()
			}
			targets = append(targets, target)
		}
	}
	return targets
}

// Apply returns the changed object, or nil, and whether the change is beyond doubt.
func (m *Mutator) Apply(object, trigger manifest.Object) (changed manifest.Object, certain bool) {
	if len(m.Mentions) > 0 && !mentions(manifest.Map(object), m.Mentions) {
		return nil, false
	}
	outputs := run(m.Change, object, trigger)
	if len(outputs) != 1 || manifest.Equal(outputs[0], manifest.Map(object)) {
		return nil, false
	}
	changed, _ = manifest.Normalize(outputs[0]).(manifest.Map)
	return changed, m.Doubt == "" || m.Certain != "" && slices.ContainsFunc(run(m.Certain, object, trigger), func(v any) bool { return v == true })
}

// run gives nothing for an object that the expression fails on: it is not of the shape that the entry is about.
func run(expression string, input, trigger manifest.Map) []any {
	program, err := jq.Compile(helpers+expression, "$trigger")
	if err != nil {
		return nil
	}
	outputs, _ := program.Run(jq.DefaultTimeout, input, trigger)
	return outputs
}

// helpers are the jq functions that entries can use.
const helpers = `def fill(f; $value): if (f == null) then f = $value else . end;
def dropzero(f): reduce (try path(f)) as $p (.; if (getpath($p) | IN(false, 0, "", [], {})) then delpaths([$p]) else . end);
def podspec: .spec | (.jobTemplate.spec.template.spec // .template.spec // .) | objects;
`

func mentions(value any, words []string) bool {
	switch value := value.(type) {
	case manifest.Map:
		for key, item := range value {
			if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) }) || mentions(item, words) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return mentions(item, words) })
	}
	return false
}

// InRange reports whether a version lies in a range. An empty range holds every version.
func InRange(versions string, version *semver.Version) bool {
	if versions == "" {
		return true
	}
	allowed, err := semver.NewConstraint(versions)
	release, _ := version.SetPrerelease("") // Clearing it cannot fail.
	return err == nil && allowed.Check(&release)
}

// Matches reports whether the hazard is about a chart. A version that is a range gets the benefit of the doubt.
func (h *Hazard) Matches(name, repository, version string) bool {
	if !slices.Contains(h.Charts, name) || len(h.Hints) > 0 && !slices.ContainsFunc(h.Hints, func(hint string) bool { return strings.Contains(repository, hint) }) {
		return false
	}
	parsed, err := semver.NewVersion(strings.NewReplacer("*", "0", "x", "0", "^", "", "~", "").Replace(version))
	return h.Versions == "" || err == nil && InRange(h.Versions, parsed)
}

// StandIns returns the objects that the chart would render with these values.
func (h *Hazard) StandIns(values manifest.Map, release, namespace string) []manifest.Object {
	program, err := jq.Compile(h.Objects, "$release", "$namespace")
	if err != nil {
		return nil
	}
	outputs, _ := program.Run(jq.DefaultTimeout, manifest.Merge(nil, values), release, namespace) // The values are not of the expected shape.
	var objects []manifest.Object
	for _, output := range outputs {
		if object, ok := manifest.Normalize(output).(manifest.Map); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

func check(field, expression string, variables ...string) error {
	if _, err := jq.Compile(helpers+expression, variables...); expression != "" && err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

func checkRange(versions string) error {
	if _, err := semver.NewConstraint(versions); versions != "" && err != nil {
		return fmt.Errorf("versions: %q is not a semver range", versions)
	}
	return nil
}

// Validate reports expressions and ranges that do not parse.
func (m Mutator) Validate() error {
	err := errors.Join(check("change", m.Change, "$trigger"), check("certain", m.Certain, "$trigger"), check("ignore", m.Ignore), checkRange(m.Versions))
	if m.Trigger != nil {
		err = errors.Join(err, check("trigger.targets", m.Trigger.Targets, "$trigger"))
	}
	return err
}

// Validate reports expressions and ranges that do not parse.
func (h Hazard) Validate() error {
	return errors.Join(check("objects", h.Objects, "$release", "$namespace"), checkRange(h.Versions))
}
