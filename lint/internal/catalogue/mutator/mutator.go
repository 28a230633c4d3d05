package mutator

import (
	"errors"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/wildcard"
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

// Kubernetes is the Product of an entry that the version of the cluster itself bounds.
const Kubernetes = "kubernetes"

// Mutator is something that changes objects of certain kinds.
type Mutator struct {
	ID       string   `json:"id" required:"true" doc:"Name of the entry, in kebab case."`
	Kinds    []string `json:"kinds" required:"true" doc:"Kinds that it changes, as group/Kind, or Kind in the core group. Globs are allowed."`
	Mentions []string `json:"mentions" doc:"Saves time: the entry is tried only if some key in the object contains one of these."`
	Trigger  *Trigger `json:"trigger" doc:"Another object on the cluster that sets the change off. The expressions see it as $trigger."`
	Program  *Program `json:"program" doc:"The controller that makes the change. The expressions see how it is run in $programs."`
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

func matchesKind(patterns []string, kind manifest.GroupKind) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		group, name, grouped := strings.Cut(pattern, "/")
		if !grouped {
			return pattern == "*" || kind.Group == "" && pattern == kind.Kind
		}
		return wildcard.Match(group, kind.Group) && wildcard.Match(name, kind.Kind)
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
	for _, output := range run(forMutators, m.Trigger.Targets, trigger, Setting{}.variables()...) {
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

// Setting is what an entry knows of an object's surroundings.
type Setting struct {
	Trigger manifest.Object
	// Namespace is the one that the object ends up in.
	Namespace string
	// Programs holds an Instance for each place where the repository shows the entry's Program to run.
	Programs []any
}

func (s Setting) variables() []any {
	return []any{manifest.Map(s.Trigger), s.Namespace, append([]any{}, s.Programs...)}
}

// Apply returns the changed object, or nil, and whether the change is beyond doubt.
func (m *Mutator) Apply(object manifest.Object, setting Setting) (changed manifest.Object, certain bool) {
	// A program may be told to act on objects that do not mention it.
	if len(setting.Programs) == 0 && len(m.Mentions) > 0 && !mentions(manifest.Map(object), m.Mentions) {
		return nil, false
	}
	outputs := run(forMutators, m.Change, object, setting.variables()...)
	if len(outputs) != 1 || manifest.Equal(outputs[0], manifest.Map(object)) {
		return nil, false
	}
	changed, _ = manifest.Normalize(outputs[0]).(manifest.Map)
	if m.Doubt == "" || m.Certain == "" {
		return changed, m.Doubt == ""
	}
	answers := run(forMutators, m.Certain, object, setting.variables()...)
	return changed, slices.ContainsFunc(answers, func(answer any) bool { return answer == true })
}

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

// Validate reports expressions and ranges that do not parse.
func (m Mutator) Validate() error {
	err := errors.Join(
		check(forMutators, "change", m.Change), check(forMutators, "certain", m.Certain),
		check(forArgoCD, "ignore", m.Ignore), checkRange(m.Versions),
	)
	if (m.Versions != "" || m.Gone) && (m.Versions == "" || m.Product == "") {
		err = errors.Join(err, errors.New("versions needs a product, and gone needs both"))
	}
	if m.Program != nil {
		err = errors.Join(err, m.Program.validate())
	}
	if m.Trigger != nil {
		err = errors.Join(err, check(forMutators, "trigger.targets", m.Trigger.Targets))
	}
	return err
}
