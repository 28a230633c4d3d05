package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// diffLive is diff --live.
func diffLive(command *cobra.Command, args []string, repository *narrowedTarget, names []string, format string) error {
	export, err := lint.ReadExport(command.InOrStdin(), names...)
	if err != nil {
		return err
	}
	shownNames := strings.Join(names, ", ")
	if export.Len() == 0 {
		return fmt.Errorf("--live %s holds no object; did kubectl get find any?", shownNames)
	}
	config, done, err := repository.load(command, args)
	if err != nil {
		return err
	}
	rendered, err := export.Open(command.Context(), config)
	done()
	if err != nil {
		return err
	}
	selected := view.Selected(rendered.Applications())
	found, err := export.Compare(rendered, selected)
	if err != nil {
		return err
	}
	if found.Compared == 0 && found.Known == 0 && len(found.Differences) == 0 {
		return nothingCompared(shownNames, found, selected)
	}
	out := command.OutOrStdout()
	if format == "json" {
		err = view.LiveJSON(out, found)
	} else {
		err = view.LiveText(out, found, useColor(out))
	}
	if err != nil {
		return err
	}
	failsToRender := len(found.Applications) > 0 && view.Gaps(command.ErrOrStderr(), found.Applications)
	isOutOfSync := slices.ContainsFunc(found.Missing, func(missing lint.Unexported) bool { return missing.OutOfSync })
	switch {
	case len(found.Differences) > 0 || isOutOfSync || failsToRender:
		return errFindings
	case slices.ContainsFunc(found.Skipped, func(object lint.SkippedObject) bool { return object.Failed }):
		return errors.New("some of the exported objects could not be compared")
	}
	return nil
}

// nothingCompared says why none of an export's objects could be held against the repository.
func nothingCompared(names string, found *lint.LiveDiff, selected []*lint.Application) error {
	var text strings.Builder
	fmt.Fprintf(&text, "--live %s holds nothing that the repository renders and that can be compared\n", names)
	for _, line := range view.Skipped(found.Skipped) {
		fmt.Fprintln(&text, line)
	}
	incomplete := 0
	for _, application := range selected {
		if len(application.Gaps()) > 0 {
			incomplete++
		}
	}
	switch {
	case len(found.Applications) > 0:
		view.Gaps(&text, found.Applications)
	case len(selected) == 0:
		view.Gaps(&text, nil)
	case incomplete > 0:
		fmt.Fprintf(&text, "%s could not be rendered in full; synclint check says why\n", phrase.Count(incomplete, "Application"))
	}
	return errors.New(strings.TrimSpace(text.String()))
}

// refuseManifestAsPath catches an export that lacks its --live. PATH only finds the repository, so the file would be
// passed over, and the predicted diff taken for the real one.
func refuseManifestAsPath(args []string) error {
	for _, name := range args {
		if !holdsObjects(name) {
			continue
		}
		return fmt.Errorf("%[1]s holds Kubernetes objects, but PATH names the repository\n"+
			"to compare an export, use --live %[1]s; to narrow the diff to a manifest's Applications, use --path %[1]s", name)
	}
	return nil
}

func holdsObjects(name string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	export, err := lint.ReadExport(strings.NewReader(""), name)
	return err == nil && export.Len() > 0
}
