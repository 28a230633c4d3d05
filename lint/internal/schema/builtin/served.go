package builtin

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// firstBetaOff is the minor version from which Kubernetes does not serve a new beta API unless it is asked to.
const firstBetaOff = 24

// lifetime is the range of minor versions that serve a kind by default. until is 0 while they still do.
type lifetime struct {
	versionKind
	from, until int
}

var lifetimes = sync.OnceValue(func() []lifetime {
	var all []lifetime
	for key, goType := range goTypes() {
		span := lifetime{versionKind: key, until: RemovedIn(key.apiVersion, key.kind)}
		if known, ok := reflect.New(goType).Interface().(interface{ APILifecycleIntroduced() (int, int) }); ok {
			_, span.from = known.APILifecycleIntroduced()
		}
		isOffByDefault := strings.Contains(key.apiVersion, "beta") && (span.from >= firstBetaOff || span.until == 0)
		if !strings.Contains(key.apiVersion, "alpha") && !isOffByDefault {
			all = append(all, span)
		}
	}
	for key, until := range gone {
		if goTypes()[key] == nil && !strings.Contains(key.apiVersion, "alpha") {
			all = append(all, lifetime{versionKind: key, until: until})
		}
	}
	slices.SortFunc(all, func(a, b lifetime) int { return strings.Compare(a.apiVersion+"/"+a.kind, b.apiVersion+"/"+b.kind) })
	return all
})

// ServedAPIs returns "group/version" and "group/version/Kind" for all that Kubernetes 1.minor serves by default.
func ServedAPIs(minor int) []string {
	var apis []string
	previous := ""
	for _, span := range lifetimes() {
		if minor < span.from || span.until > 0 && minor >= span.until {
			continue
		}
		if span.apiVersion != previous {
			apis = append(apis, span.apiVersion)
		}
		apis = append(apis, span.apiVersion+"/"+span.kind)
		previous = span.apiVersion
	}
	return apis
}
