package lint_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

// cachedConfig returns a configuration with an empty cache, the report to expect, and a count of renders.
func cachedConfig(t *testing.T) (config *lint.Config, want string, renders *atomic.Int64) {
	t.Helper()
	config = besideWitness(t, fileSet{"app/Chart.yaml": chartYAML, "app/templates/a.yaml": misspelt}).Config(t)
	want, renders = asJSON(runWitnessed(t, config)), new(atomic.Int64)
	config.CacheDir, config.Progress = t.TempDir(), func(int) { renders.Add(1) }
	return config, want, renders
}

func wantReport(t *testing.T, config *lint.Config, want string) {
	t.Helper()
	if got := asJSON(runGoRules(t, config)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDamagedCacheIsAMissAndHeals(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"cut short": func(data []byte) []byte { return data[:len(data)-1] },
		"zeros":     func(data []byte) []byte { return make([]byte, len(data)) },
		"one bit":   func(data []byte) []byte { data[len(data)-20] ^= 1; return data },
		"a length":  func(data []byte) []byte { return append(data[:33], 0xFF, 0xFF, 0xFF, 0xFF, 0x7F) },
	} {
		t.Run(name, func(t *testing.T) {
			config, want, renders := cachedConfig(t)
			wantReport(t, config, want)
			for file, data := range filesBelow(t, config.CacheDir) {
				succeed(t, os.WriteFile(file, damage(data), 0o600))
			}
			renders.Store(0)
			if wantReport(t, config, want); renders.Swap(0) == 0 {
				t.Error("a damaged entry was used")
			}
			if wantReport(t, config, want); renders.Load() > 0 {
				t.Error("the damage was not mended")
			}
		})
	}
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	t.Run("read-only", func(t *testing.T) {
		config, want, _ := cachedConfig(t)
		succeed(t, os.Chmod(config.CacheDir, 0o500))
		t.Cleanup(func() { succeed(t, os.Chmod(config.CacheDir, 0o700)) })
		wantReport(t, config, want)
	})
	// This stops root too.
	t.Run("a file", func(t *testing.T) {
		config, want, _ := cachedConfig(t)
		config.CacheDir = filepath.Join(config.Root(), "witness", "map.yaml")
		wantReport(t, config, want)
	})
}

func TestInterruptedRunGivesNoVerdictAndSpoilsNothing(t *testing.T) {
	config, want, _ := cachedConfig(t)
	for after := 1; after <= 4; after++ {
		ctx, interrupt := context.WithCancel(t.Context())
		config.CacheDir, config.Progress = t.TempDir(), func(renders int) {
			if renders == after {
				interrupt()
			}
		}
		if _, err := lint.Run(ctx, withWorkers(t, config), rules.All()); !errors.Is(err, context.Canceled) {
			t.Errorf("interrupted after %d renders: %v", after, err)
		}
		interrupt()
		config.Worker = nil
		wantReport(t, config, want)
	}
}

func TestCheckWritesNothingIntoTheRepository(t *testing.T) {
	config, want, _ := cachedConfig(t)
	before := filesBelow(t, config.Root())
	if wantReport(t, withWorkers(t, config), want); !maps.EqualFunc(before, filesBelow(t, config.Root()), slices.Equal) {
		t.Error("the repository has changed")
	}
}
