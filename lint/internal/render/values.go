package render

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

func (j *job) helm() error {
	block := manifest.MapAt(j.Source, "helm")
	version := manifest.String(block, "version")
	isKnown := version == "" || version == "v3" || version == "v4" && j.ArgoCD.AtLeast(3, 5)
	if !isKnown {
		return output.ProblemAt("/helm/version", cause.HelmVersionUnknown, j.ArgoCD.String(), version)
	}
	if chartFile := path.Join(j.dir, "Chart.yaml"); !j.files.Is(chartFile, source.File) {
		return output.ProblemAt("/helm", cause.NoChartFile, j.dir).Lacking(j.files, chartFile)
	}
	values, err := j.helmValues(block)
	if err != nil {
		return err
	}
	return j.charts.Render(helm.Request{
		Files: j.files, Dir: j.dir, Recorder: j.recorder, ArgoCD: j.ArgoCD, Values: values, Cluster: j.clusterFor(block),
		Given: j.given, Ciphertexts: j.ciphertexts,
		Release:    cmp.Or(manifest.String(block, "releaseName"), j.Name),
		Namespace:  cmp.Or(manifest.String(block, "namespace"), j.Namespace),
		SkipCRDs:   block["skipCrds"] == true,
		SkipTests:  block["skipTests"] == true,
		SkipSchema: block["skipSchemaValidation"] == true,
	}, j.result)
}

// noteMissingChart keeps what can be said of a chart from its name, its version and the values that are at hand.
func (j *job) noteMissingChart() {
	chart, isChart := helm.Describe(j.From)
	if !isChart {
		return
	}
	j.files, j.dir, j.chartMissing = source.Unrecorded(source.InMemory(nil), j.From), ".", true
	block := manifest.MapAt(j.Source, "helm")
	values, err := j.helmValues(block)
	if err != nil {
		j.result.Fail(output.Place{Field: "/helm"}, err)
	}
	chart.Missing, chart.SkipCRDs, chart.Values = true, block["skipCrds"] == true, helm.Plain(values)
	j.result.Tool, j.result.Charts = output.Helm, append(j.result.Charts, chart)
}

// helmValues merges the values that a helm block gives, weakest first.
func (j *job) helmValues(block manifest.Map) (manifest.Map, error) {
	j.ciphertexts = map[string]bool{}
	files, err := j.valueFiles(block)
	if err != nil {
		return nil, err
	}
	values := manifest.Map{}
	for _, file := range files {
		more, err := helm.ReadValues(file.files, file.path, j.ArgoCD)
		if err != nil {
			return nil, err
		}
		if file.secrets != nil {
			more = j.asDecrypted(more)
		}
		values = manifest.Merge(values, more)
		if local := output.LocalPath(file.files, file.path); local != "" {
			j.addLayer(output.Values, output.Place{Path: local}, more)
		}
	}
	inline, field := manifest.MapAt(block, "valuesObject"), "/helm/valuesObject"
	if inline == nil {
		field = "/helm/values"
		if inline, err = helm.ParseValues([]byte(manifest.String(block, "values")), j.ArgoCD); err != nil {
			if syntax, ok := errors.AsType[*manifest.SyntaxError](err); ok && syntax.Limit {
				return nil, new(output.Limit("helm.values: " + syntax.Message))
			}
			return nil, output.ProblemAt(field, cause.InlineValuesUnreadable, strconv.Itoa(manifest.LineOfError(err)), err.Error())
		}
	}
	if len(inline) > 0 {
		j.addLayer(output.Values, output.Place{Field: field}, inline)
	}
	values = helm.AsValues(manifest.Merge(values, inline))
	return values, j.setParameters(block, values)
}

func (j *job) addLayer(kind output.LayerKind, place output.Place, values manifest.Map) {
	j.result.Layers = append(j.result.Layers, output.Layer{Place: place, Kind: kind})
	j.given = append(j.given, helm.Given{Place: place, Values: values})
}

var unescapedComma = regexp.MustCompile(`\\?,`)

func (j *job) setParameters(block, values manifest.Map) error {
	for _, asString := range []bool{false, true} {
		for i, parameter := range manifest.Maps(block, "parameters") {
			if (parameter["forceString"] == true) != asString {
				continue
			}
			field := manifest.Index("/helm/parameters", i)
			name := manifest.String(parameter, "name")
			value := j.expand(manifest.Text(parameter["value"]))
			if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
				value = unescapedComma.ReplaceAllLiteralString(value, `\,`)
			}
			if err := helm.Set(values, name, value, asString); err != nil {
				return output.ProblemAt(field, cause.ParameterRefused, name)
			}
			alone := manifest.Map{}
			_ = helm.Set(alone, name, value, true) // It has just parsed.
			j.addLayer(output.Parameter, output.Place{Field: field}, alone)
		}
	}
	for i, parameter := range manifest.Maps(block, "fileParameters") {
		field := manifest.Index("/helm/fileParameters", i)
		entry := manifest.String(parameter, "path")
		if _, isSecrets := parseSecretsURL(entry); isSecrets {
			if err := helm.SetFile(values, manifest.String(parameter, "name"), j.unknownText()); err != nil {
				return output.ProblemAt(field+"/path", cause.FileParameterFails, err.Error())
			}
			continue
		}
		file, err := j.locate(entry, field+"/path")
		if err != nil {
			return err
		}
		if file.unseen {
			continue
		}
		data, err := file.files.Read(file.path)
		if err == nil {
			err = helm.SetFile(values, manifest.String(parameter, "name"), data)
		}
		if err != nil {
			return output.ProblemAt(field+"/path", cause.FileParameterFails, err.Error()).Lacking(file.files, file.path)
		}
	}
	return nil
}

// valueFile is where an entry of valueFiles leads.
type valueFile struct {
	files source.View
	path  string
	// unseen is set for a file inside a chart that is not at hand.
	unseen bool
	// secrets is set for a file that the helm-secrets plugin reads.
	secrets *secretsURL
}

func (f valueFile) same(other valueFile) bool {
	return f.path == other.path && f.files.Remote == other.files.Remote
}

func (j *job) valueFiles(block manifest.Map) ([]valueFile, error) {
	entries := manifest.Strings(block, "valueFiles")
	located := make([]valueFile, len(entries))
	for i, entry := range entries {
		var err error
		if located[i], err = j.locate(entry, manifest.Index("/helm/valueFiles", i)); err != nil {
			return nil, err
		}
	}
	var files []valueFile
	for i, file := range located {
		var matches []valueFile
		found := file.files.Is(file.path, source.File)
		if !found && file.secrets != nil {
			j.noteMissingSecrets(file, manifest.Index("/helm/valueFiles", i))
			continue
		}
		if found {
			matches = []valueFile{file}
		} else if j.ArgoCD.AtLeast(3, 4) && strings.ContainsAny(file.path, "*?[") {
			matches = expandGlob(file)
			found = len(matches) > 0
			matches = slices.DeleteFunc(matches, func(match valueFile) bool { return slices.ContainsFunc(located, match.same) })
		}
		if j.ArgoCD.AtLeast(3, 4) { // A repeated file keeps its first position.
			matches = slices.DeleteFunc(matches, func(match valueFile) bool { return slices.ContainsFunc(files, match.same) })
		}
		if !found && !file.unseen && block["ignoreMissingValueFiles"] != true {
			return nil, output.ProblemAt(manifest.Index("/helm/valueFiles", i), cause.ValuesFileMissing, file.path).
				Lacking(file.files, file.path)
		}
		files = append(files, matches...)
	}
	return files, nil
}

// expandGlob lists a directory's files before its subdirectories.
func expandGlob(pattern valueFile) []valueFile {
	var matches []valueFile
	var visit func(dir string)
	visit = func(dir string) {
		entries := pattern.files.List(dir)
		for _, entry := range entries {
			name := path.Join(dir, entry.Name)
			if matched, _ := doublestar.Match(pattern.path, name); matched && pattern.files.Is(name, source.File) {
				matches = append(matches, valueFile{files: pattern.files, path: name})
			}
		}
		for _, entry := range entries {
			if entry.Kind == source.Dir {
				visit(path.Join(dir, entry.Name))
			}
		}
	}
	base, _ := doublestar.SplitPattern(pattern.path)
	visit(base)
	return matches
}

// locate resolves an entry of valueFiles or fileParameters.
func (j *job) locate(entry, field string) (file valueFile, err error) {
	file = valueFile{files: j.files, unseen: j.chartMissing}
	dir := j.dir
	switch name, rest, _ := strings.Cut(entry, "/"); {
	case strings.HasPrefix(entry, "http://") || strings.HasPrefix(entry, "https://"):
		files, err := j.result.Open(j.recorder, source.Remote{Kind: source.FileRemote, URL: j.expand(entry)})
		return valueFile{files: files, path: source.RemoteFileName}, err
	case strings.Contains(entry, "://"):
		return j.locateByPlugin(entry)
	case strings.HasPrefix(name, "$") && j.Refs != nil:
		remote, known := j.Refs[name[1:]]
		if !known {
			return file, output.ProblemAt(field, cause.RefUnknown, name[1:])
		}
		if remote.Kind == source.ChartRemote {
			return file, output.ProblemAt(field, cause.RefIsChart, name[1:])
		}
		if file.files, err = j.result.Open(j.recorder, remote); err != nil {
			return file, output.AskedAt(output.Place{Field: field}, err)
		}
		file.unseen, entry = false, "/"+rest
	}
	if entry = j.expand(entry); path.IsAbs(entry) {
		dir = "."
	}
	if file.path = path.Join(dir, entry); file.files.Is(file.path, source.Outside) {
		err = output.ProblemAt(field, cause.ValuesFileOutside, entry)
	}
	return file, err
}
