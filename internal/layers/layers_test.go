package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/synclint/synclint/"

// layers lists the packages from the bottom up, each with those below its folder. One may import only from its own
// line and earlier ones. The compiler keeps a line free of cycles.
var layers = []string{
	"internal/cputime internal/gather internal/phrase internal/quantity internal/sandbox internal/typo",
	"baseline cachefile cause doubt edit jq limit manifest memo parallel placeholder script secret source suggest suppress wildcard",
	"argocd catalogue config render/output schema",
	"export fleet managed misspelt",
	"engine fetch render",
	"discover",
	"apiserver policy",
	"site",
	"admit",
	"diff",
	"update",
	"verdict",
	"plan project",
	"denial locate",
	"coverage live reference unread",
	"impact narrow",
	"draft sift",
	"fix",
	"session",
	"lint",
	"internal/fixture lint/report rego rules",
	"cmd internal/docs internal/layers",
}

// builders make the fleet. The stages that read it must not depend on them, or they would depend on Helm.
var builders = []string{"engine", "fetch", "render", "discover"}

// entryFor returns the most specific entry of layers that covers a folder, and its line.
func entryFor(dir string) (entry string, layer int) {
	name := strings.TrimPrefix(dir, "lint/internal/")
	for ; name != "."; name = path.Dir(name) {
		layer = slices.IndexFunc(layers, func(line string) bool { return slices.Contains(strings.Fields(line), name) })
		if layer >= 0 {
			return name, layer
		}
	}
	return "", -1
}

// objection says why one folder must not import another, or is empty.
func objection(from, to string) string {
	importer, above := entryFor(from)
	imported, below := entryFor(to)
	switch {
	case above < 0 || below < 0:
		return "both need a place in layers"
	case below > above:
		return "imports point down"
	case slices.Contains(builders, imported) && !slices.Contains(builders, importer) && importer != "session" && importer != "lint":
		return "only the session runs what builds the fleet"
	}
	return ""
}

func TestImportsPointOneWay(t *testing.T) {
	project, imports := os.DirFS("../.."), 0
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == "testdata" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, _ := fs.ReadFile(project, name)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if dir, isOwn := strings.CutPrefix(imported, module); isOwn {
				imports++
				if why := objection(path.Dir(name), dir); why != "" {
					t.Errorf("%s imports %s: %s", name, dir, why)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("found %d imports: %v", imports, err)
	}
}

func TestObjections(t *testing.T) {
	for _, pair := range [][2]string{
		{"lint/internal/fleet", "lint/internal/site"},
		{"lint/internal/diff", "lint/internal/render/helm"},
		{"lint/internal/sift", "lint"},
		{"lint/internal/unlisted", "lint/internal/manifest"},
	} {
		if objection(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
