package argocd

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
)

// Found is what one document says about Argo CD's settings.
type Found struct {
	Entries []Setting
	// ConfigMaps lists those that the document stands for, so that a key it lacks has its default.
	ConfigMaps []string
	Version    string
}

// add passes over a value that SOPS has encrypted.
func (f *Found) add(configMap, key, value, field string) {
	if placeholder.Has(value, placeholder.Encrypted) {
		return
	}
	f.Entries = append(f.Entries, Setting{ConfigMap: configMap, Key: key, Value: value, Field: field})
}

func (f *Found) addAll(configMap string, document manifest.Map, at string) {
	entries, _ := manifest.Lookup(document, at)
	var add func(key string, value any, field string)
	add = func(key string, value any, field string) {
		if nested, ok := value.(manifest.Map); ok && (key == "" || configMap == ParamsConfigMap) {
			for _, name := range manifest.SortedKeys(nested) {
				add(strings.TrimPrefix(key+"."+name, "."), nested[name], field+manifest.Pointer(name))
			}
		} else if key != "" && value != nil {
			f.add(configMap, key, manifest.Text(value), field)
		}
	}
	add("", entries, at)
}

// MayHoldSettings is a quick test for whether SettingsIn could read an object.
func MayHoldSettings(kind manifest.GroupKind, name string) bool {
	return kind.Kind == "ArgoCD" || name == MainConfigMap || name == ParamsConfigMap
}

// SettingsIn reads one of Argo CD's ConfigMaps, or the operator's ArgoCD resource.
func SettingsIn(object manifest.Object) (found Found, ok bool) {
	switch name, kind := object.Name(), object.GroupKind(); {
	case kind == manifest.ConfigMap && (name == MainConfigMap || name == ParamsConfigMap):
		// An encrypted key may have any value, so such a ConfigMap does not show that the defaults hold.
		if !placeholder.Has(string(manifest.JSON(object["data"])), placeholder.Encrypted) {
			found.ConfigMaps = []string{name}
		}
		found.addAll(name, object, "/data")
		return found, true
	case kind == manifest.GroupKind{Group: "argoproj.io", Kind: "ArgoCD"}:
		return operatorSettings(object), true
	}
	return found, false
}

// SettingsInValues reads the values of the argo-cd chart.
func SettingsInValues(values manifest.Map) Found {
	version := manifest.Text(manifest.Get(values, "global", "image", "tag"))
	found := Found{ConfigMaps: []string{MainConfigMap, ParamsConfigMap}, Version: version}
	found.addAll(MainConfigMap, values, "/configs/cm")
	found.addAll(MainConfigMap, values, "/server/config")
	found.addAll(ParamsConfigMap, values, "/configs/params")
	found.addControllerEnv(values, "/controller/env")
	found.addControllerFlags(values, "/controller/extraArgs")
	// These two are the chart's own switches, and not keys of Argo CD.
	found.Entries = slices.DeleteFunc(found.Entries, func(s Setting) bool {
		return s.Key == "create" || strings.HasPrefix(s.Key, "annotations")
	})
	return found
}

func (f *Found) addControllerEnv(document manifest.Map, at string) {
	variables, _ := manifest.Lookup(document, at)
	for i, variable := range manifest.Maps(manifest.Map{"": variables}, "") {
		if variable["name"] == "ARGOCD_APPLICATION_CONTROLLER_SERVER_SIDE_DIFF" && variable["value"] != nil {
			f.add(ParamsConfigMap, ServerSideDiffKey, manifest.Text(variable["value"]), manifest.Index(at, i))
		}
	}
}

// addControllerFlags puts its entry first, as a flag beats a variable and the ConfigMap.
func (f *Found) addControllerFlags(document manifest.Map, at string) {
	arguments, _ := manifest.Lookup(document, at)
	list, _ := arguments.([]any)
	for i, argument := range list {
		if flag, value, _ := strings.Cut(manifest.Text(argument), "="); flag == "--server-side-diff-enabled" {
			f.Entries = slices.Insert(f.Entries, 0, Setting{
				ConfigMap: ParamsConfigMap, Key: ServerSideDiffKey, Value: cmp.Or(value, "true"), Field: manifest.Index(at, i),
			})
		}
	}
}

var operatorKeys = map[string]string{
	"applicationInstanceLabelKey": "application.instanceLabelKey",
	"kustomizeBuildOptions":       "kustomize.buildOptions",
	"resourceCustomizations":      "resource.customizations",
	"resourceExclusions":          "resource.exclusions",
	"resourceInclusions":          "resource.inclusions",
	"resourceTrackingMethod":      "application.resourceTrackingMethod",
}

func operatorSettings(object manifest.Object) Found {
	spec := manifest.MapAt(object, "spec")
	found := Found{ConfigMaps: []string{MainConfigMap, ParamsConfigMap}, Version: manifest.String(spec, "version")}
	found.addAll(MainConfigMap, object, "/spec/extraConfig")
	found.addAll(ParamsConfigMap, object, "/spec/cmdParams")
	found.addControllerEnv(object, "/spec/controller/env")
	found.addControllerFlags(object, "/spec/controller/extraCommandArgs")
	add := func(key, field string) {
		if value, _ := manifest.Lookup(object, field); value != nil {
			found.add(MainConfigMap, key, manifest.Text(value), field)
		}
	}
	subject := func(entry manifest.Map) string {
		return strings.TrimPrefix(manifest.String(entry, "group")+"_"+manifest.String(entry, "kind"), "_")
	}
	for _, field := range manifest.SortedKeys(operatorKeys) {
		add(operatorKeys[field], "/spec/"+field)
	}
	add(customizationPrefix+"ignoreDifferences.all", "/spec/resourceIgnoreDifferences/all")
	for i, entry := range manifest.Maps(spec, "resourceIgnoreDifferences", "resourceIdentifiers") {
		at := manifest.Index("/spec/resourceIgnoreDifferences/resourceIdentifiers", i)
		add(customizationPrefix+"ignoreDifferences."+subject(entry), at+"/customization")
	}
	for i, entry := range manifest.Maps(spec, "resourceHealthChecks") {
		add(customizationPrefix+"health."+subject(entry), manifest.Index("/spec/resourceHealthChecks", i)+"/check")
	}
	return found
}

// SettingsInKustomization reads the generators and inline patches with which a kustomization changes Argo CD's
// ConfigMaps. read returns a file beside it.
func SettingsInKustomization(kustomization manifest.Map, read func(name string) string) (found Found) {
	isOurs := func(name string) bool { return name == MainConfigMap || name == ParamsConfigMap }
	for i, generator := range manifest.Maps(kustomization, "configMapGenerator") {
		name, at := manifest.String(generator, "name"), manifest.Index("/configMapGenerator", i)
		if !isOurs(name) {
			continue
		}
		found.ConfigMaps = append(found.ConfigMaps, name)
		for n, literal := range manifest.Strings(generator, "literals") {
			key, value, _ := strings.Cut(literal, "=")
			found.add(name, key, unquoted(value), manifest.Index(at+"/literals", n))
		}
		for n, file := range manifest.Strings(generator, "envs") {
			for line := range strings.Lines(read(file)) {
				if key, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && !strings.HasPrefix(key, "#") {
					found.add(name, key, value, manifest.Index(at+"/envs", n))
				}
			}
		}
		for n, file := range manifest.Strings(generator, "files") {
			key, file, keyed := strings.Cut(file, "=")
			if !keyed {
				key, file = path.Base(key), key
			}
			found.add(name, key, read(file), manifest.Index(at+"/files", n))
		}
	}
	for i, patch := range manifest.Maps(kustomization, "patches") {
		text, at := manifest.String(patch, "patch"), manifest.Index("/patches", i)+"/patch"
		name := manifest.String(patch, "target", "name")
		if isOurs(name) && text == "" {
			text, at = read(manifest.String(patch, "path")), manifest.Index("/patches", i)+"/path"
		}
		if !isOurs(name) && !strings.Contains(text, "argocd-cm") {
			continue
		}
		content, inline := embedded(text), Found{}
		if name = cmp.Or(name, manifest.String(content, "", "metadata", "name")); !isOurs(name) {
			continue
		}
		inline.addAll(name, manifest.MapAt(content, ""), "/data")
		for n, operation := range manifest.Maps(content, "") {
			patched := manifest.Set(nil, manifest.String(operation, "path"), operation["value"])
			first := len(inline.Entries)
			inline.addAll(name, patched, "/data")
			for added := first; added < len(inline.Entries); added++ {
				inline.Entries[added].Field = manifest.Index("", n) + "/value"
			}
		}
		for _, entry := range inline.Entries {
			entry.Field = at + entry.Field
			found.Entries = append(found.Entries, entry)
		}
		found.ConfigMaps = append(found.ConfigMaps, name)
	}
	return found
}

// unquoted removes one pair of quotes around a literal, as Kustomize does.
func unquoted(value string) string {
	if len(value) >= 2 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`) {
		return value[1 : len(value)-1]
	}
	return value
}

var (
	versionMention = regexp.MustCompile(`argoproj/(?:argocd:|argo-cd(?:\.git)?/(?:refs/tags/)?|` +
		`argo-cd(?:\.git)?/\S*\?ref=)(v\d+\.\d+\.\d+)`)
	keyMention = regexp.MustCompile(`resource\.customizations[\w.*-]*|controller\.diff\.server\.side|` +
		`kustomize\.buildOptions|resource\.compareoptions|` +
		`applicationsetcontroller\.enable\.progressive\.syncs`)
)

// VersionMentioned finds the version of Argo CD in an image name or in the URL of its manifests.
func VersionMentioned(text []byte) string {
	if match := versionMention.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// KeysMentioned finds the settings that a script or Terraform file may set.
func KeysMentioned(text []byte) []string {
	return keyMention.FindAllString(strings.ReplaceAll(string(text), `\`, ""), -1)
}

// SettingsInController reads the version, and the one setting that is often given as a variable, from the application
// controller's workload.
func SettingsInController(workload manifest.Object) (found Found) {
	for i, container := range manifest.Maps(workload, "spec", "template", "spec", "containers") {
		found.Version = cmp.Or(found.Version, VersionMentioned([]byte(manifest.String(container, "image"))))
		at := manifest.Index("/spec/template/spec/containers", i)
		found.addControllerEnv(workload, at+"/env")
		found.addControllerFlags(workload, at+"/command")
		found.addControllerFlags(workload, at+"/args")
	}
	return found
}
