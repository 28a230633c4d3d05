package loose

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/nikolalohinski/gonja/v2"
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

const templateName = "template"

var (
	errInclude  = errors.New("including other templates is not supported")
	errNotJinja = errors.New("it is not Jinja that synclint can parse")
)

// oneFile serves the template itself and nothing else, so that include and import cannot read the disk.
type oneFile []byte

func (f oneFile) Read(name string) (io.Reader, error) {
	if name != templateName {
		return nil, errInclude
	}
	return bytes.NewReader(f), nil
}

func (f oneFile) Resolve(name string) (string, error)    { return name, nil }
func (f oneFile) Inherit(string) (loaders.Loader, error) { return f, nil }

var undefinedName = regexp.MustCompile(`(?i)unable to evaluate name "([^"]+)"`)

func renderJinja(text []byte, variables manifest.Object) ([]byte, error) {
	options := config.New()
	options.StrictUndefined, options.TrimBlocks, options.KeepTrailingNewline = true, true, true // As Ansible has them.
	template, err := exec.NewTemplate(templateName, options, oneFile(text), gonja.DefaultEnvironment)
	if err != nil {
		return nil, errNotJinja // The library's message quotes the whole file.
	}
	rendered, err := template.ExecuteToBytes(exec.NewContext(manifest.Merge(nil, variables)))
	if err == nil {
		return rendered, nil
	}
	if strings.Contains(err.Error(), errInclude.Error()) { // The library keeps only the text of an error.
		return nil, errInclude
	}
	if match := undefinedName.FindStringSubmatch(err.Error()); match != nil {
		return nil, unsetError(match[1])
	}
	return nil, errors.New(err.Error()[strings.LastIndex(err.Error(), ": ")+1:])
}

// unsetError names a variable that a template reads and that is not set.
type unsetError string

func (e unsetError) Error() string { return "the variable " + string(e) + " is not set" }

// jinjaGap returns the gap for a template that does not render.
func jinjaGap(name string, err error) output.Gap {
	reason := fmt.Sprintf("%s does not render: %v", name, err)
	if variable, ok := errors.AsType[unsetError](err); ok {
		return output.UnsetVariable(reason, string(variable), name)
	}
	if errors.Is(err, errNotJinja) || errors.Is(err, errInclude) {
		return output.NewGap(output.VariableGap, reason, output.Advice{Action: output.FillTemplate, Path: name})
	}
	return output.UnsetVariable(reason, "", name) // A variable may lack a key, or have the wrong type.
}
