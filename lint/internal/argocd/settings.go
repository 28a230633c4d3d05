package argocd

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// The two ConfigMaps that hold Argo CD's settings.
const (
	MainConfigMap   = "argocd-cm"
	ParamsConfigMap = "argocd-cmd-params-cm"
)

// Keys that several packages ask for.
const (
	ServerSideDiffKey    = "controller.diff.server.side"
	ApplicationHealthKey = customizationPrefix + "health.argoproj.io_Application"
	customizationPrefix  = "resource.customizations."
)

// Setting is one key of one of Argo CD's ConfigMaps, however it was written down.
type Setting struct {
	ConfigMap, Key, Value string
	// Holder tells the finder of the setting which document it is in, and Field points at it there.
	Holder int
	Field  string
}

// Settings is the configuration of one Argo CD.
type Settings struct {
	Version Version
	// VersionKnown is false if Version is an assumption.
	VersionKnown bool
	Namespace    string
	// Entries lists what was found, the most trusted first.
	Entries []Setting
	// Seen holds the ConfigMaps that were found, even empty.
	Seen map[string]bool
	// Unreadable holds the keys that are mentioned in files which synclint cannot evaluate, with such a file.
	Unreadable map[string]string

	ignores    []Ignore
	knownTypes map[manifest.GroupKind][]KnownType
	health     []manifest.GroupKind
	compare    manifest.Map
	exclusions []manifest.Map
	inclusions []manifest.Map
}

// Ignore is one entry of ignoreDifferences.
type Ignore struct {
	Group, Kind, Name, Namespace string
	Pointers, Expressions        []string
	Managers                     []string
	// Setting is where an entry of Argo CD's settings came from. Field points at the entry in that setting's value,
	// or in its Application.
	Setting *Setting
	Field   string
}

// KnownType is one entry of knownTypeFields.
type KnownType struct{ Field, Type string }

// Matches reports whether the entry applies to an object.
func (i Ignore) Matches(kind manifest.GroupKind, namespace, name string) bool {
	isNamed := (i.Name == "" || i.Name == name) && (i.Namespace == "" || i.Namespace == namespace)
	return isNamed && Glob(i.Group, kind.Group) && Glob(i.Kind, kind.Kind)
}

func readIgnore(entry manifest.Map, field string) Ignore {
	return Ignore{
		Group: manifest.String(entry, "group"), Kind: manifest.String(entry, "kind"),
		Name: manifest.String(entry, "name"), Namespace: manifest.String(entry, "namespace"),
		Pointers: manifest.Strings(entry, "jsonPointers"), Expressions: manifest.Strings(entry, "jqPathExpressions"),
		Managers: manifest.Strings(entry, "managedFieldsManagers"), Field: field,
	}
}

// Ignores returns the Application's own ignoreDifferences.
func (a Application) Ignores() []Ignore {
	var ignores []Ignore
	for i, entry := range manifest.Maps(a.Object, "spec", "ignoreDifferences") {
		ignores = append(ignores, readIgnore(entry, manifest.Index("/spec/ignoreDifferences", i)))
	}
	return ignores
}

// Value returns a setting, or "".
func (s *Settings) Value(configMap, key string) string {
	for _, entry := range s.Entries {
		if entry.ConfigMap == configMap && entry.Key == key {
			return entry.Value
		}
	}
	return ""
}

// embedded parses a setting whose value is YAML. What does not parse is reported as an invalid setting.
func embedded(text string) manifest.Map {
	value, _ := manifest.Parse([]byte(text))
	return manifest.Map{"": value}
}

// Prepare reads the entries. It must be called once, after they are complete.
func (s *Settings) Prepare() {
	s.knownTypes = map[manifest.GroupKind][]KnownType{{Group: "argoproj.io", Kind: "Rollout"}: {{"spec.template.spec", "core/v1/PodSpec"}}}
	s.compare = manifest.MapAt(embedded(s.Value(MainConfigMap, "resource.compareoptions")), "")
	s.inclusions = manifest.Maps(embedded(s.Value(MainConfigMap, "resource.inclusions")), "")
	exclusions := s.Value(MainConfigMap, "resource.exclusions")
	if exclusions == "" && s.Version.AtLeast(3, 0) {
		exclusions = shippedExclusions
	}
	s.exclusions = slices.Concat(manifest.Maps(embedded(exclusions), ""), manifest.Maps(embedded(builtInExclusions), ""))
	for i := range s.Entries {
		entry := &s.Entries[i]
		if entry.ConfigMap != MainConfigMap {
			continue
		}
		if rest, ok := strings.CutPrefix(entry.Key, customizationPrefix); ok {
			aspect, subject, _ := strings.Cut(rest, ".")
			s.customize(entry, aspect, strings.Replace(subject, "_", "/", 1), entry.Value, "")
		} else if entry.Key+"." == customizationPrefix {
			legacy := manifest.MapAt(embedded(entry.Value), "")
			for _, subject := range manifest.SortedKeys(legacy) {
				for _, aspect := range manifest.SortedKeys(manifest.MapAt(legacy, subject)) {
					value := manifest.Text(manifest.Get(legacy, subject, aspect))
					s.customize(entry, strings.TrimSuffix(aspect, ".lua"), subject, value, manifest.Pointer(subject, aspect))
				}
			}
		}
	}
}

func (s *Settings) customize(entry *Setting, aspect, subject, value, field string) {
	group, kind, grouped := strings.Cut(subject, "/")
	if subject == "all" {
		group, kind = "*", "*"
	} else if !grouped {
		group, kind = "", subject
	}
	switch gk := (manifest.GroupKind{Group: group, Kind: kind}); aspect {
	case "ignoreDifferences":
		ignore := readIgnore(manifest.MapAt(embedded(value), ""), field)
		ignore.Group, ignore.Kind, ignore.Name, ignore.Namespace, ignore.Setting = group, kind, "", "", entry
		// Managers are looked up by the exact key "group/Kind".
		if subject != "all" && subject != "*/*" && (!grouped || strings.Contains(subject, "*")) {
			ignore.Managers = nil
		}
		s.ignores = append(s.ignores, ignore)
	case "knownTypeFields":
		for _, known := range manifest.Maps(embedded(value), "") {
			s.knownTypes[gk] = append(s.knownTypes[gk], KnownType{manifest.String(known, "field"), manifest.String(known, "type")})
		}
	case "health":
		if strings.TrimSpace(value) != "" {
			s.health = append(s.health, gk)
		}
	}
}

// Ignores returns the ignoreDifferences that apply to every Application.
func (s *Settings) Ignores() []Ignore { return s.ignores }

// KnownTypes returns the fields of a kind that Argo CD normalises as built-in types.
func (s *Settings) KnownTypes(kind manifest.GroupKind) []KnownType { return s.knownTypes[kind] }

// HasHealthCheck reports whether the settings define a health check for a kind.
func (s *Settings) HasHealthCheck(kind manifest.GroupKind) bool {
	return slices.ContainsFunc(s.health, func(pattern manifest.GroupKind) bool {
		return Glob(pattern.Group, kind.Group) && Glob(pattern.Kind, kind.Kind)
	})
}

// IgnoresStatus reports whether a kind's status is left out of the diff.
func (s *Settings) IgnoresStatus(kind manifest.GroupKind) bool {
	switch option := s.compare["ignoreResourceStatusField"]; {
	case option == "none" || option == "off" || option == false:
		return false
	case option == "crd" || option != "all" && !s.Version.AtLeast(3, 0):
		return kind == manifest.CRD
	}
	return true
}

// IgnoresPreserveUnknownFields reports whether that field of a CRD is left out of the diff, as it was before 3.0.
func (s *Settings) IgnoresPreserveUnknownFields() bool {
	return !s.Version.AtLeast(3, 0) && s.IgnoresStatus(manifest.CRD) && !s.IgnoresStatus(manifest.ConfigMap)
}

// IgnoresAggregatedRoles reports whether the rules of an aggregated ClusterRole are left out of the diff.
func (s *Settings) IgnoresAggregatedRoles() bool { return s.compare["ignoreAggregatedRoles"] == true }

// ServerSideDiff reports whether an Application is compared through a server-side dry run.
func (s *Settings) ServerSideDiff(app Application) bool {
	if HasItem(app.Object, CompareOptionsAnnotation, "ServerSideDiff=false") {
		return false
	}
	isDefault := strings.EqualFold(s.Value(ParamsConfigMap, ServerSideDiffKey), "true")
	return isDefault || HasItem(app.Object, CompareOptionsAnnotation, "ServerSideDiff=true")
}

// JQTimeout returns the time that one jq expression may take.
func (s *Settings) JQTimeout() time.Duration {
	timeout, _ := time.ParseDuration(s.Value(ParamsConfigMap, "controller.ignore.normalizer.jq.timeout"))
	if timeout <= 0 {
		return time.Second
	}
	return min(timeout, 10*time.Second)
}

// Tracking returns the label that Argo CD puts on what it manages, if any, and whether it adds its annotation.
func (s *Settings) Tracking() (label string, annotates bool) {
	method := s.Value(MainConfigMap, "application.resourceTrackingMethod")
	if method == "annotation" || method == "" && s.Version.AtLeast(3, 0) {
		return "", true
	}
	return cmp.Or(s.Value(MainConfigMap, "application.instanceLabelKey"), "app.kubernetes.io/instance"), method == "annotation+label"
}

// Excludes reports whether Argo CD neither applies nor watches a kind on a cluster.
func (s *Settings) Excludes(kind manifest.GroupKind, server string) bool {
	anyOf := func(filter manifest.Map, key, value string) bool {
		patterns := manifest.List(filter, key)
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern any) bool { return Glob(manifest.Text(pattern), value) })
	}
	onCluster := func(filter manifest.Map) bool { return anyOf(filter, "clusters", server) }
	matches := func(filter manifest.Map) bool {
		return anyOf(filter, "apiGroups", kind.Group) && anyOf(filter, "kinds", kind.Kind) && onCluster(filter)
	}
	isLeftOut := slices.ContainsFunc(s.inclusions, onCluster) && !slices.ContainsFunc(s.inclusions, matches)
	return isLeftOut || slices.ContainsFunc(s.exclusions, matches)
}

const builtInExclusions = `
- apiGroups: [events.k8s.io, metrics.k8s.io]
- {apiGroups: [""], kinds: [Event]}
- {apiGroups: [coordination.k8s.io], kinds: [Lease]}
`

// shippedExclusions is in the argocd-cm of Argo CD's manifests and chart from 3.0.
const shippedExclusions = `
- {apiGroups: ["", discovery.k8s.io], kinds: [Endpoints, EndpointSlice]}
- apiGroups: [authentication.k8s.io, authorization.k8s.io]
- {apiGroups: [certificates.k8s.io, cert-manager.io], kinds: [CertificateSigningRequest, CertificateRequest]}
- {apiGroups: [cilium.io], kinds: [CiliumIdentity, CiliumEndpoint, CiliumEndpointSlice]}
- apiGroups: [kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
  kinds: [UpdateRequest, PolicyReport, ClusterPolicyReport, EphemeralReport, ClusterEphemeralReport, AdmissionReport,
    ClusterAdmissionReport, BackgroundScanReport, ClusterBackgroundScanReport]
`
