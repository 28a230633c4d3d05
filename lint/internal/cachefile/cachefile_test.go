package cachefile

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectOnly(t *testing.T, dir, name string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 || entries[0].Name() != name {
		t.Errorf("the directory holds %v (%v), want only %s", entries, err, name)
	}
}

func expectMode(t *testing.T, name string, want os.FileMode) {
	t.Helper()
	info, err := os.Stat(name)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != want {
		t.Errorf("%s has mode %v, want %v", name, info.Mode().Perm(), want)
	}
}

func TestWriteAndReplace(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a", "b", "file")
	must(t, Write(name, []byte("a longer first text")))
	expectMode(t, name, 0o600)
	expectMode(t, filepath.Dir(name), 0o700)
	must(t, Replace(name, []byte("second"), 0o644))
	expectMode(t, name, 0o644)
	if data, _ := os.ReadFile(name); string(data) != "second" {
		t.Errorf("the file holds %q", data)
	}
	expectOnly(t, filepath.Dir(name), "file")
}

func TestFailureLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	must(t, Write(filepath.Join(dir, "taken", "file"), nil))
	if Write(filepath.Join(dir, "taken"), []byte("x")) == nil {
		t.Error("a directory was replaced")
	}
	if Write(filepath.Join(dir, "taken", "file", "below"), []byte("x")) == nil {
		t.Error("a file was written below a file")
	}
	expectOnly(t, dir, "taken")
	expectOnly(t, filepath.Join(dir, "taken"), "file")
}

func TestReadOnlyDirectoryIsLeftAsItWas(t *testing.T) {
	if runtime.GOOS == "windows" || os.Geteuid() == 0 {
		t.Skip("modes do not bind this user")
	}
	dir := t.TempDir()
	name := filepath.Join(dir, "file")
	must(t, Write(name, []byte("old")))
	must(t, os.Chmod(dir, 0o500))
	t.Cleanup(func() { must(t, os.Chmod(dir, 0o700)) })
	if Write(name, []byte("new")) == nil {
		t.Error("no error")
	}
	if data, _ := os.ReadFile(name); string(data) != "old" {
		t.Errorf("the file holds %q", data)
	}
	expectOnly(t, dir, "file")
}

func TestReadersNeverSeeHalfAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be replaced")
	}
	const size = 256 << 10
	name := filepath.Join(t.TempDir(), "file")
	var writers sync.WaitGroup
	for writer := range byte(4) {
		writers.Go(func() {
			for range 20 {
				if err := Write(name, bytes.Repeat([]byte{writer}, size)); err != nil {
					t.Error(err)
				}
				if data, _ := os.ReadFile(name); len(data) != size || bytes.Count(data, data[:1]) != size {
					t.Errorf("read a mixed or partial file of %d bytes", len(data))
				}
			}
		})
	}
	writers.Wait()
	expectOnly(t, filepath.Dir(name), "file")
}

func TestSeal(t *testing.T) {
	key, secret := Key{1}, []byte("password: swordfish")
	sealed := key.Seal(secret)
	if opened, ok := key.Open(sealed); !ok || !bytes.Equal(opened, secret) {
		t.Errorf("opened %q, %v", opened, ok)
	}
	if bytes.Contains(sealed, []byte("swordfish")) || bytes.Equal(sealed, key.Seal(secret)) {
		t.Error("sealing shows the data or repeats its nonce")
	}
	if _, ok := (Key{2}).Open(sealed); ok {
		t.Error("another key opened it")
	}
	for i := range sealed {
		flipped := slices.Clone(sealed)
		flipped[i] ^= 1
		_, flippedOpens := key.Open(flipped)
		if _, cutOpens := key.Open(sealed[:i]); flippedOpens || cutOpens {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
	}
}
