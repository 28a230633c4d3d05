// Package script looks through a repository's scripts for signs of what is done outside Argo CD. It runs none.
package script

import (
	"bytes"
	"path"
	"regexp"
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Scripts holds those of one tree. They are read on first use, which most runs never come to.
type Scripts struct{ files func() []file }

type file struct {
	path string
	text []byte
}

// In returns the shell scripts, Makefiles, workflows, Terraform files and the like of a tree.
func In(tree *source.Tree) Scripts {
	return Scripts{sync.OnceValue(func() (files []file) {
		source.Walk(tree, ".", func(name string, entry source.Entry) bool {
			if entry.Kind == source.File && isScript(name) {
				data, _ := tree.Read(name) // What cannot be read is no evidence.
				text, _ := manifest.DecodeText(data)
				files = append(files, file{name, text})
			}
			return entry.Name != "node_modules" && entry.Name != ".terraform"
		})
		return files
	})}
}

var scriptName = regexp.MustCompile(`(?i)\.(sh|bash|ps1|py|mk|tf|hcl)$|(^|/)(makefile|justfile|taskfile\.ya?ml|\.gitlab-ci\.yml)$|` +
	`^\.(github|gitea|forgejo)/workflows/`)

func isScript(name string) bool { return scriptName.MatchString(name) }

// Mentioning returns a script that has a name as a whole word, or "".
func (s Scripts) Mentioning(name string) string {
	return s.matching(`(^|[^\w.-])` + regexp.QuoteMeta(name) + `($|[^\w.-])`)
}

// writing is what stands before the name of a file that a script writes.
const writing = `(>|\btee( -a)?|\b(cp|mv)( +\S+)+|--output[= ]|\bfilename *=|\bdest:|\bOut-File)`

// Writing returns a script that seems to write a file, or "". Scripts change folders and use variables, so it goes by
// the file's name, and by its folder's only where the script spells one out.
func (s Scripts) Writing(name string) string {
	folder := regexp.QuoteMeta(path.Base(path.Dir(name)))
	const variable = `\S*[$}).]\w*["']?`
	way := `((\S*/)?` + folder + `/|` + variable + `/)?`
	target := ` *["']?` + way + regexp.QuoteMeta(path.Base(name)) + `["']? *($|[;&|<)#])`
	return s.matching(`(?m)` + writing + target)
}

func (s Scripts) matching(expression string) string {
	pattern, err := regexp.Compile(expression)
	if err != nil { // A name that is not UTF-8 is in no script.
		return ""
	}
	for _, f := range s.files() {
		if pattern.Match(bytes.ReplaceAll(f.text, []byte("\r"), nil)) {
			return f.path
		}
	}
	return ""
}
