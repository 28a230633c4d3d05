package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/synclint/synclint/lint/internal/manifest"
)

type helm4 struct{}

// helm4Version is the release that Argo CD 3.5 runs.
const helm4Version = "v4.2.1"

// laterFunctions lists what the embedded Helm 4 has and helm4Version lacks.
var laterFunctions = strings.Fields(`mustToDuration durationSeconds durationMilliseconds durationMicroseconds
	durationNanoseconds durationMinutes durationHours durationDays durationWeeks durationRoundTo durationTruncateTo`)

func (helm4) readDefaults(data []byte) (manifest.Map, error) {
	return loader.LoadValues(bytes.NewReader(data))
}

func (helm4) prepare(top *chart.Chart, values manifest.Map, target target) (*prepared, error) {
	files := translation{}
	top4 := files.toHelm4(top)
	if err := chartutil.ProcessDependencies(top4, values); err != nil {
		return nil, err
	}
	version := target.kubeVersion
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = common.KubeVersion{Version: version.Version, Major: version.Major, Minor: version.Minor}
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, target.apis)
	capabilities.HelmVersion.Version = helm4Version
	options := common.ReleaseOptions{Name: target.release, Namespace: target.namespace, Revision: 1, IsInstall: true}
	scope, err := commonutil.ToRenderValuesWithSchemaValidation(top4, values, options, capabilities, true)
	if err != nil {
		return nil, err
	}
	merged, _ := scope["Values"].(common.Values)
	render := func() (map[string]string, error) { return renderHelm4(top4, scope) }
	return &prepared{chart: files.toHelm3(top4), values: merged, render: render}, nil
}

func renderHelm4(top *chart4.Chart, scope common.Values) (map[string]string, error) {
	if err := refuseLaterFunctions(top); err != nil {
		return nil, err
	}
	// Text that goes through tpl is not known beforehand.
	undefined := map[string]any{}
	for _, name := range laterFunctions {
		undefined[name] = func(...any) (string, error) { return "", fmt.Errorf("function %q not defined", name) }
	}
	texts, err := engine.Engine{CustomTemplateFuncs: undefined}.RenderWithContext(context.Background(), top, scope)
	if err != nil {
		return nil, errors.New(untraced(err.Error()))
	}
	return texts, nil
}

// refuseLaterFunctions fails as the parser does, even for a call that never runs.
func refuseLaterFunctions(c *chart4.Chart) error {
	isLater := func(name string) bool { return slices.Contains(laterFunctions, name) }
	for _, file := range c.Templates {
		if !slices.ContainsFunc(laterFunctions, func(name string) bool { return bytes.Contains(file.Data, []byte(name)) }) {
			continue
		}
		if calls := callsTo(file.Data, isLater); len(calls) > 0 {
			name := path.Join(c.ChartFullPath(), file.Name)
			line := 1 + bytes.Count(file.Data[:calls[0].Pos], []byte("\n"))
			return fmt.Errorf("parse error at (%s:%d): function %q not defined", name, line, calls[0].Ident)
		}
	}
	for _, sub := range c.Dependencies() {
		if err := refuseLaterFunctions(sub); err != nil {
			return err
		}
	}
	return nil
}

var traceStep = regexp.MustCompile(`(?m)^(\S.*:\d+:\d+)\n +`)

// untraced turns Helm 4's trace of an error back into the one line that text/template and Helm 3 give.
func untraced(trace string) string {
	return strings.ReplaceAll(traceStep.ReplaceAllString(trace, "template: $1: "), ">:\n    ", ">: ")
}

// translation carries a chart to Helm 4's types and back, so that each file is again the one that it was.
type translation map[*common.File]*chart.File

func (t translation) toHelm4(c *chart.Chart) *chart4.Chart {
	convert := func(files []*chart.File) []*common.File {
		converted := make([]*common.File, len(files))
		for i, file := range files {
			converted[i] = &common.File{Name: file.Name, Data: file.Data}
			t[converted[i]] = file
		}
		return converted
	}
	converted := &chart4.Chart{
		Metadata: recast[chart4.Metadata](c.Metadata), Values: c.Values, Schema: c.Schema,
		Templates: convert(c.Templates), Files: convert(c.Files),
	}
	for _, sub := range c.Dependencies() {
		converted.AddDependency(t.toHelm4(sub))
	}
	return converted
}

func (t translation) toHelm3(c *chart4.Chart) *chart.Chart {
	convert := func(files []*common.File) []*chart.File {
		converted := make([]*chart.File, len(files))
		for i, file := range files {
			converted[i] = t[file]
		}
		return converted
	}
	converted := &chart.Chart{
		Metadata: recast[chart.Metadata](c.Metadata), Values: c.Values, Schema: c.Schema,
		Templates: convert(c.Templates), Files: convert(c.Files),
	}
	for _, sub := range c.Dependencies() {
		converted.AddDependency(t.toHelm3(sub))
	}
	return converted
}

// recast converts between the two types for Chart.yaml, which have the same fields.
func recast[To, From chart.Metadata | chart4.Metadata](from *From) *To {
	to := new(To)
	data, _ := json.Marshal(from) // It was read from JSON.
	_ = json.Unmarshal(data, to)
	return to
}
