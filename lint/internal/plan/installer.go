package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var clusterRole = manifest.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "ClusterRole"}

// installer is an object that brings kinds which the repository does not spell out: an OLM Subscription, a Crossplane
// package, or the ClusterRole of an operator that creates its own CRDs.
type installer struct {
	*fleet.Object
	// name is that of the package.
	name string
	// apiGroups holds those that a ClusterRole covers.
	apiGroups []string
}

func installersOf(app *fleet.App) []installer {
	var installers []installer
	for _, object := range app.Objects {
		if !object.IsSynced() {
			continue
		}
		switch kind := object.GroupKind(); {
		case kind == subscription:
			installers = append(installers, installer{Object: object, name: manifest.String(object.Body, "spec", "name")})
		case kind.Group == "pkg.crossplane.io":
			if image := manifest.String(object.Body, "spec", "package"); image != "" {
				installers = append(installers, installer{Object: object, name: packageName(image)})
			}
		case kind == clusterRole:
			if apiGroups := apiGroupsOfCRDCreator(object.Body); apiGroups != nil {
				installers = append(installers, installer{Object: object, apiGroups: apiGroups})
			}
		}
	}
	return installers
}

func packageName(image string) string {
	nameAndTag := image[strings.LastIndexByte(image, '/')+1:]
	name, _, _ := strings.Cut(nameAndTag, ":")
	return name
}

// apiGroupsOfCRDCreator returns the API groups of a role's rules, or nil if it may not create CRDs.
func apiGroupsOfCRDCreator(role manifest.Object) []string {
	rules := manifest.Maps(role, "rules")
	if !slices.ContainsFunc(rules, allowsCreatingCRDs) {
		return nil
	}
	var apiGroups []string
	for _, rule := range rules {
		apiGroups = append(apiGroups, manifest.Strings(rule, "apiGroups")...)
	}
	return apiGroups
}

func allowsCreatingCRDs(rule manifest.Map) bool {
	verbs := manifest.Strings(rule, "verbs")
	mayCreate := slices.Contains(verbs, "create") || slices.Contains(verbs, "*")
	return mayCreate && slices.Contains(manifest.Strings(rule, "resources"), "customresourcedefinitions")
}

func (i installer) isRole() bool { return i.apiGroups != nil }

func (i installer) isSubscription() bool { return i.GroupKind() == subscription }

// fits reports whether the installer looks like the one that brings a kind.
func (i installer) fits(kind manifest.GroupKind) bool {
	switch {
	case i.isRole():
		return slices.Contains(i.apiGroups, kind.Group) && !catalogue.IsOpenShiftKind(kind)
	case i.isSubscription():
		return resembles(i.name, kind) && !catalogue.IsOpenShiftKind(kind)
	}
	return packageFits(i.name, kind)
}

// packageFits goes by Crossplane's naming: provider-aws-s3 brings s3.aws.upbound.io and aws.upbound.io, and
// provider-helm brings helm.crossplane.io.
func packageFits(name string, kind manifest.GroupKind) bool {
	subdomain := strings.TrimSuffix(kind.Group, ".crossplane.io")
	subdomain = strings.TrimSuffix(subdomain, ".upbound.io")
	if subdomain == kind.Group {
		return resembles(name, kind)
	}
	// The namespaced kinds of a provider are in a group that ends in .m.
	parts := strings.Split(strings.TrimSuffix(subdomain, ".m"), ".")
	words := strings.Split(strings.Replace(name, "terraform", "tf", 1), "-")
	words = slices.DeleteFunc(words, func(word string) bool {
		return word == "provider" || word == "family" || word == "upjet"
	})
	if len(words) == 0 {
		return false
	}
	if len(parts) == 1 && words[0] == parts[0] {
		return true
	}
	// A family's own package brings only the group without a service.
	isFamily := strings.Contains(name, "family")
	hasStrayWord := slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(parts, word) })
	return !isFamily && !hasStrayWord
}

var commonWords = strings.Fields(`operator operators openshift redhat rh community certified product provider cluster
	kubernetes k8s controller manager system service helm io com org dev app apps api config the for`)

// resembles reports whether a package, chart or Application has a telling word of its name in common with a kind.
func resembles(name string, kind manifest.GroupKind) bool {
	text := strings.ToLower(strings.ReplaceAll(kind.String(), "-", ""))
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "-"), func(word string) bool {
		isTelling := len(word) >= 3 && !slices.Contains(commonWords, word)
		return isTelling && strings.Contains(text, word)
	})
}

// provider returns the installer as the one that brings a kind, with the doubt that this is a guess.
func (i installer) provider(kind manifest.GroupKind) *provider {
	guess := onReconcile(i.Object, Kind, kind.String())
	guess.doubt = doubt.InstallerBrings.Of(cmp.Or(i.name, "what runs with that role"))
	return &guess
}
