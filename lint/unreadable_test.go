//go:build unix

package lint_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

// dropPrivileges makes permissions count for the rest of a test, which must not be a parallel one.
func dropPrivileges(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(nobody); err != nil {
		t.Skipf("root reads everything, and cannot become another user: %v", err)
	}
	t.Cleanup(func() { succeed(t, syscall.Seteuid(0)) })
}

func TestWhatMayNotBeReadIsAGap(t *testing.T) {
	dropPrivileges(t)
	for locked, want := range map[string]string{
		"web":            "repository gap: web cannot be read: permission denied",
		"web/sub":        "a; repository gap: web/sub cannot be read: permission denied",
		"web/sub/b.yaml": "a; repository gap: web/sub/b.yaml cannot be read: permission denied",
		"other":          "a; b",
	} {
		repository := renderFixture(t, renderedApplication("path: web, directory: {recurse: true}"),
			"-- web/a.yaml --\n"+namedMap("a")+"-- web/sub/b.yaml --\n"+namedMap("b")+"-- other/c.yaml --\n")
		config := repository.Config(t)
		config.CacheDir = t.TempDir()
		name := filepath.Join(repository.Dir, locked)
		succeed(t, os.Chmod(name, 0))
		wantOutcome(t, outcomeOf(t, config, "app", ""), want)
		wantAssumption(t, runGoRules(t, config), locked+" cannot be read")
		succeed(t, os.Chmod(name, 0o700))
		wantOutcome(t, outcomeOf(t, config, "app", ""), "a; b")
	}
}

func TestRepositoryThatCannotBeListedHasNoVerdict(t *testing.T) {
	dropPrivileges(t)
	repository := renderFixture(t, renderedApplication("path: web"))
	config := repository.Config(t)
	succeed(t, os.Chmod(repository.Dir, 0o100))
	defer func() { succeed(t, os.Chmod(repository.Dir, 0o700)) }()
	if _, err := lint.Run(t.Context(), config, rules.All()); err == nil {
		t.Error("no error")
	}
}
