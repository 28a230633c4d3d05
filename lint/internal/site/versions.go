package site

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// sighting is a version of a product that an Application installs.
type sighting struct {
	app     *fleet.App
	version *semver.Version
}

// Version returns the version of a product here, or nil if neither the configuration nor the repository shows it.
func (s Site) Version(product string) *semver.Version {
	if version := s.sites.configuredVersion(product); version != nil {
		return version
	}
	if settings := s.app.Installation.Settings; product == "argo-cd" && settings.VersionKnown {
		return semver.New(uint64(settings.Version.Major), uint64(settings.Version.Minor), 0, "", "")
	}
	anywhere := s.sites.sightings[product]
	here := slices.DeleteFunc(slices.Clone(anywhere), func(seen sighting) bool { return !s.has(seen.app) })
	if len(here) == 0 {
		return agreedVersion(anywhere)
	}
	return agreedVersion(here)
}

// Providers returns the Applications that bring a kind to this cluster, by its CRD or by a chart that is known to.
func (s Site) Providers(kind manifest.GroupKind) []*fleet.App {
	var apps []*fleet.App
	for _, defined := range s.sites.definitions[kind] {
		if defined.Object != nil {
			apps = append(apps, defined.Object.Owner)
		}
	}
	if facts, isCatalogued := catalogue.Kind(kind); isCatalogued {
		for _, seen := range s.sites.sightings[facts.Product] {
			apps = append(apps, seen.app)
		}
	}
	return slices.DeleteFunc(apps, func(app *fleet.App) bool { return !s.has(app) })
}

func (s *Surveyor) configuredVersion(product string) *semver.Version {
	version, err := semver.NewVersion(s.config.Operators[product])
	if err != nil && product == mutator.Kubernetes {
		version, _ = semver.NewVersion(s.config.KubernetesVersion) // It is nil if none is given.
	}
	return version
}

// agreedVersion returns nil if there are rival minor versions, as those decide nothing.
func agreedVersion(sightings []sighting) *semver.Version {
	if len(sightings) == 0 {
		return nil
	}
	first := sightings[0].version
	for _, other := range sightings {
		if other.version.Major() != first.Major() || other.version.Minor() != first.Minor() {
			return nil
		}
	}
	return first
}

// Title returns a product's name for messages.
func (s *Surveyor) Title(product string) string {
	for _, known := range s.products {
		if known.Name == product && known.Title != "" {
			return known.Title
		}
	}
	return product
}

var versionInText = regexp.MustCompile(`(?:^|[/=_-])v?(\d+\.\d+\.\d+)(?:$|[/@+-]|\.ya?ml)`)

func versionIn(text string) *semver.Version {
	match := versionInText.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	version, _ := semver.NewVersion(match[1]) // A number that overflows is no version.
	return version
}

func (has *inventory) noteVersion(product string, version *semver.Version) {
	if version != nil {
		has.versions[product] = version
	}
}

// productImage is the end of an image's name, and the product whose version its tag is.
type productImage struct{ suffix, product string }

// imagesOf returns the products' images by the last part of their names.
func imagesOf(products []catalogue.Product) map[string][]productImage {
	images := map[string][]productImage{}
	for _, product := range products {
		for _, suffix := range product.Images {
			name := path.Base(suffix)
			images[name] = append(images[name], productImage{suffix, product.Name})
		}
	}
	return images
}

func (s *Surveyor) noteImages(has *inventory, containers []manifest.Map) {
	for _, container := range containers {
		reference, _, _ := strings.Cut(manifest.String(container, "image"), "@")
		name, tag, _ := strings.Cut(path.Base(reference), ":")
		for _, known := range s.images[name] {
			if strings.HasSuffix(strings.TrimSuffix(reference, ":"+tag), known.suffix) {
				has.noteVersion(known.product, versionIn(tag))
			}
		}
	}
}

func (s *Surveyor) noteSources(has *inventory, rendered *output.Result) {
	for _, chart := range rendered.Charts {
		// A local chart of the same name is likely a wrapper, with a version of its own.
		if !chart.Missing && chart.Repository == "" {
			continue
		}
		for _, product := range s.products {
			for _, known := range product.Charts {
				if known.Name == chart.Name && known.Matches(chart.Name, chart.Repository) {
					has.noteVersion(product.Name, known.ProductVersion(chart.Version))
				}
			}
		}
	}
	for _, remote := range rendered.Remotes {
		url := strings.TrimSuffix(remote.URL, ".git") + "/"
		for _, product := range s.products {
			for _, repository := range product.Repositories {
				if strings.Contains(url, strings.TrimPrefix(repository, "github.com")+"/") {
					has.noteVersion(product.Name, versionIn(remote.URL+"/"+remote.Version))
				}
			}
		}
	}
}
