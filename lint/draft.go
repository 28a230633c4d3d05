package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// DraftConfig returns a commented .synclint.yaml. It confirms what was inferred, and has comments to fill in for what
// could not be seen.
func (r *Repository) DraftConfig() []byte {
	var d draft
	d.section("Configuration of synclint. Every key but version is optional.", fmt.Sprint("version: ", config.Version))
	r.draftRepository(&d)
	r.draftArgoCD(&d)
	r.draftGaps(&d)
	d.section("Findings that you accept for now: synclint --write-baseline synclint-baseline.json", "# baseline: synclint-baseline.json")
	d.section("The severity of a rule (error, warning, note or off), and findings to leave out.",
		"# rules: {missing-sync-wave: note}", "# ignore:", "#   - {rule: unstable-render, application: NAME, reason: WHY}")
	return []byte(d.String())
}

type draft struct{ strings.Builder }

func (d *draft) section(comment string, lines ...string) {
	if d.Len() > 0 {
		d.WriteByte('\n')
	}
	for _, line := range slices.Concat([]string{"# " + comment}, lines) {
		// A line break in a name from the repository would end a comment.
		d.WriteString(strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }), "?") + "\n")
	}
}

func (r *Repository) draftRepository(d *draft) {
	var urls, revisions []any
	for _, alias := range r.fleet.Aliases {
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
	if len(lines) > 1 {
		d.section("How Applications refer to this repository, apart from its git remotes.", lines...)
	}
}

func (r *Repository) draftArgoCD(d *draft) {
	var version, cm, params string
	for _, installation := range r.fleet.Installations {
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
	if lines := slices.DeleteFunc([]string{"# argocd:", version, cm, params}, func(line string) bool { return line == "" }); len(lines) > 1 {
		d.section("The repository does not show these settings of Argo CD. With them, some warnings become errors or go away.", lines...)
	}
}

var draftedKeys = []struct{ key, comment string }{
	{"clusters", "The clusters that are registered with Argo CD, with the labels and annotations that generators use."},
	{"variables", "Values for Jinja templates and placeholders. For one set to each environment, see environments under roots."},
	{"roots", "What is applied from outside Argo CD, and the values or variables that it is applied with."},
	{"generators", "What generators that need a live system would return."},
	{"plugins", "How to render plugin sources as plain Helm, Kustomize or manifests."},
	{"exclude", "What looks like a root but does not render. List it if it is not one."},
}

// configRemedy finds the first key and entry that a gap's remedy says to add.
var configRemedy = regexp.MustCompile(`add to \.synclint\.yaml: (\w+): \[(.*?)\](?:$| or )`)

var unsetVariable = regexp.MustCompile(`the variable (\w+) is not set$|^(?:\$\{|<)(\w+).* is not filled in$`)

// draftGaps writes, commented out, the entries that the remedies of the gaps ask for.
func (r *Repository) draftGaps(d *draft) {
	entries, needsFetch := map[string][]string{}, false
	add := func(remedy string) {
		if match := configRemedy.FindStringSubmatch(remedy); match != nil {
			entries[match[1]] = appendMissing(entries[match[1]], "#   - "+match[2])
		}
	}
	for _, root := range r.fleet.Guessed {
		entries["roots"] = appendMissing(entries["roots"], fmt.Sprintf("#   - {path: %s, valueFiles: [%s]}", manifest.Inline(root.Path), strings.Join(root.ValueFiles, ", ")))
	}
	if r.fleet.HasStandInCluster() {
		add(appset.ClustersRemedy)
	}
	for _, checked := range r.Coverage() {
		for _, gap := range checked.Gaps {
			if match := unsetVariable.FindStringSubmatch(gap.Reason); match != nil {
				entries["variables"] = appendMissing(entries["variables"], "#   "+match[1]+match[2]+": VALUE")
			} else {
				add(gap.Remedy)
			}
			needsFetch = needsFetch || gap.Kind == string(output.ChartGap) || gap.Kind == string(output.RepositoryGap)
		}
	}
	for _, drafted := range draftedKeys {
		if lines := entries[drafted.key]; lines != nil {
			d.section(drafted.comment, append([]string{"# " + drafted.key + ":"}, lines...)...)
		}
	}
	if needsFetch {
		d.section("Some charts or repositories are not at hand: run synclint fetch, or map their URLs to folders or mirrors.",
			"# sources:", "#   - {url: URL, folder: PATH}")
	}
}
