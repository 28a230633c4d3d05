package rules

import (
	"fmt"

	"github.com/synclint/synclint/lint"
)

var invalidSetting = &lint.Rule{
	ID:       "invalid-setting",
	Summary:  "A key or value of Argo CD's settings that Argo CD does not read.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("invalid-setting"),
	Run:      checkSettings,
}

func checkSettings(pass *lint.Pass) error {
	for _, setting := range pass.Settings() {
		fault := faultOf(setting)
		if fault == nil {
			continue
		}
		report := lint.Report{
			Object: setting.At.Object, Fields: []string{setting.At.Field}, At: setting.At, Cause: setting.Key,
			Headline: "Argo CD cannot use one of its settings",
			Message:  fmt.Sprintf("the setting %s %s", setting.Key, fault.problem), Remedy: fault.remedy,
		}
		report.At.Field += fault.within
		if fault.fatal {
			report.Message += ", so Argo CD cannot load its settings and no Application can be compared"
			report.Severity, report.Effect = lint.Error, lint.AppError
			report.Applications = setting.Applications
			report.Doubts = doubtsAboutSetting(setting)
		}
		pass.Report(report)
	}
	return nil
}

const (
	mainConfigMap        = "argocd-cm"
	legacyCustomizations = "resource.customizations"
	customizations       = legacyCustomizations + "."
)

// doubtsAboutSetting has a doubt about a setting that no Application installs.
func doubtsAboutSetting(setting lint.Setting) []string {
	if holder := setting.At.Object; holder == nil || holder.Application == nil {
		return []string{"if these settings are the ones in force"}
	}
	return nil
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
