package reads

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// unread lists the keys of values that the charts cannot read, as "key" or "key>meant".
func unread(t *testing.T, values string, charts ...Chart) string {
	t.Helper()
	given, err := manifest.ParseMap([]byte(values))
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, key := range Analyse(charts).With(given).Unread(given, given) {
		found = append(found, strings.TrimSuffix(strings.Join(key.Path, "/")+">"+strings.Join(key.Meant, "/"), ">"))
	}
	return strings.Join(found, " ")
}

// chartOf has one template, which also reads the value "other".
func chartOf(template string) Chart {
	return Chart{Templates: map[string][]byte{"c/templates/t.yaml": []byte(template + "{{ .Values.other }}")}}
}

// Each template reads app.port. Where the analysis can follow it, it finds that none reads app.spare.
func TestWaysToReadAValue(t *testing.T) {
	const helper = `{{ define "h" }}`
	followed := map[string]string{
		"field":            `{{ .Values.app.port }}`,
		"from the root":    `{{ range list 1 }}{{ $.Values.app.port }}{{ end }}`,
		"with":             `{{ with .Values.app }}{{ .port }}{{ end }}`,
		"else of with":     `{{ with .Values.other }}{{ else }}{{ .Values.app.port }}{{ end }}`,
		"dead branch":      `{{ if false }}{{ .Values.app.port }}{{ end }}`,
		"variable":         `{{ $a := .Values.app }}{{ $a.port }}`,
		"assignment":       `{{ $a := dict }}{{ if 1 }}{{ $a = .Values.app }}{{ end }}{{ $a.port }}`,
		"shadowing":        `{{ $a := .Values.app }}{{ if 1 }}{{ $a := 1 }}{{ end }}{{ $a.port }}`,
		"chain":            `{{ ((.Values).app).port }}`,
		"index":            `{{ index .Values "app" "port" }}`,
		"index of a scope": `{{ index . "Values" "app" "port" }}`,
		"unknown key":      `{{ (index .Values .Release.Name).port }}`,
		"get":              `{{ get .Values.app "port" }}`,
		"hasKey":           `{{ hasKey .Values.app "port" }}`,
		"dig":              `{{ .Values.app | dig "port" 1 }}`,
		"default":          `{{ (.Values.app | default dict).port }}`,
		"fallback":         `{{ (.Values.other | default .Values.app).port }}`,
		"ternary":          `{{ (ternary .Values.app dict true).port }}`,
		"required":         `{{ (required "no" .Values.app).port }}`,
		"range":            `{{ range $k, $v := .Values }}{{ $v.port }}{{ end }}`,
		"range of a list":  `{{ range list .Values.app }}{{ .port }}{{ end }}`,
		"helper":           helper + `{{ .Values.app.port }}{{ end }}{{ include "h" . }}`,
		"piped helper":     helper + `{{ $.port }}{{ end }}{{ .Values.app | include "h" }}`,
		"template":         helper + `{{ .port }}{{ end }}{{ template "h" .Values.app }}`,
		"dict":             helper + `{{ .top.Values.app.port }}{{ end }}{{ include "h" (dict "top" $) }}`,
		"list":             helper + `{{ (index . 01).port }}{{ end }}{{ include "h" (list 1 .Values.app) }}`,
		"merged scope":     helper + `{{ .Values.app.port }}{{ end }}{{ include "h" (merge (dict "a" 1) .) }}`,
		"made-up name":     `{{ define "a.h" }}{{ .port }}{{ end }}{{ include (printf "%s.h" .Chart.Name) .Values.app }}`,
		"checksum":         `{{ .Values.app.port }}{{ include (print $.Template.BasePath "/t.yaml") . | sha256sum }}`,
		"tpl of a string":  `{{ tpl "{{ .Values.app.port }}" . }}`,
		"tpl of a format":  `{{ tpl (printf "{{ if .Values.app.port }}%s" "x") . }}`,
	}
	whole := map[string]string{
		"printed":          `{{ .Values.app }}`,
		"toYaml":           `{{ toYaml .Values.app }}`,
		"all values":       `{{ toYaml .Values }}`,
		"the scope":        `{{ toJson . }}`,
		"a dict":           `{{ toYaml (dict "a" (list .Values.app)) }}`,
		"omit":             `{{ omit .Values.app "port" | toYaml }}`,
		"keys":             `{{ keys .Values.app }}`,
		"method":           `{{ .Values.AsMap.app.port }}`,
		"range":            `{{ range .Values.app }}{{ . }}{{ end }}`,
		"unknown key":      `{{ index .Values.app .Values.other }}`,
		"set":              `{{ $d := dict }}{{ $_ := set $d "a" .Values.app }}{{ $d.a.spare }}`,
		"replaced key":     `{{ $d := dict "k" "port" }}{{ $_ := set $d "k" "spare" }}{{ index .Values.app $d.k }}`,
		"merge":            `{{ $d := dict }}{{ $_ := merge $d .Values.app }}{{ $d.spare }}`,
		"merge of a scope": `{{ $d := dict }}{{ $_ := merge $d . }}{{ $d.Values.app.spare }}`,
		"walk":             `{{ $v := .Values }}{{ range list "app" "spare" }}{{ $v = index $v . }}{{ end }}{{ $v }}`,
		"next turn":        `{{ $k := "port" }}{{ range until 2 }}{{ index $.Values.app $k }}{{ $k = "spare" }}{{ end }}`,
		"recursion":        helper + `{{ include "h" .app }}{{ .spare }}{{ end }}{{ include "h" .Values }}`,
		"tpl's dot":        `{{ tpl .Values.other .Values.app }}`,
		"syntax error":     `{{ if }}`,
	}
	for want, templates := range map[string]map[string]string{"app/spare": followed, "": whole} {
		for name, template := range templates {
			if want == "" {
				template = "{{ .Values.app.port }}" + template
			}
			if got := unread(t, "{app: {port: 1, spare: 1}}", chartOf(template)); got != want {
				t.Errorf("%s: unread keys are %q, want %q", name, got, want)
			}
		}
	}
}

func TestUnreadKeys(t *testing.T) {
	const port, viaTpl = `{{ .Values.server.port }}`, `{{ tpl .Values.other . }}`
	for _, c := range []struct{ name, template, values, want string }{
		{"misspelt", port, "{sever: {port: 1}}", "sever>server"},
		{"wrong case", port, "{server: {Port: 1}}", "server/Port>server/port"},
		{"dotted", port, "{server.port: 1}", "server.port>server/port"},
		{"too high", port, "{port: 1}", "port>server/port"},
		{"too deep", port, "{server: {other: 1}}", "server/other>other"},
		{"enabled fits anywhere", `{{ .Values.server.enabled }}`, "{enabled: true}", "enabled"},
		{"empty", port, "{a: null, b: {}, c: []}", ""},
		{"global", port, "{global: {a: 1}}", ""},
		{"list item", `{{ range .Values.hosts }}{{ .name }}{{ end }}`, "{hosts: [{name: a}, {nam: b}]}", "hosts/1/nam>hosts/1/name"},
		{"makes a map true", `{{ with .Values.tls }}on {{ .name }}{{ end }}`, "{tls: {enabled: true}}", ""},
		{"map is true without it", `{{ with .Values.tls }}{{ .name }}{{ end }}`, "{tls: {enabled: true, name: a}}", "tls/enabled"},
		{"helper that is never called", `{{ define "h" }}{{ .Values.a }}{{ end }}`, "{a: 1}", "a"},
		{"tpl", viaTpl, "{other: '{{ .Values.a }}', a: 1, spare: 1}", "spare"},
		{"tpl calls a helper", viaTpl + `{{ define "h" }}{{ .x.Values.a }}{{ end }}`, `{other: '{{ include "h" (dict "x" .) }}', a: 1}`, ""},
		{"tpl with a dict", `{{ tpl .Values.other (dict "top" .) }}`, "{other: '{{ .top.Values.a }}', a: 1}", ""},
		{"no tpl", "", "{other: '{{ .Values.a }}', a: 1}", "a"},
	} {
		if got := unread(t, c.values, chartOf(c.template)); got != c.want {
			t.Errorf("%s: unread keys are %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOtherChartsAndFiles(t *testing.T) {
	const values = "{mine: 1, sub: {port: 1, spare: 1, wanted: true}}"
	sub := Chart{Prefix: "/sub", Templates: map[string][]byte{"c/charts/sub/templates/t.yaml": []byte("{{ .Values.port }}")}}
	absent := Chart{Prefix: "/sub", Absent: true}
	switching, withFile, withDefault := chartOf(""), chartOf("{{ tpl .Values.other . }}"), chartOf("{{ tpl .Values.other . }}")
	switching.Switches = []string{"/sub/wanted"}
	withFile.Files = [][]byte{[]byte("{{ .Values.mine }}")}
	withDefault.Defaults = manifest.Map{"other": "{{ .Values.mine }}"}
	for _, c := range []struct {
		name     string
		top, sub Chart
		want     string
	}{
		{"subchart", chartOf(""), sub, "mine sub/spare sub/wanted"},
		{"condition", switching, sub, "mine sub/spare"},
		{"parent reads", chartOf("{{ .Values.sub.spare }}{{ .Subcharts.sub.Values.wanted }}"), sub, "mine"},
		{"absent", chartOf(`{{ include (print $.Template.BasePath "/t.yaml") . }}`), absent, "mine"},
		{"absent library", chartOf(`{{ include "sub.all" . }}`), absent, ""},
		{"file", withFile, absent, ""},
		{"default", withDefault, absent, ""},
	} {
		if got := unread(t, values, c.top, c.sub); got != c.want {
			t.Errorf("%s: unread keys are %q, want %q", c.name, got, c.want)
		}
	}
}

func TestHelpersThatMultiplyEnd(t *testing.T) {
	var template strings.Builder
	for i := range 40 {
		name, next := strings.Repeat("h", i+1), strings.Repeat("h", i+2)
		template.WriteString(`{{ define "` + name + `" }}` + strings.Repeat("{{ 1 }}", 100))
		template.WriteString(`{{ include "` + next + `" (list . 1) }}{{ include "` + next + `" (list . 2) }}{{ end }}`)
	}
	if got := unread(t, "{spare: 1}", chartOf(template.String()+`{{ include "h" . }}`)); got != "" {
		t.Errorf("an analysis that gave up finds %q unread", got)
	}
}
