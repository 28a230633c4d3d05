package kyverno

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// kindPattern is an entry of a rule's kinds, such as "Pod", "apps/v1/Deployment" or "Pod/exec".
type kindPattern struct{ group, version, kind, subresource string }

var versionSyntax = regexp.MustCompile(`^(v\d((alpha|beta)\d)?|\*)$`)

func parseKind(text string) kindPattern {
	parts := strings.Split(text, "/")
	last := len(parts) - 1
	parts = append(parts[:last], strings.Split(parts[last], ".")...)
	// A leading * is a kind if what follows is in lower case, as a subresource is.
	isAnyKind := len(parts) == 2 && parts[0] == "*" && strings.ToLower(parts[1]) == parts[1]
	startsWithVersion := versionSyntax.MatchString(parts[0]) && !isAnyKind
	switch {
	case len(parts) == 1, len(parts) == 2 && !startsWithVersion:
		parts = append([]string{"*", "*"}, parts...)
	case len(parts) <= 3 && startsWithVersion:
		parts = append([]string{"*"}, parts...)
	}
	parts = append(parts, "")
	return kindPattern{parts[0], parts[1], parts[2], parts[3]}
}

func (k kindPattern) matches(object manifest.Object, budget *value.Budget) bool {
	return budget.Matches(k.kind, object.Kind()) && budget.Matches(k.subresource, "") &&
		budget.Matches(k.group, object.GroupKind().Group) && budget.Matches(k.version, object.Version())
}

// filters is a rule's match or exclude.
type filters struct {
	some, all []filter
	// own is the old form, which counts only without the other two.
	own filter
}

// filter picks requests that meet all its criteria.
type filter struct {
	kinds                         []kindPattern
	names, namespaces, operations []string
	annotations                   map[string]string
	selector, namespaceSelector   *metav1.LabelSelector
	asksForUser, isEmpty          bool
}

func readFilters(written any) filters {
	entries, _ := written.(manifest.Map)
	result := filters{own: readFilter(entries)}
	for _, one := range manifest.Maps(entries, "any") {
		result.some = append(result.some, readFilter(one))
	}
	for _, one := range manifest.Maps(entries, "all") {
		result.all = append(result.all, readFilter(one))
	}
	return result
}

func readFilter(written manifest.Map) filter {
	resources := manifest.MapAt(written, "resources")
	f := filter{
		names:      manifest.Strings(resources, "names"),
		namespaces: manifest.Strings(resources, "namespaces"),
		operations: manifest.Strings(resources, "operations"),
	}
	for _, kind := range manifest.Strings(resources, "kinds") {
		f.kinds = append(f.kinds, parseKind(kind))
	}
	if name := manifest.String(resources, "name"); name != "" {
		f.names = append(f.names, name)
	}
	if resources["annotations"] != nil {
		f.annotations = manifest.StringMap(resources, "annotations")
	}
	f.selector = decodeSelector(resources["selector"])
	f.namespaceSelector = decodeSelector(resources["namespaceSelector"])
	for _, key := range []string{"subjects", "roles", "clusterRoles"} {
		f.asksForUser = f.asksForUser || !manifest.IsZero(written[key])
	}
	criteria := len(f.kinds) + len(f.names) + len(f.namespaces) + len(f.operations) + len(f.annotations)
	f.isEmpty = criteria == 0 && f.selector == nil && f.namespaceSelector == nil && !f.asksForUser
	return f
}

// decodeMatch keeps what it can read. The API server refuses a policy whose fields have the wrong types.
func decodeMatch(written manifest.Map) registration.MatchResources {
	decoded, _ := policy.Decode[registration.MatchResources](policy.Object{Body: written})
	return *decoded
}

func decodeSelector(written any) *metav1.LabelSelector {
	if written == nil {
		return nil
	}
	return decodeMatch(manifest.Map{"objectSelector": written}).ObjectSelector
}

func (f filters) each() []filter { return slices.Concat(f.some, f.all, []filter{f.own}) }

func (f filter) namesPod() bool {
	return slices.ContainsFunc(f.kinds, func(k kindPattern) bool { return k.kind == policy.Pod.Kind })
}

// join returns what the filters say together, given what each says.
func (f filters) join(one func(filter) match.Result) match.Result {
	var result match.Result
	switch {
	case len(f.some) > 0:
		for i := 0; i < len(f.some) && !result.IsCertain(); i++ {
			result = result.Or(one(f.some[i]))
		}
	case len(f.all) > 0:
		result = certainly(true)
		for i := 0; i < len(f.all) && result.Possible; i++ {
			result = result.And(one(f.all[i]))
		}
	default:
		result = one(f.own)
	}
	return result
}

func certainly(holds bool) match.Result { return match.Result{Possible: holds} }

func maybe(missing ...policy.Missing) match.Result {
	return match.Result{Possible: true, Missing: missing}
}

func not(result match.Result) match.Result {
	if len(result.Missing) > 0 {
		return result
	}
	return certainly(!result.Possible)
}

// coversKind takes Pod for any controller in a generated rule.
func (f filter) coversKind(object manifest.Object, isGenerated bool, budget *value.Budget) bool {
	if f.isEmpty {
		return false
	}
	fits := func(k kindPattern) bool { return k.matches(object, budget) }
	return len(f.kinds) == 0 || isGenerated && f.namesPod() || slices.ContainsFunc(f.kinds, fits)
}

func (f filter) matches(request policy.Request, isGenerated bool, budget *value.Budget) match.Result {
	isOtherOperation := len(f.operations) > 0 && !slices.Contains(f.operations, request.Operation())
	if isOtherOperation || !f.coversKind(request.Body, isGenerated, budget) {
		return match.Result{}
	}
	isNamespace := request.Body.GroupKind() == manifest.Namespace
	namespaceField := "/metadata/namespace"
	if isNamespace {
		namespaceField = "/metadata/name"
	}
	result := matchesText(f.namespaces, request.Object, namespaceField, budget)
	result = result.And(matchesName(f.names, request.Object, budget))
	for _, key := range manifest.SortedKeys(f.annotations) {
		result = result.And(hasEntry(request.Object, "annotations", key, f.annotations[key], budget))
	}
	result = result.And(matchesLabels(f.selector, request.Object, budget))
	if f.namespaceSelector != nil && result.Possible {
		result = result.And(certainly(!isNamespace)).And(matchesNamespace(f.namespaceSelector, request, budget))
	}
	if f.asksForUser {
		result = result.And(maybe(policy.Missing{Kind: policy.MissingUser}))
	}
	return result
}

func matchesText(patterns []string, object policy.Object, field string, budget *value.Budget) match.Result {
	if len(patterns) == 0 || slices.Contains(patterns, "*") {
		return certainly(true)
	}
	if missing := object.UnknownAt(field); len(missing) > 0 {
		return maybe(missing...)
	}
	text, _ := manifest.Lookup(object.Body, field)
	return certainly(budget.MatchesAny(patterns, manifest.Text(text)))
}

// matchesName knows how a generated name starts, which is enough for most patterns.
func matchesName(patterns []string, object policy.Object, budget *value.Budget) match.Result {
	result := matchesText(patterns, object, "/metadata/name", budget)
	start := manifest.String(object.Body, "metadata", "generateName")
	if len(result.Missing) == 0 || start == "" || result.Missing[0].Kind != policy.MissingAssigned {
		return result
	}
	isPossible := false
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, "*") && budget.Matches(pattern, start) {
			return certainly(true)
		}
		literal, _, _ := strings.Cut(strings.ReplaceAll(pattern, "?", "*"), "*")
		isPossible = isPossible || strings.HasPrefix(literal, start) || value.HasWildcard(pattern) && strings.HasPrefix(start, literal)
	}
	return result.And(certainly(isPossible))
}

// hasEntry looks for a label or an annotation by two patterns.
func hasEntry(object policy.Object, section, keyPattern, valuePattern string, budget *value.Budget) match.Result {
	var result match.Result
	if missing, isUnknown := object.Unknown["/metadata/"+section]; isUnknown {
		result = maybe(missing)
	}
	for _, key := range manifest.SortedKeys(manifest.MapAt(object.Body, "metadata", section)) {
		if budget.Matches(keyPattern, key) {
			result = result.Or(matchesText([]string{valuePattern}, object, manifest.Pointer("metadata", section, key), budget))
		}
	}
	return result
}

// withoutWildcards splits a selector into what Kubernetes can match, and the labels with wildcards.
func withoutWildcards(selector *metav1.LabelSelector) (plain *metav1.LabelSelector, globs []string) {
	for _, key := range manifest.SortedKeys(selector.MatchLabels) {
		if value.HasWildcard(key) || value.HasWildcard(selector.MatchLabels[key]) {
			globs = append(globs, key)
		}
	}
	if globs == nil {
		return selector, nil
	}
	plain = selector.DeepCopy()
	maps.DeleteFunc(plain.MatchLabels, func(key, _ string) bool { return slices.Contains(globs, key) })
	return plain, globs
}

func matchesLabels(selector *metav1.LabelSelector, object policy.Object, budget *value.Budget) match.Result {
	if selector == nil {
		return certainly(true)
	}
	plain, globs := withoutWildcards(selector)
	result := match.Labels(plain, object)
	for _, key := range globs {
		result = result.And(hasEntry(object, "labels", key, selector.MatchLabels[key], budget))
	}
	return result
}

// matchesNamespace takes a cluster-scoped object for one in a namespace without labels.
func matchesNamespace(selector *metav1.LabelSelector, request policy.Request, budget *value.Budget) match.Result {
	switch {
	case request.Namespace == nil:
		return matchesLabels(selector, policy.Object{}, budget)
	case request.Namespace.Shown:
		return matchesLabels(selector, request.Namespace.Object, budget)
	}
	plain, globs := withoutWildcards(selector)
	result := match.Resources(&registration.MatchResources{NamespaceSelector: plain}, request)
	if len(globs) > 0 {
		result = result.And(maybe(request.Namespace.Missing()))
	}
	return result
}
