//go:build unix

package integration

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// runner runs the steps of action.yml as GitHub's runner would. Its fields may be changed between jobs.
type runner struct {
	t      *testing.T
	action manifest
	github *github
	// actionPath holds the real scripts, and a source tree whose program is the stand-in.
	actionPath, workspace, temp string

	// actionRepository and actionRef are empty for an action that is used from a local path.
	actionRepository, actionRef string
	eventName                   string
	// event is the JSON payload.
	event       string
	inputs, env map[string]string
}

// job is what one run of the action left.
type job struct {
	// failedStep is empty if the job passed.
	failedStep string
	// ran holds the IDs of the steps that ran, in order.
	ran          []string
	log, summary string
	outputs      map[string]string
	// synclint and builds hold the calls of the stand-ins.
	synclint, builds [][]string

	stepOutputs map[string]map[string]string
}

// newRunner returns a runner for a push, with the action used from a local path.
func newRunner(t *testing.T) *runner {
	t.Helper()
	t.Parallel()
	needPrograms(t, "bash", "git", "find")
	// git reports the top of a clone with its links resolved.
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := &runner{
		t: t, action: decodeStrictly[manifest](t, "action.yml"), github: newGitHub(t),
		actionPath: filepath.Join(dir, "the action"), workspace: filepath.Join(dir, "work space"), temp: filepath.Join(dir, "runner temp"),
		eventName: "push", event: "{}", inputs: map[string]string{},
		env: map[string]string{"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"},
	}
	must(t, os.CopyFS(filepath.Join(r.actionPath, ".github/action"), os.DirFS(filepath.Join(top, ".github/action"))))
	write(t, filepath.Join(r.actionPath, "go.mod"), "module synclint\n")
	write(t, filepath.Join(r.actionPath, "cmd/synclint/main.go"), read(t, "testdata/synclint.sh"))
	must(t, os.Mkdir(r.workspace, 0o755))
	return r
}

func (r *runner) run() *job {
	r.t.Helper()
	for name := range r.inputs {
		if _, ok := r.action.Inputs[name]; !ok {
			r.t.Fatalf("action.yml has no input %s", name)
		}
	}
	must(r.t, os.RemoveAll(r.temp))
	write(r.t, filepath.Join(r.temp, "event.json"), r.event)
	j := &job{outputs: map[string]string{}, stepOutputs: map[string]map[string]string{}}
	programs := newStandIns(r.t, "go")
	values := r.context(j)
	for _, step := range r.action.Runs.Steps {
		if j.failedStep != "" || step.If != "" && values.evaluate(step.If) == "" {
			continue
		}
		j.ran = append(j.ran, step.ID)
		if step.Uses == "" {
			r.runScript(j, step, programs)
			continue
		}
		with := map[string]string{}
		for name, value := range step.With {
			with[name] = values.expand(value)
		}
		j.stepOutputs[step.ID] = r.github.use(r.t, step.Uses, with)
	}
	for name, output := range r.action.Outputs {
		j.outputs[name] = values.expand(output.Value)
	}
	j.synclint, j.builds = programs.calls(r.t, "synclint"), programs.calls(r.t, "go")
	return j
}

// runExpecting runs a job that must fail at the named step, or pass if the name is empty.
func (r *runner) runExpecting(failedStep string) *job {
	r.t.Helper()
	j := r.run()
	if j.failedStep != failedStep {
		r.t.Fatalf("the step that failed is %q, want %q\n%s", j.failedStep, failedStep, j.log)
	}
	return j
}

func (r *runner) runScript(j *job, step step, programs standIns) {
	r.t.Helper()
	if step.Shell != "bash" {
		r.t.Fatalf("the step %s has the shell %q", step.ID, step.Shell)
	}
	script, output, summary := filepath.Join(r.temp, "step.sh"), filepath.Join(r.temp, "output"), filepath.Join(r.temp, "summary")
	write(r.t, script, r.context(j).expand(step.Run))
	write(r.t, output, "")
	write(r.t, summary, "")

	command := exec.Command("bash", "--noprofile", "--norc", "-e", "-o", "pipefail", script)
	command.Dir = r.workspace
	command.Env = append(programs.environment(),
		"GITHUB_ACTION_PATH="+r.actionPath, "GITHUB_WORKSPACE="+r.workspace, "RUNNER_TEMP="+r.temp,
		"GITHUB_OUTPUT="+output, "GITHUB_STEP_SUMMARY="+summary, "GITHUB_SERVER_URL="+r.github.url,
		"GITHUB_EVENT_NAME="+r.eventName, "GITHUB_EVENT_PATH="+filepath.Join(r.temp, "event.json"),
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.workspace))
	for name, value := range r.env {
		command.Env = append(command.Env, name+"="+value)
	}
	for name, value := range step.Env {
		command.Env = append(command.Env, name+"="+r.context(j).expand(value))
	}
	log, err := command.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		j.failedStep = step.ID
	} else {
		must(r.t, err)
	}
	j.log += string(log)
	j.summary += read(r.t, summary)
	j.stepOutputs[step.ID] = parseOutputs(r.t, read(r.t, output))
}

// context returns the values that expressions can name. Unlike GitHub, it refuses a misspelt input or step.
func (r *runner) context(j *job) lookup {
	return func(name string) string {
		path := strings.Split(name, ".")
		switch {
		case name == "github.token":
			return jobToken
		case name == "github.action_ref":
			return r.actionRef
		case name == "github.action_repository":
			return r.actionRepository
		case strings.HasPrefix(name, "github.event."):
			return member(r.event, path[2:])
		case path[0] == "inputs" && r.action.Inputs[path[1]].Description != "":
			if value, ok := r.inputs[path[1]]; ok {
				return value
			}
			return r.context(j).expand(r.action.Inputs[path[1]].Default)
		case path[0] == "steps" && slices.ContainsFunc(r.action.Runs.Steps, func(s step) bool { return s.ID == path[1] }):
			if path[2] == "outputs" {
				return j.stepOutputs[path[1]][path[3]]
			}
			if path[2] == "outcome" {
				return j.outcome(path[1])
			}
		}
		r.t.Fatalf("action.yml names the unknown value %q", name)
		return ""
	}
}

func (j *job) outcome(id string) string {
	switch {
	case j.failedStep == id:
		return "failure"
	case slices.Contains(j.ran, id):
		return "success"
	}
	return "skipped"
}

// member returns the string at path in a JSON object, or "" if there is none.
func member(object string, path []string) string {
	for _, key := range path {
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(object), &members) != nil {
			return ""
		}
		object = string(members[key])
	}
	return strings.Trim(object, `"`)
}

// parseOutputs reads a GITHUB_OUTPUT file.
func parseOutputs(t *testing.T, text string) map[string]string {
	t.Helper()
	outputs := map[string]string{}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		name, delimiter, delimited := strings.Cut(line, "<<")
		var closed bool
		if outputs[name], text, closed = strings.Cut(text, "\n"+delimiter+"\n"); !delimited || !closed {
			t.Fatalf("the output %q has no delimiters", line)
		}
	}
	return outputs
}

// commands returns the lines of the log that the runner would obey, other than those that only shape the log.
func (j *job) commands() []string {
	var commands []string
	resume := ""
	for _, line := range strings.FieldsFunc(j.log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		token, stops := strings.CutPrefix(line, "::stop-commands::")
		switch {
		case resume != "":
			if line == resume {
				resume = ""
			}
		case stops:
			resume = "::" + token + "::"
		case strings.HasPrefix(line, "::group::"), line == "::endgroup::":
		case strings.HasPrefix(line, "::"), strings.Contains(line, "##["):
			commands = append(commands, line)
		}
	}
	return commands
}

// wantAnnotation fails the test unless an annotation of that level holds text.
func (j *job) wantAnnotation(t *testing.T, level, text string) {
	t.Helper()
	if !slices.ContainsFunc(j.commands(), func(c string) bool { return strings.HasPrefix(c, "::"+level) && strings.Contains(c, text) }) {
		t.Errorf("no %s says %q in\n%s", level, text, j.log)
	}
}

// wantCalls compares the calls of fetch and check, without their --format arguments, which the reports themselves attest.
func (j *job) wantCalls(t *testing.T, want ...[]string) {
	t.Helper()
	var got [][]string
	for _, call := range j.synclint {
		if call[0] == "impact" {
			continue
		}
		got = append(got, slices.DeleteFunc(slices.Clone(call), func(a string) bool { return strings.HasPrefix(a, "--format=") }))
	}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("synclint was called with\n%q, want\n%q", got, want)
	}
}
