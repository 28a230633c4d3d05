package engine

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/lint/internal/source"
)

// renderPlain is one whole run. It reports whether the cache answered.
func renderPlain(t *testing.T, root string, cache *Cache, want string) bool {
	t.Helper()
	e := start(t, root, Options{Cache: cache})
	wantObject(t, e.Run(t.Context(), requestFor("plain", "a")), want)
	must(t, cache.Save())
	return e.Reused.Load() == 1
}

func TestCacheKeepsTheLastThreeStates(t *testing.T) {
	root, dir := repository(t), t.TempDir()
	for i, step := range []struct {
		name   string
		reused bool
	}{{"a", false}, {"a", true}, {"b", false}, {"c", false}, {"a", true}, {"d", false}, {"b", true}, {"a", false}} {
		write(t, root, "plain/a.yaml", named(step.name))
		if renderPlain(t, root, OpenCache(dir, root), step.name) != step.reused {
			t.Errorf("step %d: want reused to be %t", i, step.reused)
		}
	}
}

func TestAnotherBuildMisses(t *testing.T) {
	root, dir := repository(t), t.TempDir()
	renderPlain(t, root, OpenCache(dir, root), "first")
	other := OpenCache(dir, root)
	if other.build += "newer"; renderPlain(t, root, other, "first") {
		t.Error("it was reused")
	}
}

func TestShardIsSealedAndSurvivesDamageAnywhere(t *testing.T) {
	root, dir := repository(t), t.TempDir()
	renderPlain(t, root, OpenCache(dir, root), "first")
	shards, _ := filepath.Glob(filepath.Join(dir, "renders", "*", "*"))
	data, err := os.ReadFile(shards[0])
	if must(t, err); bytes.Contains(data, []byte("first")) || bytes.Contains(data, []byte("plain")) {
		t.Errorf("it is in the clear: %q", data)
	}
	for i := range data {
		damaged := bytes.Clone(data)
		damaged[i] ^= 0x81
		must(t, os.WriteFile(shards[0], damaged, 0o600))
		if renderPlain(t, root, OpenCache(dir, root), "first") {
			t.Fatalf("damage at byte %d went unnoticed", i)
		}
	}
}

func TestLargeFileThatIsSavedDuringARunIsNotCachedUnderItsOldContent(t *testing.T) {
	root, dir, padding := repository(t), t.TempDir(), "#"+strings.Repeat("x", 300<<10)
	cache := OpenCache(dir, root)
	write(t, root, "plain/a.yaml", named("old")+padding)
	e := start(t, root, Options{Cache: cache})
	e.Run(t.Context(), requestFor("plain", "earlier"))
	write(t, root, "plain/a.yaml", named("new")+padding)
	e.Run(t.Context(), requestFor("plain", "a"))
	must(t, cache.Save())
	write(t, root, "plain/a.yaml", named("old")+padding)
	renderPlain(t, root, OpenCache(dir, root), "old")
}

func TestStoredDataOpensOnlyUnderItsKey(t *testing.T) {
	dir := t.TempDir()
	first := OpenCache(dir, "repository")
	first.Store(source.Digest{1}, []byte("value"))
	must(t, first.Save())
	second := OpenCache(dir, "repository")
	if data, _ := second.Load(source.Digest{1}); string(data) != "value" {
		t.Errorf("got %q", data)
	}
	if data, found := second.Load(source.Digest{2}); found {
		t.Errorf("another key gives %q", data)
	}
}

func TestOnlyIdleCachesAreRemoved(t *testing.T) {
	root, dir := repository(t), t.TempDir()
	write(t, dir, "renders/idle/0", "")
	write(t, dir, "renders/busy/0", "")
	must(t, os.Chtimes(filepath.Join(dir, "renders", "idle"), time.Time{}, time.Now().Add(-2*maxIdle)))
	renderPlain(t, root, OpenCache(dir, root), "first")
	if left, _ := filepath.Glob(filepath.Join(dir, "renders", "[bi][ud]??")); len(left) != 1 || filepath.Base(left[0]) != "busy" {
		t.Errorf("left %q", left)
	}
}
