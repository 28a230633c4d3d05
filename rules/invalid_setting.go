package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var invalidSetting = &lint.Rule{
	ID:       "invalid-setting",
	Summary:  "A key or value of Argo CD's settings that Argo CD does not read.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("invalid-setting"),
	Run: func(pass *lint.Pass) error {
		for _, setting := range pass.Settings() {
			fault := faultOf(setting)
			if fault == nil {
				continue
			}
			report := lint.Report{
				Object: setting.At.Object, Fields: []string{setting.At.Field}, At: setting.At, Cause: setting.Key,
				Message: fmt.Sprintf("the setting %s %s", setting.Key, fault.problem), Remedy: fault.remedy,
			}
			if report.At.Field += fault.within; fault.fatal {
				report.Message += ", so Argo CD cannot load its settings and no Application can be compared"
				report.Effect, report.Severity, report.Applications = lint.AppError, lint.Error, setting.Applications
				doubtUnlessInstalled(&report, setting)
			}
			pass.Report(report)
		}
		return nil
	},
}

const (
	mainConfigMap        = "argocd-cm"
	legacyCustomizations = "resource.customizations"
	customizations       = legacyCustomizations + "."
)

func doubtUnlessInstalled(report *lint.Report, setting lint.Setting) {
	if holder := setting.At.Object; holder == nil || holder.Application == nil {
		doubt(report, "if these settings are the ones in force")
	}
}

func faultOf(setting lint.Setting) *settingFault {
	if fault := keyFault(setting); fault != nil {
		return fault
	}
	if setting.ConfigMap == mainConfigMap {
		return valueFault(setting)
	}
	return parameterFault(setting)
}

type settingFault struct {
	problem, remedy string
	// within points into the value.
	within string
	fatal  bool
}

var (
	resourceKeys = strings.Fields(`resource.compareoptions resource.customizations resource.exclusions resource.inclusions resource.links
		resource.customLabels resource.includeEventLabelKeys resource.excludeEventLabelKeys resource.ignoreResourceUpdatesEnabled
		resource.respectRBAC resource.sensitive.mask.annotations`)
	mainKeys = append(strings.Fields(`application.instanceLabelKey application.resourceTrackingMethod kustomize.buildOptions
		timeout.reconciliation timeout.hard.reconciliation helm.valuesFileSchemes globalProjects`), resourceKeys...)
	paramKeys = strings.Fields(`controller.diff.server.side application.namespaces controller.ignore.normalizer.jq.timeout
		applicationsetcontroller.enable.progressive.syncs applicationsetcontroller.enable.new.git.file.globbing`)
	customizationTypes = strings.Fields("health actions ignoreDifferences ignoreResourceUpdates knownTypeFields useOpenLibs")
)

func keyFault(setting lint.Setting) *settingFault {
	key, here, there, other := setting.Key, mainKeys, paramKeys, "argocd-cmd-params-cm"
	if setting.ConfigMap != mainConfigMap {
		here, there, other = paramKeys, mainKeys, mainConfigMap
	}
	switch last := key[strings.LastIndexByte(key, '.')+1:]; {
	case slices.Contains(here, key):
		return nil
	case slices.Contains(there, key), other == mainConfigMap && strings.HasPrefix(key, customizations):
		return &settingFault{problem: "is not read from " + setting.ConfigMap, remedy: "move it to " + other}
	case compareKeys[last] != "":
		return &settingFault{problem: "does not exist", remedy: fmt.Sprintf("write it in argocd-cm as:\nresource.compareoptions: |\n  %s: %s", last, strings.TrimSpace(setting.Value))}
	case strings.HasPrefix(key, customizations):
		return customizationFault(strings.TrimPrefix(key, customizations))
	case strings.HasPrefix(key, "resource.") && other != mainConfigMap, isNearMiss(key, here):
		return &settingFault{problem: "does not exist" + lint.DidYouMean(key, here), remedy: "correct or delete it"}
	}
	return nil
}

// isNearMiss is stricter than DidYouMean, as Argo CD has many more keys than are listed here.
func isNearMiss(key string, known []string) bool {
	plain := strings.NewReplacer(".", "", "-", "", "_", "", "s", "")
	return slices.ContainsFunc(known, func(other string) bool {
		return plain.Replace(strings.ToLower(other)) == plain.Replace(strings.ToLower(key))
	})
}

func customizationFault(rest string) *settingFault {
	kind, subject, complete := strings.Cut(rest, ".")
	switch name := subject[strings.LastIndexByte(subject, '_')+1:]; {
	case !complete:
		return &settingFault{problem: "names no kind", remedy: "end it in .all or .group_Kind"}
	case !slices.Contains(customizationTypes, kind):
		return &settingFault{problem: fmt.Sprintf("has the unknown type %q%s", kind, lint.DidYouMean(kind, customizationTypes)), remedy: "use one of " + strings.Join(customizationTypes, ", "), fatal: true}
	case strings.Count(subject, "_") > 1:
		return &settingFault{problem: "has more than one underscore", remedy: "end it in group_Kind, without a version", fatal: true}
	case !strings.Contains(subject, "_") && strings.Contains(subject, "."):
		return &settingFault{problem: "matches nothing: no underscore parts the group from the kind", remedy: "end it in group_Kind"}
	case subject != "all" && name != "" && name == strings.ToLower(name) && !strings.Contains(name, "*"):
		return &settingFault{problem: fmt.Sprintf("matches nothing: %q is no kind", name), remedy: "write the kind as its manifests do"}
	}
	return nil
}
