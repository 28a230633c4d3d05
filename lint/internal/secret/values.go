package secret

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Shorter values would match all over a message.
const minRedactedLength = 4

// A schema has these below keys such as password, and messages about types need them.
var typeNames = []string{"string", "object", "array", "boolean", "integer", "number"}

// Values collects secret values in order to take them out of messages.
type Values struct {
	known []string
	// fed holds the keys of the chart values that go into a Secret.
	fed map[string]bool
}

func (v *Values) add(value string) {
	value = strings.Trim(value, " \t\r\n\"',")
	if len(value) < minRedactedLength || isHarmless(value) || slices.Contains(typeNames, value) {
		return
	}
	v.known = append(v.known, value, strings.Trim(strconv.Quote(value), `"`), base64.StdEncoding.EncodeToString([]byte(value)))
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && len(decoded) >= minRedactedLength {
		v.known = append(v.known, string(decoded))
	}
}

// addAll collects every scalar in a value, and every line of each.
func (v *Values) addAll(value any) {
	manifest.Transform(value, func(leaf any) any {
		text := manifest.Text(leaf)
		v.add(text)
		for line := range strings.Lines(text) {
			v.add(line)
		}
		return leaf
	})
}

// AddObject collects the data of a Secret.
func (v *Values) AddObject(object manifest.Object) {
	v.addAll(object["stringData"])
	for _, encoded := range manifest.StringMap(object, "data") {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // What is not base64 counts as it stands.
		v.addAll([]any{encoded, string(decoded)})
	}
}

// File is a file that a render read.
type File struct {
	Name string
	Text []byte
}

var chartValue = regexp.MustCompile(`\.Values(?:\.\w+)*\.(\w+)`)

// AddFiles collects the secret values of files. Those include what a chart's Secret takes from the values files among
// them, or from a map that is added later.
func (v *Values) AddFiles(files ...File) {
	generatorInputs := map[string]bool{}
	for _, file := range files {
		if !bytes.Contains(file.Text, []byte("secretGenerator")) {
			continue
		}
		kustomization, _ := manifest.ParseMap(file.Text) // If it does not parse, its inputs were not read.
		for _, generator := range manifest.Maps(kustomization, "secretGenerator") {
			inputs := slices.Concat(manifest.Strings(generator, "envs"), manifest.Strings(generator, "files"))
			for _, input := range append(inputs, manifest.String(generator, "env")) {
				generatorInputs[path.Join(path.Dir(file.Name), input[strings.IndexByte(input, '=')+1:])] = true
			}
		}
	}
	for _, file := range files {
		for lines := range documents(manifest.Lines(file.Text)) {
			v.addDocument(newDocument(lines), isEnvFile(file.Name) || generatorInputs[file.Name])
		}
	}
	for _, file := range files {
		isData := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file.Name))
		if isData && !strings.Contains(file.Name, "templates/") {
			values, _ := manifest.ParseMap(file.Text) // Its lines have been read above.
			v.AddMap(values)
		}
	}
}

func (v *Values) addDocument(d document, isEnv bool) {
	for i, from := range d.secretFrom(isEnv) {
		if from < 0 {
			continue
		}
		text := d.lines[i].text
		if d.holdsSecret {
			v.noteChartValues(text[from:])
		}
		if match := login.FindStringSubmatch(text); match != nil {
			v.add(match[1])
		}
		value, _, _ := strings.Cut(text[from:], " #")
		v.add(text[from:])
		v.add(value)
		if isFlow(strings.TrimSpace(value)) {
			for entry := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("{}[],", r) }) {
				v.add(entry[len(anyKey.FindString(entry)):])
			}
		}
	}
}

func (v *Values) noteChartValues(text string) {
	for _, match := range chartValue.FindAllStringSubmatch(text, -1) {
		if v.fed == nil {
			v.fed = map[string]bool{}
		}
		v.fed[match[1]] = !isLabel(match[1])
	}
}

// isLabel reports whether a key below a sensitive one only names something, which a message must be able to do too.
func isLabel(key string) bool {
	return key == "name" || key == "namespace" || key == "type" || strings.HasSuffix(key, "Name")
}

// AddMap collects the secret values of a source's spec, or of any other map.
func (v *Values) AddMap(entries manifest.Map) {
	name := manifest.String(entries, "name")
	if name != "" && (isSensitive(name) || v.fed[name[strings.LastIndexByte(name, '.')+1:]]) {
		v.addAll(entries["value"])
	}
	for key, value := range entries {
		below, isMap := value.(manifest.Map)
		text, isText := value.(string)
		switch {
		case v.fed[key] || !isMap && isSensitive(key):
			v.addAll(value)
		case isMap && isSensitive(key):
			for key, value := range below {
				if !isLabel(key) {
					v.addAll(value)
				}
			}
		case isMap:
			v.AddMap(below)
		case isText && (strings.Contains(text, "\n") || key == "values"):
			v.AddFiles(File{"values.yaml", []byte(text)})
		case isText:
			if match := login.FindStringSubmatch(text); match != nil {
				v.add(match[1])
			}
		default:
			for _, item := range manifest.Maps(entries, key) {
				v.AddMap(item)
			}
		}
	}
}

// disguised matches the start of a value as the YAML library quotes it, and bytes as Go prints them.
var disguised = regexp.MustCompile("`[^`]+\\.\\.\\.`|\\[\\d{1,3}( \\d{1,3}){3,}\\]")

// Redact masks every collected value in text.
func (v *Values) Redact(text string) string {
	slices.SortFunc(v.known, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	v.known = slices.Compact(v.known)
	for _, value := range v.known {
		text = strings.ReplaceAll(text, value, Mask)
	}
	return disguised.ReplaceAllLiteralString(text, Mask)
}
