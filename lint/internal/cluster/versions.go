package cluster

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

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

// Version returns the version of a product at a site, or nil if neither the configuration nor the repository shows it.
func (c *Clusters) Version(at Site, product string) *semver.Version {
	if version, err := semver.NewVersion(c.config.Operators[product]); err == nil {
		return version
	}
	if version, err := semver.NewVersion(c.config.KubernetesVersion); product == mutator.Kubernetes && err == nil {
		return version
	}
	if settings := at.App.Installation.Settings; product == "argo-cd" && settings.VersionKnown {
		return semver.New(uint64(settings.Version.Major), uint64(settings.Version.Minor), 0, "", "")
	}
	all := c.sightings()[product]
	near := slices.DeleteFunc(slices.Clone(all), func(s sighting) bool { return !at.Has(s.app) })
	if len(near) == 0 {
		near = all
	}
	// Rival versions decide nothing.
	if len(near) == 0 || slices.ContainsFunc(near, func(s sighting) bool {
		return s.version.Major() != near[0].version.Major() || s.version.Minor() != near[0].version.Minor()
	}) {
		return nil
	}
	return near[0].version
}

var versionInText = regexp.MustCompile(`(?:^|[/=_-])v?(\d+\.\d+\.\d+)(?:$|[/@+-]|\.ya?ml)`)

func versionIn(text string) *semver.Version {
	if match := versionInText.FindStringSubmatch(text); match != nil {
		version, _ := semver.NewVersion(match[1]) // A number that overflows is no version.
		return version
	}
	return nil
}

func (c *Clusters) findVersions() map[string][]sighting {
	type image struct{ suffix, product string }
	byImage := map[string][]image{}
	for _, product := range c.products {
		for _, suffix := range product.Images {
			byImage[path.Base(suffix)] = append(byImage[path.Base(suffix)], image{suffix, product.Name})
		}
	}
	found := map[string][]sighting{}
	for _, app := range c.fleet.Apps {
		// What runs counts for more than what a chart's version suggests.
		own := map[string]*semver.Version{}
		note := func(product string, version *semver.Version) {
			if version != nil {
				own[product] = version
			}
		}
		for _, rendered := range app.Renders {
			c.versionsInSources(rendered.Result, note)
		}
		for _, object := range app.Objects {
			for _, container := range manifest.Maps(object.Body, "spec", "template", "spec", "containers") {
				reference, _, _ := strings.Cut(manifest.String(container, "image"), "@")
				name, tag, _ := strings.Cut(path.Base(reference), ":")
				for _, known := range byImage[name] {
					if strings.HasSuffix(strings.TrimSuffix(reference, ":"+tag), known.suffix) {
						note(known.product, versionIn(tag))
					}
				}
			}
		}
		for product, version := range own {
			found[product] = append(found[product], sighting{app, version})
		}
	}
	return found
}

func (c *Clusters) versionsInSources(rendered *output.Result, note func(string, *semver.Version)) {
	for _, chart := range rendered.Charts {
		for i := range c.products {
			for _, known := range c.products[i].Charts {
				if known.Name == chart.Name && known.Matches(chart.Name, chart.Repository) && (chart.Missing || chart.Repository != "") {
					note(c.products[i].Name, known.ProductVersion(chart.Version))
				}
			}
		}
	}
	for _, remote := range rendered.Remotes {
		for i := range c.products {
			for _, repository := range c.products[i].Repositories {
				if strings.Contains(strings.TrimSuffix(remote.URL, ".git")+"/", strings.TrimPrefix(repository, "github.com")+"/") {
					note(c.products[i].Name, versionIn(remote.URL+"/"+remote.Version))
				}
			}
		}
	}
}
