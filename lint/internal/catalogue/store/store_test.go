package store

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

var widget = API{manifest.GroupKind{Group: "example.com", Kind: "Widget"}, "v1"}

func withDefault(version string, value any) Release {
	item := &schema.Schema{Type: schema.Object, Values: &schema.Schema{Default: value, Nullable: true}}
	list := &schema.Schema{Items: item, ListType: schema.ListMap, ListKeys: []string{"name"}}
	root := &schema.Schema{Properties: map[string]*schema.Schema{"list": list}, Embedded: true}
	return Release{Version: semver.MustParse(version), Recent: true, Schemas: map[API]*schema.Schema{widget: root}}
}

func TestHistoryRoundTrip(t *testing.T) {
	releases := []Release{
		withDefault("1.0.0", false),
		withDefault("1.1.0", false),
		{Version: semver.MustParse("1.2.0"), Recent: true, Approximate: true, Schemas: map[API]*schema.Schema{}},
		withDefault("1.3.0", false),
		withDefault("1.4.0", manifest.Map{"large": 1<<60 + 1, "half": 0.5, "empty": ""}),
	}
	releases[0].Recent = false
	history, err := ReadHistory(HistoryText(releases))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := history.Spans[widget], []Span{{0, 1, 4}, {3, 3, 4}, {4, 4, 8}}; !slices.Equal(got, want) {
		t.Errorf("spans %v, want %v", got, want)
	}
	if got, err := history.Releases(); err != nil || !reflect.DeepEqual(got, releases) {
		t.Errorf("read back %+v, %v", got, err)
	}
}

func TestDamagedHistory(t *testing.T) {
	const head = "versions 1.0.0\nserves example.com Widget v1 1.0.0 1.0.0 1\n"
	for _, text := range []string{
		"", "versions one\n", "versions 1.0.0\nrecent 2.0.0\n", "versions 1.0.0\nnonsense\n",
		strings.Replace(head, "1.0.0 1\n", "2.0.0 1\n", 1) + "{}\n",
		head, head + "{broken\n", head + `{"items":1}`, head + `{"values":-1}`, head + `{"properties":{"a":9}}`,
	} {
		history, err := ReadHistory(text)
		if err == nil {
			_, err = history.Releases()
		}
		if err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestKindsRoundTrip(t *testing.T) {
	const text = "a example.com Gadget Cluster\nb example.com Widget Namespaced\n"
	kinds, err := ReadKinds(text)
	if err != nil || kinds[widget.GroupKind] != (Kind{"b", true}) || kinds.Text() != text {
		t.Errorf("read %v, %v", kinds, err)
	}
	if _, err := ReadKinds("a example.com\n"); err == nil {
		t.Error("a short line is accepted")
	}
}
