package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

const defaultPolicyFolder = "policies"

// The templates take the rule's id and its package.
const ruleTemplate = `# METADATA
# title: A Service must not be of type NodePort.
# description: |
#   Say here why the rule exists and how to satisfy it. synclint explain shows this text.
# custom:
#   id: %[1]s
#   severity: warning
#   effect: none
#   input: application/v1
package policies.%[2]s

report contains result if {
	some resource in input.application.objects
	resource.kind == "Service"
	resource.body.spec.type == "NodePort"

	result := {
		"object": resource.id,
		"field": ["spec", "type"],
		"message": sprintf("Service/%%s of {apps} is of type NodePort", [resource.name]),
		"remedy": "use ClusterIP",
	}
}
`

const ruleTestTemplate = `package policies.%[1]s_test

import data.policies.%[1]s as rule

with_service(spec) := {"application": {"objects": [{
	"id": 1,
	"kind": "Service",
	"name": "web",
	"body": {"spec": spec},
}]}}

test_reports_node_port if {
	some result in rule.report with input as with_service({"type": "NodePort"})
	result.field == ["spec", "type"]
}

test_allows_cluster_ip if {
	rule.report == set() with input as with_service({"type": "ClusterIP"})
}
`

// initRule writes a Rego rule and its test into the first folder of policies, and has the configuration name one if it
// does not yet.
func initRule(command *cobra.Command, config *lint.Config, name string) error {
	if err := rego.CheckID(name); err != nil {
		return err
	}
	if err := checkIDIsFree(config, name); err != nil {
		return err
	}
	root, err := os.OpenRoot(config.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	folder, word := append(config.Policies(), defaultPolicyFolder)[0], strings.ReplaceAll(name, "-", "_")
	if word == "test" || strings.HasSuffix(word, "_test") { // That ending marks a file of tests.
		word += "_rule"
	}
	files := []struct{ name, text string }{
		{path.Join(folder, word+".rego"), fmt.Sprintf(ruleTemplate, name, word)},
		{path.Join(folder, word+"_test.rego"), fmt.Sprintf(ruleTestTemplate, word)},
	}
	for _, file := range files {
		if _, err := root.Lstat(file.name); err == nil {
			return fmt.Errorf("%s exists already", file.name)
		}
	}
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	out := command.OutOrStdout()
	for _, file := range files {
		if err := root.WriteFile(file.name, []byte(file.text), 0o644); err != nil {
			return err
		}
		fmt.Fprintln(out, "wrote", report.Printable(file.name))
	}
	if len(config.Policies()) == 0 {
		file := cmp.Or(config.File(), filepath.Join(config.Root(), ".synclint.yaml"))
		if err := namePolicyFolder(config.Root(), file); err != nil {
			return fmt.Errorf("%s: %w; add policies: [%s] to it yourself", filepath.Base(file), err, folder)
		}
		fmt.Fprintf(out, "named %s in %s\n", folder, report.Printable(filepath.Base(file)))
	}
	_, err = fmt.Fprintln(out, "Edit the rule, then run synclint test and synclint check.")
	return err
}

// checkIDIsFree passes over a folder that is yet to be made or filled, which check would refuse.
func checkIDIsFree(config *lint.Config, id string) error {
	filled := slices.DeleteFunc(config.Policies(), func(folder string) bool {
		entries, err := os.ReadDir(filepath.Join(config.Root(), folder))
		return errors.Is(err, os.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			return entry.IsDir() || path.Ext(entry.Name()) == ".rego"
		})
	})
	inRego, err := rego.Rules(config.Root(), filled)
	if err == nil && slices.ContainsFunc(slices.Concat(rules.All(), inRego), func(rule *lint.Rule) bool { return rule.ID == id }) {
		return fmt.Errorf("there is a rule %s already", id)
	}
	return err
}

var emptyPolicies = regexp.MustCompile(`(?m)^policies:[ \t]*(\[ *\]|null|~)?`)

// namePolicyFolder edits the configuration as text, to keep its comments, and puts it back if that did not work.
func namePolicyFolder(root, file string) error {
	const entry = "policies: [" + defaultPolicyFolder + "]"
	before, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		return lint.WriteFile(file, []byte("version: 1\n"+entry+"\n"))
	} else if err != nil {
		return err
	}
	text, newline := string(before), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if emptyPolicies.MatchString(text) {
		text = strings.Replace(emptyPolicies.ReplaceAllString(text, entry), entry+"#", entry+" #", 1)
	} else {
		text = strings.TrimSuffix(text, newline) + newline + entry + newline
	}
	if err := lint.WriteFile(file, []byte(text)); err != nil {
		return err
	}
	if edited, err := lint.LoadConfig(root, file); err != nil || len(edited.Policies()) == 0 {
		return cmp.Or(lint.WriteFile(file, before), errors.New("its layout does not allow a line to be added"))
	}
	return nil
}
