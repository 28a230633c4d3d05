package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synclint/synclint/lint"
)

// valueType is what Argo CD decodes a value into, in a message's words.
type valueType string

const (
	aSwitch valueType = "true or false"
	aList   valueType = "a list"
	aText   valueType = "a string"
)

// The keys of the settings that hold a YAML map.
var (
	compareKeys = map[string]valueType{
		"ignoreAggregatedRoles": aSwitch, "ignoreResourceStatusField": aText, "ignoreDifferencesOnResourceUpdates": aSwitch,
	}
	ignoreKeys = map[string]valueType{"jsonPointers": aList, "jqPathExpressions": aList, "managedFieldsManagers": aList}
	legacyKeys = map[string]valueType{
		"health.lua": aText, "health.lua.useOpenLibs": aSwitch, "actions": aText,
		"ignoreDifferences": aText, "ignoreResourceUpdates": aText, "knownTypeFields": aList,
	}
)

func (t valueType) fits(value any) bool {
	switch value.(type) {
	case nil:
		return true
	case []any:
		return t == aList
	case map[string]any:
		return false
	case bool:
		return t != aList
	}
	return t == aText
}

// parameterFault checks a value of argocd-cmd-params-cm. Argo CD takes the default for one that it cannot read.
func parameterFault(setting lint.Setting) *settingFault {
	key, value := setting.Key, setting.Value
	switch {
	case value == "" || !slices.Contains(paramKeys, key) || key == "application.namespaces":
	case strings.HasSuffix(key, ".timeout"):
		if _, err := time.ParseDuration(value); err != nil {
			return &settingFault{problem: "is not a duration", remedy: "give it a unit, as in 5s"}
		}
	case !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false"):
		return &settingFault{problem: "is not true or false", remedy: "correct it"}
	}
	return nil
}

// valueFault checks a value of argocd-cm.
func valueFault(setting lint.Setting) *settingFault {
	key := setting.Key
	customizes := func(what string) bool { return strings.HasPrefix(key, customizations+what+".") }
	switch {
	case key == "application.resourceTrackingMethod":
		methods := []string{"label", "annotation", "annotation+label"}
		if setting.Value != "" && !slices.Contains(methods, setting.Value) {
			return &settingFault{
				problem: "has an unknown value" + lint.DidYouMean(setting.Value, methods),
				remedy:  "use label, annotation or annotation+label",
			}
		}
	case customizes("useOpenLibs"):
		if _, err := strconv.ParseBool(setting.Value); err != nil {
			return &settingFault{problem: "is not true or false", remedy: "correct it", fatal: true}
		}
	case key == "resource.compareoptions":
		entries, fault := parsedMap(setting)
		return cmp.Or(fault, entriesFault(entries, compareKeys, ""), statusOptionFault(entries))
	case customizes("ignoreDifferences"), customizes("ignoreResourceUpdates"):
		entries, fault := parsedMap(setting)
		return cmp.Or(fault, entriesFault(entries, ignoreKeys, ""))
	case key == legacyCustomizations:
		kinds, fault := parsedMap(setting)
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			entries, _ := kinds[kind].(map[string]any)
			fault = cmp.Or(fault, entriesFault(entries, legacyKeys, lint.Pointer(kind)))
		}
		return fault
	case key == "resource.exclusions", key == "resource.inclusions", customizes("knownTypeFields"):
		if value, err := setting.Parsed(); err != nil || !aList.fits(value) {
			return &settingFault{problem: "is not a YAML list", remedy: "correct the YAML", fatal: true}
		}
	}
	return nil
}

func parsedMap(setting lint.Setting) (map[string]any, *settingFault) {
	value, err := setting.Parsed()
	entries, isMap := value.(map[string]any)
	if err != nil || value != nil && !isMap {
		return nil, &settingFault{problem: "is not a YAML map", remedy: "correct the YAML", fatal: true}
	}
	return entries, nil
}

// entriesFault checks the keys of a map, and the types of their values. at points at the map in its setting.
func entriesFault(entries map[string]any, types map[string]valueType, at string) *settingFault {
	known := slices.Sorted(maps.Keys(types))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		// Go's decoder disregards letter case.
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
		switch {
		case i < 0:
			return &settingFault{
				problem: fmt.Sprintf("has the unknown key %q%s", key, lint.DidYouMean(key, known)),
				remedy:  "use " + strings.Join(known, ", "),
				within:  at + lint.Pointer(key),
			}
		case !types[known[i]].fits(entries[key]):
			return &settingFault{
				problem: fmt.Sprintf("has a value for %s that is not %s", key, types[known[i]]),
				remedy:  "correct the YAML",
				within:  at + lint.Pointer(key),
				fatal:   true,
			}
		}
	}
	return nil
}

func statusOptionFault(entries map[string]any) *settingFault {
	option := entries["ignoreResourceStatusField"]
	if option != nil && !slices.Contains([]string{"all", "crd", "none", "off", "false", ""}, fmt.Sprint(option)) {
		return &settingFault{
			problem: "has an unknown value for ignoreResourceStatusField",
			remedy:  "use all, crd or none",
			within:  "/ignoreResourceStatusField",
		}
	}
	return nil
}
