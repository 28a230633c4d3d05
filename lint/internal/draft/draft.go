// Package draft writes a first configuration for a repository.
package draft

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Config returns a commented .synclint.yaml. It confirms what was inferred, and has comments to fill in for what could
// not be seen.
func Config(f *fleet.Fleet, checked []coverage.Entry) []byte {
	var d draft
	d.section("Configuration of synclint. Every key but version is optional.", fmt.Sprint("version: ", config.Version))
	d.repository(f.Aliases)
	d.argoCD(f.Installations)
	d.gaps(f, checked)
	d.section("Findings that you accept for now: synclint --write-baseline synclint-baseline.json",
		"# baseline: synclint-baseline.json")
	d.section("The severity of a rule (error, warning, note or off), and findings to leave out.",
		"# rules: {missing-sync-wave: note}",
		"# ignore:",
		"#   - {rule: unstable-render, application: NAME, reason: WHY}")
	return d.Bytes()
}

type draft struct{ bytes.Buffer }

func (d *draft) section(comment string, lines ...string) {
	if d.Len() > 0 {
		d.WriteByte('\n')
	}
	for _, line := range slices.Concat([]string{"# " + comment}, lines) {
		// A line break in a name from the repository would end a comment.
		printable := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) })
		d.WriteString(strings.Join(printable, "?") + "\n")
	}
}

func (d *draft) repository(aliases source.Aliases) {
	if len(aliases) == 0 {
		return
	}
	var urls, revisions []any
	for _, alias := range aliases {
		if alias.Version != "" {
			revisions = append(revisions, alias.Version)
		} else {
			urls = append(urls, source.WithoutCredentials(alias.URL))
		}
	}
	lines := []string{"repository:"}
	if urls != nil {
		lines = append(lines, "  # Their paths exist here. Delete any that is another repository.", "  urls: "+manifest.Inline(urls))
	}
	if revisions != nil {
		lines = append(lines, "  # The branch that the Applications track.", "  revisions: "+manifest.Inline(revisions))
	}
	d.section("How Applications refer to this repository, apart from its git remotes.", lines...)
}

func (d *draft) argoCD(installations []*fleet.Installation) {
	var version, cm, params string
	for _, installation := range installations {
		settings := installation.Settings
		if !settings.VersionKnown {
			version = fmt.Sprintf("#   version: %q", settings.Version.String())
		}
		if !settings.Seen[argocd.MainConfigMap] {
			cm = "#   cm: {}       # keys of argocd-cm; {} says that all have their defaults"
		}
		if !settings.Seen[argocd.ParamsConfigMap] {
			params = "#   params: {}   # keys of argocd-cmd-params-cm, such as " + argocd.ServerSideDiffKey
		}
	}
	lines := slices.DeleteFunc([]string{"# argocd:", version, cm, params}, func(line string) bool { return line == "" })
	if len(lines) > 1 {
		d.section("The repository does not show these settings of Argo CD. With them, some warnings become errors or go away.",
			lines...)
	}
}

var gapKeys = []struct{ key, comment string }{
	{"clusters", "The clusters that are registered with Argo CD, with the labels and annotations that generators use."},
	{"variables", "Values for Jinja templates and placeholders. For one set to each environment, see environments under roots."},
	{"roots", "What is applied from outside Argo CD, and the values or variables that it is applied with."},
	{"generators", "What generators that need a live system would return."},
	{"plugins", "How to render plugin sources as plain Helm, Kustomize or manifests."},
	{"exclude", "What looks like a root but does not render. List it if it is not one."},
	{"sources", "Some charts or repositories are not at hand: run synclint fetch, or map their URLs to folders or mirrors."},
}

// gaps writes, commented out, the entries that the gaps ask for.
func (d *draft) gaps(f *fleet.Fleet, checked []coverage.Entry) {
	lines := map[string][]string{}
	addItem := func(key, entry string) { lines[key] = append(lines[key], "#   - "+entry) }
	for _, root := range f.Guessed {
		addItem("roots", fmt.Sprintf("{path: %s, valueFiles: [%s]}", manifest.Inline(root.Path), strings.Join(root.ValueFiles, ", ")))
	}
	if f.HasStandInCluster() {
		addItem(output.AddClusters.ConfigEntry())
	}
	for _, entry := range checked {
		for _, gap := range entry.Gaps {
			if gap.Advice.Variable != "" {
				lines["variables"] = append(lines["variables"], "#   "+gap.Advice.Variable+": VALUE")
			} else {
				addItem(gap.Advice.ConfigEntry())
			}
			if slices.Contains([]output.Action{output.Fetch, output.FetchBranch, output.CorrectSources}, gap.Advice.Action) {
				addItem("sources", "{url: URL, folder: PATH}")
			}
		}
	}
	for _, drafted := range gapKeys {
		if entries := phrase.Distinct(lines[drafted.key]); entries != nil {
			d.section(drafted.comment, append([]string{"# " + drafted.key + ":"}, entries...)...)
		}
	}
}
