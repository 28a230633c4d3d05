//go:build linux || darwin

package lint_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/synclint/synclint/lint"
)

func TestFullDiskLeavesNoDamagedFile(t *testing.T) {
	// The limit that stands for a full disk binds the whole process, and would cut short the logs of go test.
	const inChild = "SYNCLINT_TEST_FULL_DISK"
	if os.Getenv(inChild) == "" {
		program, err := os.Executable()
		succeed(t, err)
		child := exec.Command(program, "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		if text, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, text)
		}
		return
	}
	config, want, _ := cachedConfig(t)
	report := filepath.Join(config.CacheDir, "report.json")
	succeed(t, lint.WriteFile(report, []byte("older")))
	before := filesBelow(t, config.CacheDir)

	var usual syscall.Rlimit
	succeed(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	succeed(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 50, Max: usual.Max}))
	defer func() { succeed(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()

	if wantReport(t, config, want); lint.WriteFile(report, []byte(want)) == nil {
		t.Error("a report that does not fit gives no error")
	}
	if after := filesBelow(t, config.CacheDir); !maps.EqualFunc(before, after, slices.Equal) {
		t.Errorf("the files are now %q", after)
	}
}
