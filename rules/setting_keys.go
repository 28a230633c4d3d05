package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var (
	mainKeys = strings.Fields(`
		application.instanceLabelKey application.resourceTrackingMethod kustomize.buildOptions
		timeout.reconciliation timeout.hard.reconciliation helm.valuesFileSchemes globalProjects
		resource.compareoptions resource.customizations resource.exclusions resource.inclusions resource.links
		resource.customLabels resource.includeEventLabelKeys resource.excludeEventLabelKeys
		resource.ignoreResourceUpdatesEnabled resource.respectRBAC resource.sensitive.mask.annotations`)
	paramKeys = strings.Fields(`
		controller.diff.server.side application.namespaces controller.ignore.normalizer.jq.timeout
		applicationsetcontroller.enable.progressive.syncs applicationsetcontroller.enable.new.git.file.globbing`)
	customizationTypes = strings.Fields("health actions ignoreDifferences ignoreResourceUpdates knownTypeFields useOpenLibs")
)

func keyFault(setting lint.Setting) *settingFault {
	key := setting.Key
	isMain := setting.ConfigMap == mainConfigMap
	here, there := mainKeys, paramKeys
	other := "argocd-cmd-params-cm"
	if !isMain {
		here, there = there, here
		other = mainConfigMap
	}
	last := key[strings.LastIndexByte(key, '.')+1:]
	customization, isCustomization := strings.CutPrefix(key, customizations)
	switch {
	case slices.Contains(here, key):
		return nil
	case slices.Contains(there, key), isCustomization && !isMain:
		return &settingFault{problem: "is not read from " + setting.ConfigMap, remedy: "move it to " + other}
	case compareKeys[last] != "":
		option := "resource.compareoptions: |\n  " + last + ": " + strings.TrimSpace(setting.Value)
		return &settingFault{problem: "does not exist", remedy: "write it in argocd-cm as:\n" + option}
	case isCustomization:
		return customizationFault(customization)
	case isMain && strings.HasPrefix(key, "resource."), isNearMiss(key, here):
		return &settingFault{problem: "does not exist" + lint.DidYouMean(key, here), remedy: "correct or delete it"}
	}
	return nil
}

// isNearMiss is stricter than DidYouMean, as Argo CD has many more keys than are listed here.
func isNearMiss(key string, known []string) bool {
	plain := strings.NewReplacer(".", "", "-", "", "_", "", "s", "")
	return slices.ContainsFunc(known, func(other string) bool {
		return plain.Replace(strings.ToLower(other)) == plain.Replace(strings.ToLower(key)) || slipsInLastWord(key, other)
	})
}

// slipsInLastWord reports whether two keys differ only by a slip of the pen after their last dot.
func slipsInLastWord(key, other string) bool {
	word, meant := path.Ext(key), path.Ext(other)
	hasSameStem := strings.TrimSuffix(key, word) == strings.TrimSuffix(other, meant)
	return hasSameStem && lint.DidYouMean(word, []string{meant}) != ""
}

func customizationFault(rest string) *settingFault {
	kind, subject, complete := strings.Cut(rest, ".")
	name := subject[strings.LastIndexByte(subject, '_')+1:]
	isLowerCase := name != "" && name == strings.ToLower(name)
	switch {
	case !complete:
		return &settingFault{problem: "names no kind", remedy: "end it in .all or .group_Kind"}
	case !slices.Contains(customizationTypes, kind):
		return &settingFault{
			problem: fmt.Sprintf("has the unknown type %q%s", kind, lint.DidYouMean(kind, customizationTypes)),
			remedy:  "use one of " + strings.Join(customizationTypes, ", "),
			fatal:   true,
		}
	case strings.Count(subject, "_") > 1:
		return &settingFault{
			problem: "has more than one underscore",
			remedy:  "end it in group_Kind, without a version",
			fatal:   true,
		}
	case !strings.Contains(subject, "_") && strings.Contains(subject, "."):
		return &settingFault{
			problem: "matches nothing: no underscore parts the group from the kind",
			remedy:  "end it in group_Kind",
		}
	case isLowerCase && subject != "all" && !strings.Contains(name, "*"):
		return &settingFault{
			problem: fmt.Sprintf("matches nothing: %q is no kind", name),
			remedy:  "write the kind as its manifests do",
		}
	}
	return nil
}
