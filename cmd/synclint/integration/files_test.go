//go:build unix

package integration

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// top is the top of the project.
const top = "../../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// decodeStrictly reads a YAML file of the project. A key that the tests do not model is an error, not a blind spot.
func decodeStrictly[T any](t *testing.T, name string) T {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(read(t, top, name)))
	decoder.KnownFields(true)
	var value T
	must(t, decoder.Decode(&value))
	return value
}

// needPrograms skips the test on a machine that lacks a program which every GitHub runner has.
func needPrograms(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			t.Skip(err)
		}
	}
}

// standIns is a directory of programs for PATH, in which they also record their calls.
type standIns string

// newStandIns links to the scripts. A copy could fail to start with "text file busy" while other tests fork.
func newStandIns(t *testing.T, names ...string) standIns {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "log"), 0o755))
	for _, name := range names {
		script, err := filepath.Abs(filepath.Join("testdata", name+".sh"))
		must(t, err)
		must(t, os.Symlink(script, filepath.Join(dir, name)))
	}
	return standIns(dir)
}

// environment has nothing of the machine's but PATH, so that no proxy, credential or git setting gets in.
func (s standIns) environment() []string {
	return []string{
		"PATH=" + string(s) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + string(s),
		"GIT_CONFIG_NOSYSTEM=1",
		"STANDIN_LOG=" + filepath.Join(string(s), "log"),
	}
}

// calls returns the arguments of each call of a stand-in.
func (s standIns) calls(t *testing.T, name string) [][]string {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(string(s), "log", name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	must(t, err)
	var calls [][]string
	for call := range bytes.SplitSeq(bytes.TrimSuffix(log, []byte("\x00\x01")), []byte("\x00\x01")) {
		calls = append(calls, strings.Split(string(call), "\x00"))
	}
	return calls
}

func git(t *testing.T, dir string, arguments ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...)
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", arguments, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}
