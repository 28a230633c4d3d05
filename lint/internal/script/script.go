// Package script looks through a repository's scripts for signs of what is done outside Argo CD. It runs none.
package script

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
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
				files = append(files, file{name, bytes.ReplaceAll(text, []byte("\r"), nil)})
			}
			return entry.Name != "node_modules" && entry.Name != ".terraform"
		})
		return files
	})}
}

var (
	scriptExtensions = []string{".sh", ".bash", ".ps1", ".py", ".mk", ".tf", ".hcl"}
	scriptNames      = []string{"makefile", "justfile", "taskfile.yaml", "taskfile.yml", ".gitlab-ci.yml"}
	workflowFolders  = []string{".github/workflows", ".gitea/workflows", ".forgejo/workflows"}
)

func isScript(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(scriptExtensions, path.Ext(name)) || slices.Contains(scriptNames, path.Base(name)) ||
		slices.ContainsFunc(workflowFolders, func(folder string) bool { return source.Holds(folder, name) })
}

// Mentioning returns a script that has a name as a whole word, or "".
func (s Scripts) Mentioning(name string) string {
	return s.matching(name, `(^|[^\w.-])`+regexp.QuoteMeta(name)+`($|[^\w.-])`)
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
	return s.matching(path.Base(name), `(?m)`+writing+target)
}

// matching returns the first script with a line that holds a word and matches an expression.
func (s Scripts) matching(word, expression string) string {
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(expression) })
	for _, f := range s.files() {
		if !bytes.Contains(f.text, []byte(word)) {
			continue
		}
		pattern, err := compiled()
		if err != nil { // A name that is not UTF-8 is in no script.
			return ""
		}
		for line := range bytes.Lines(f.text) {
			if bytes.Contains(line, []byte(word)) && pattern.Match(line) {
				return f.path
			}
		}
	}
	return ""
}
