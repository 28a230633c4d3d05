package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// fixing holds the flags that ask for fixes.
type fixing struct {
	fix    string
	dryRun bool
}

var fixKinds = []string{string(lint.SafeFix), string(lint.UnsafeFix)}

func (f *fixing) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.fix, "fix", "", "edit files to clear findings; the `KIND` unsafe adds edits that change how a sync behaves")
	flags.Lookup("fix").NoOptDefVal = string(lint.SafeFix)
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --fix, print a unified diff and change nothing")
	offer(command, "fix", fixKinds)
}

// validate takes the values of --format as they were given.
func (f *fixing) validate(formats, args []string) error {
	switch {
	case f.fix != "" && !slices.Contains(fixKinds, f.fix):
		return fmt.Errorf("--fix must be safe or unsafe, not %q", f.fix)
	case f.fix != "" && slices.Contains(args, string(lint.UnsafeFix)):
		return errors.New("write --fix=unsafe, or ./unsafe for a folder of that name")
	case f.dryRun && f.fix == "":
		return errors.New("--dry-run needs --fix")
	case f.dryRun && len(formats) > 0:
		return errors.New("--dry-run prints a diff in place of a report, so it takes no --format")
	}
	return nil
}

// carryOut writes the fixes, or their diff. It returns the result for the files as they are afterwards.
func (f *fixing) carryOut(stdout, stderr io.Writer, fixes *lint.Fixes, isQuiet bool) (*lint.Result, error) {
	verb, result := "fixed", fixes.After
	var err error
	if f.dryRun {
		verb, result = "would fix", fixes.Before
		_, err = io.WriteString(stdout, printableDiff(fixes.Diff()))
	} else {
		err = fixes.Write()
	}
	if err != nil {
		return nil, err
	}
	for _, finding := range fixes.Fixed {
		at := finding.Location
		line := fmt.Sprintf("%s %s:%d: %s: %s", verb, at.Path, at.Line, finding.Rule, finding.Message)
		fmt.Fprintln(stderr, report.Printable(line))
	}
	unsafe := 0
	for _, finding := range fixes.After.Findings {
		if at, why := finding.Location, fixes.Declined[finding.Fingerprint]; why != "" {
			fmt.Fprintln(stderr, report.Printable(fmt.Sprintf("cannot fix %s:%d: %s: %s", at.Path, at.Line, finding.Rule, why)))
		} else if finding.Fix == lint.UnsafeFix && f.fix != string(lint.UnsafeFix) {
			unsafe++
		}
	}
	summary := fmt.Sprintf("synclint: %s %s in %s",
		verb, phrase.Count(len(fixes.Fixed), "finding"), phrase.Count(len(fixes.Files()), "file"))
	if unsafe > 0 {
		summary += fmt.Sprintf("; --fix=unsafe has edits for %d more", unsafe)
	}
	if !isQuiet {
		fmt.Fprintln(stderr, summary)
	}
	return result, nil
}

// printableDiff keeps tabs and line ends, so that the diff of an ordinary file still applies.
func printableDiff(diff string) string {
	var text strings.Builder
	for line := range strings.Lines(diff) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		parts := strings.Split(content, "\t")
		for i := range parts {
			parts[i] = report.Printable(parts[i])
		}
		text.WriteString(strings.Join(parts, "\t") + line[len(content):])
	}
	return text.String()
}
