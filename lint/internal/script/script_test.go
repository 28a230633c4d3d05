package script

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/source"
)

func scriptsWith(t *testing.T, name, text string) Scripts {
	return In(source.Spec{Root: t.TempDir(), Overlay: source.Overlay{name: {Content: []byte(text)}}}.Unfiltered())
}

func TestWriting(t *testing.T) {
	for text, want := range map[string]bool{
		"envsubst < site.tpl > charts/web/site.yaml\r\n":   true,
		`cat >"$DIR/site.yaml" <<EOF`:                      true,
		"render | tee site.yaml":                           true,
		"cp -n site.example web/site.yaml":                 true,
		`filename = "${path.module}/../web/site.yaml"`:     true,
		"helm template web -f charts/web/site.yaml":        false,
		"cp charts/web/site.yaml /backup/":                 false,
		"envsubst < site.tpl > charts/shop/site.yaml":      false,
		"envsubst < site.tpl > charts/web/other-site.yaml": false,
	} {
		if got := scriptsWith(t, "hack/up.sh", text).Writing("charts/web/site.yaml"); (got == "hack/up.sh") != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestMentioning(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"Makefile", "\tkubectl create namespace shop\n", true},
		{"infra/main.tf", `name = "shop"`, true},
		{"infra/main.tf", `name = "shop-test"`, false},
		{"README.md", "kubectl create namespace shop", false},
	} {
		if got := scriptsWith(t, c.name, c.text).Mentioning("shop"); (got != "") != c.want {
			t.Errorf("%s with %q: got %q", c.name, c.text, got)
		}
	}
}
