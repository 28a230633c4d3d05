package source

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func (s Store) files(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(s.Dir, "fetched", "*", "*"))
	must(t, err)
	return names
}

func TestStoreKeepsAndReplaces(t *testing.T) {
	store, remote := Store{t.TempDir()}, Repository("https://git.test/org/repo", "main")
	for _, content := range []Fetched{files{"a": "1"}.fetched(t), files{"a": "2"}.fetched(t)} {
		must(t, store.Put(remote, content))
		if got, ok := store.Get(Repository("git@git.test:org/repo.git", "main")); !ok || !reflect.DeepEqual(got, content) {
			t.Errorf("got %v, %v", got, ok)
		}
	}
	for _, other := range []Remote{Repository(remote.URL, "Main"), Repository(remote.URL+"2", "main"), Chart(remote.URL, "", "main")} {
		if _, ok := store.Get(other); ok {
			t.Errorf("%s was found", other)
		}
	}
}

func TestNothingIsStoredInTheClear(t *testing.T) {
	store := Store{t.TempDir()}
	must(t, store.Put(Remote{Kind: FileRemote, URL: "https://me:swordfish@files.test/a"}, Fetched{PlainFile, "swordfish", []byte("password: swordfish")}))
	if len(store.files(t)) != 2 {
		t.Fatalf("the store holds %q", store.files(t))
	}
	for _, name := range store.files(t) {
		data, err := os.ReadFile(name)
		must(t, err)
		if text := name + string(data); strings.Contains(text, "swordfish") || strings.Contains(text, "files.test") {
			t.Errorf("%s is in the clear", name)
		}
	}
}

func TestDamageReadsAsAMiss(t *testing.T) {
	remote, content := Repository("https://git.test/repo", "main"), files{"a": "1"}.fetched(t)
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":  func([]byte) []byte { return nil },
		"cut":      func(data []byte) []byte { return data[:len(data)-1] },
		"flipped":  func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
		"replaced": func([]byte) []byte { return content.Data },
	} {
		store := Store{t.TempDir()}
		must(t, store.Put(remote, content))
		for _, file := range store.files(t) {
			data, err := os.ReadFile(file)
			must(t, err)
			must(t, os.WriteFile(file, damage(data), 0o600))
			if _, ok := store.Get(remote); ok {
				t.Errorf("%s: %s was still read", name, file)
			}
			must(t, store.Put(remote, content))
			if got, _ := store.Get(remote); !bytes.Equal(got.Data, content.Data) {
				t.Errorf("%s: storing again did not mend it", name)
			}
		}
	}
}

func TestFailedPutLeavesNoFile(t *testing.T) {
	remote, store := Chart("https://charts.test", "demo", "1.0.0"), Store{t.TempDir()}
	if store.Put(remote, Fetched{Format: ChartArchive, Data: []byte("<html>")}) == nil {
		t.Error("what cannot be unpacked was stored")
	}
	files{"fetched/content": "a file in the directory's place"}.writeTo(t, store.Dir)
	if err := store.Put(remote, files{"a": ""}.fetched(t)); err == nil || !strings.Contains(err.Error(), "cannot write to the cache") {
		t.Errorf("error %v", err)
	}
	if left := store.files(t); len(left) > 0 {
		t.Errorf("the store holds %q", left)
	}
}

func TestStoreWithoutADirectoryWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := (Store{}).Put(Repository("https://git.test/repo", ""), files{"a": ""}.fetched(t)); err == nil || len(Store{"."}.files(t)) > 0 {
		t.Errorf("error %v; the working directory holds %q", err, Store{"."}.files(t))
	}
}
