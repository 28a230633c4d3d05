package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// outputs holds the flags that say which reports to write.
type outputs struct {
	formats []string
	notes   bool
	quiet   bool
	all     bool
}

func (o *outputs) addFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&o.formats, "format", nil,
		"write a report as `NAME[=FILE]`; may be repeated: "+strings.Join(report.Formats(), ", ")+" (default: text)")
	command.Flags().BoolVar(&o.notes, "notes", false, "show notes, and every gap and assumption, in the text report")
	command.Flags().BoolVarP(&o.quiet, "quiet", "q", false,
		"in the text report, show only the findings, and one line if something could not be checked")
	command.Flags().BoolVar(&o.all, "all", false, "give each finding its own entry, in full, in text and Markdown")
	offer(command, "format", report.Formats())
}

// validate also splits comma-separated formats. A comma that no format follows is part of a file's name.
func (o *outputs) validate() error {
	var formats []string
	for _, flag := range o.formats {
		for i, part := range strings.Split(flag, ",") {
			name, _, _ := strings.Cut(part, "=")
			switch {
			case slices.Contains(report.Formats(), name):
				formats = append(formats, part)
			case i > 0 && strings.Contains(formats[len(formats)-1], "="):
				formats[len(formats)-1] += "," + part
			default:
				return fmt.Errorf("unknown format %q: the formats are %s", name, strings.Join(report.Formats(), ", "))
			}
		}
	}
	files := map[string]bool{}
	for i, format := range formats {
		switch name, file, toFile := strings.Cut(format, "="); {
		case !toFile || file == "-":
			formats[i] = name
		case file == "":
			return fmt.Errorf("--format %s names no file after the =", format)
		case files[filepath.Clean(file)]:
			return fmt.Errorf("two reports would go to %s", file)
		default:
			files[filepath.Clean(file)] = true
		}
	}
	toStdout := slices.DeleteFunc(slices.Clone(formats), func(format string) bool { return strings.Contains(format, "=") })
	switch len(toStdout) {
	case 0:
		formats = append(formats, "text")
	case 1:
	default:
		return errors.New("only one format can go to standard output; give the others a file, as in --format sarif=synclint.sarif")
	}
	o.formats = formats
	return nil
}

func (o *outputs) write(stdout io.Writer, config *lint.Config, result *lint.Result) error {
	options := report.Options{Notes: o.notes, Quiet: o.quiet, All: o.all, Version: buildVersion()}
	if root, err := os.OpenRoot(config.Root()); err == nil {
		defer root.Close()
		options.ReadFile = func(path string) ([]byte, error) { return root.ReadFile(filepath.FromSlash(path)) }
	}
	for _, format := range o.formats {
		name, file, toFile := strings.Cut(format, "=")
		options.Color = !toFile && useColor(stdout)
		var text bytes.Buffer
		err := report.Write(&text, name, result, options)
		if err == nil && toFile {
			err = lint.WriteFile(file, text.Bytes())
		} else if err == nil {
			_, err = text.WriteTo(stdout)
		}
		if err != nil {
			return fmt.Errorf("cannot write the %s report: %w", name, err)
		}
	}
	return nil
}
