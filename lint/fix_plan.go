package lint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/kustomize"
)

// editedDocument is one YAML document of a file in the working tree.
type editedDocument struct {
	path       string
	line       int
	isTemplate bool
}

// fixPlan holds the changes that make up a fix, or several.
type fixPlan map[editedDocument][]edit.Change

// fixKind says whether the edits that a finding's rule proposes can be made.
func (r *Repository) fixKind(group []*occurrence) FixKind {
	plan := r.planFix(group)
	if plan == nil {
		return NoFix
	}
	for document, changes := range plan {
		if !r.canEdit(document, changes) {
			return NoFix
		}
	}
	if slices.ContainsFunc(group, func(o *occurrence) bool { return o.Unsafe }) {
		return UnsafeFix
	}
	return SafeFix
}

// planFix finds the text for each of a finding's edits. It returns nil if any has none that may be changed.
func (r *Repository) planFix(group []*occurrence) fixPlan {
	plan, planned := fixPlan{}, map[*Report]bool{}
	pointers := map[*manifest.Sketch]string{}
	for _, o := range group {
		if len(o.Edits) == 0 {
			return nil
		}
		if planned[o.Report] {
			continue
		}
		planned[o.Report] = true
		own := fixPlan{}
		for _, wanted := range o.Edits {
			wanted.Object = cmp.Or(wanted.Object, o.Object)
			document, change, ok := r.planEdit(wanted, pointers)
			if !ok {
				return nil
			}
			own[document] = append(own[document], change)
		}
		if !plan.merge(own) {
			return nil
		}
	}
	return plan
}

// planEdit turns an edit of an object into a change of a document. pointers remembers where sketches are.
func (r *Repository) planEdit(wanted Edit, pointers map[*manifest.Sketch]string) (editedDocument, edit.Change, bool) {
	if wanted.Object == nil {
		return editedDocument{}, edit.Change{}, false
	}
	spot := r.spot(Place{Object: wanted.Object, Field: wanted.Field})
	// A rule may give any Go value that stands for JSON.
	value, err := manifest.FromJSON(manifest.JSON(wanted.Value))
	change := edit.Change{Action: edit.Action(wanted.Action), Pointer: spot.Pointer, Value: value}
	if err != nil || spot.File == nil || spot.Shared || spot.Indirect && !isInPlainFlow(spot, wanted.Field) || spot.File.At(spot.Line) == nil {
		return editedDocument{}, change, false
	}
	path, _ := r.workspace.Local.Stat(spot.Path)
	document := editedDocument{path, spot.File.At(spot.Line).Line, spot.Sketch != nil}
	if spot.Sketch == nil {
		isThere := spot.Missing == 0 || wanted.Action == Set || wanted.Action == Append
		return document, change, spot.Document != nil && isThere && !isPlaceholder(spot, wanted)
	}
	keys := manifest.Keys(spot.Pointer)
	pointer, known := pointers[spot.Sketch]
	if !known && spot.Sketch.Key != "" {
		pointer, _ = edit.PointerInTemplate(string(spot.File.At(spot.Line).Text), spot.Sketch.Line-document.line+1, spot.Sketch.Key)
		pointers[spot.Sketch] = pointer
	}
	change.Pointer = pointer + manifest.Pointer(keys[len(keys)-spot.Missing:]...)
	return document, change, pointer != "" || spot.Sketch.Key == ""
}

// isInPlainFlow reports whether a field is within a template's line such as "directory: {recurse: false}".
func isInPlainFlow(spot locate.Spot, field string) bool {
	return spot.Sketch != nil && strings.HasSuffix(spot.Pointer, field) && strings.IndexAny(spot.Sketch.Value, "{[") == 0 && !manifest.IsTemplated(spot.Sketch.Value)
}

var placeholder = regexp.MustCompile(`\{\{|\$\{`)

// isPlaceholder reports whether an edit would overwrite text that a generator or variable fills in.
func isPlaceholder(spot locate.Spot, wanted Edit) bool {
	if spot.Missing > 0 || wanted.Action == Append || wanted.Action == Rename {
		return false
	}
	if spot.Embedded {
		return placeholder.MatchString(spot.File.Lines[min(spot.Line, len(spot.File.Lines))-1])
	}
	written, _ := manifest.Lookup(manifest.Map{"": spot.Document.Value()}, "/"+spot.Pointer)
	rendered, _ := wanted.Object.Get(wanted.Field)
	return !manifest.Equal(written, rendered) && placeholder.Match(manifest.JSON(written))
}

// merge adds another plan's changes, unless they want something else for the same text.
func (p fixPlan) merge(other fixPlan) bool {
	added := fixPlan{}
	for document, changes := range other {
		if asOther := (editedDocument{document.path, document.line, !document.isTemplate}); p[asOther] != nil {
			return false
		}
		for _, change := range changes {
			isSame := func(c edit.Change) bool {
				return c.Action == change.Action && c.Pointer == change.Pointer && manifest.Equal(c.Value, change.Value)
			}
			if slices.ContainsFunc(p[document], isSame) {
				continue
			}
			if slices.ContainsFunc(p[document], func(c edit.Change) bool {
				return manifest.Overlap(c.Pointer, change.Pointer) && (c.Action != change.Action || c.Action == edit.Set || c.Action == edit.Rename)
			}) {
				return false
			}
			added[document] = append(added[document], change)
		}
	}
	for document, changes := range added {
		p[document] = append(p[document], changes...)
	}
	return true
}

func (d editedDocument) apply(text []byte, changes []edit.Change) (string, error) {
	if d.isTemplate {
		return edit.ApplyToTemplate(string(text), changes)
	}
	return edit.Apply(string(text), changes)
}

// canEdit tries changes. The answer is cached, as a try parses the document several times.
func (r *Repository) canEdit(document editedDocument, changes []edit.Change) bool {
	file := r.spot(Place{Path: document.path, Line: document.line}).File
	if file == nil || r.isVendored(document.path) {
		return false
	}
	text := file.At(document.line).Text
	key := sha256.Sum256(slices.Concat(manifest.JSON([]any{"edit", document.isTemplate, changes}), text))
	answer, _ := r.cache.Remember(key, func() ([]byte, error) {
		edited, err := document.apply(text, changes)
		return manifest.JSON(err == nil && edited != string(text)), nil
	})
	return string(answer) == "true"
}

// edited returns the new content of the files that a plan changes.
func (r *Repository) edited(plan fixPlan) (map[string][]byte, error) {
	byFile := map[string]map[int]editedDocument{}
	for document := range plan {
		if byFile[document.path] == nil {
			byFile[document.path] = map[int]editedDocument{}
		}
		byFile[document.path][document.line] = document
	}
	files := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		data, err := r.workspace.Local.Read(path)
		text, encoding := manifest.DecodeText(data)
		if err != nil || !bytes.Equal(encoding.Encode(text), data) {
			return nil, cmp.Or(err, edit.ErrRefused)
		}
		lines := slices.Collect(bytes.Lines(text))
		for _, part := range manifest.Split(text) {
			if document, isEdited := byFile[path][part.Line]; isEdited {
				edited, err := document.apply(part.Text, plan[document])
				if err != nil {
					return nil, err
				}
				clear(lines[part.Line-1:][:len(slices.Collect(bytes.Lines(part.Text)))])
				lines[part.Line-1] = []byte(edited)
			}
		}
		files[path] = encoding.Encode(bytes.Join(lines, nil))
	}
	return files, nil
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*(.*?)\s*$`)

// isVendored reports whether a file is a copy of someone else's: in a vendor folder, a submodule or a downloaded chart.
func (r *Repository) isVendored(file string) bool {
	submodules, _ := r.workspace.Local.Read(".gitmodules") // Most repositories have none.
	for _, match := range submodulePath.FindAllSubmatch(submodules, -1) {
		if strings.HasPrefix(file, string(match[1])+"/") {
			return true
		}
	}
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if path.Base(dir) == "vendor" || path.Base(path.Dir(dir)) == "charts" && r.downloadsChart(path.Dir(path.Dir(dir)), path.Base(dir)) {
			return true
		}
	}
	return false
}

// downloadsChart reports whether the chart or kustomization in dir gets a folder of its charts from a repository.
func (r *Repository) downloadsChart(dir, folder string) bool {
	for _, entry := range r.workspace.Local.List(dir) {
		if entry.Name != "Chart.yaml" && !kustomize.IsKustomization(entry.Name) {
			continue
		}
		data, _ := r.workspace.Local.Read(path.Join(dir, entry.Name))
		text, _ := manifest.DecodeText(data)
		settings, _ := manifest.ParseMap(text) // A render reports what is wrong with it.
		for _, chart := range slices.Concat(manifest.Maps(settings, "dependencies"), manifest.Maps(settings, "helmCharts")) {
			name, url := manifest.String(chart, "name"), manifest.String(chart, "repository")+manifest.String(chart, "repo")
			if (folder == name || folder == name+"-"+manifest.Text(chart["version"])) && url != "" && !strings.HasPrefix(url, "file://") {
				return true
			}
		}
	}
	return false
}
