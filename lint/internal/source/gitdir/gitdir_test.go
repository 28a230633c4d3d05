package gitdir

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The tables were written by git 2.56 with blocks of 256 bytes. Later ones delete env/7 and move main. The file named
// expected holds the output of "git show-ref".
func TestReftables(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		repo := Open(filepath.Join("testdata", format))
		expected, err := os.ReadFile(filepath.Join(repo.Dir, "expected"))
		must(t, err)
		want := map[string]Ref{"HEAD": {Target: "refs/heads/main"}, "refs/heads/env/7": {}, "refs/tags/zzz": {}}
		for line := range strings.Lines(string(expected)) {
			fields := strings.Fields(line)
			id, _ := repo.ParseID(fields[0])
			want[fields[1]] = Ref{ID: id}
		}
		for name, ref := range want {
			if got, err := repo.Ref(name); got != ref || err != nil {
				t.Errorf("%s, %s: got %v (%v), want %v", format, name, got, err, ref)
			}
		}
	}
}

// damage rewrites each file many times with one wrong byte, or cut short, and calls read after each.
func damage(t *testing.T, pattern string, read func()) {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	if len(names) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		whole, err := os.ReadFile(name)
		must(t, err)
		must(t, os.Chmod(name, 0o600))
		for round := range 200 {
			data := slices.Clone(whole)
			at := random.IntN(len(data))
			data[at] ^= byte(1 + random.IntN(255))
			if round%4 == 0 {
				data = data[:at]
			}
			must(t, os.WriteFile(name, data, 0o600))
			read()
		}
		must(t, os.WriteFile(name, whole, 0o600))
	}
}

func TestDamageGivesErrorsAndNoPanic(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("the test needs git to make its repository")
	}
	dir := t.TempDir()
	git := func(arguments ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, arguments...)...)
		command.Dir = dir
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		must(t, command.Run())
	}
	git("init")
	for _, name := range []string{"a", "b", "c"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Repeat("some text\n", 30)+name), 0o600))
		git("add", name)
		git("update-index", "--split-index")
	}
	git("commit", "-m", "all")
	git("repack", "-ad")
	tracked, err := At(dir).Index()
	if err != nil || len(tracked) != 3 {
		t.Fatalf("the index has %v (%v)", tracked, err)
	}
	refused := 0
	count := func(_ any, err error) {
		if err != nil {
			refused++
		}
	}
	tables := t.TempDir()
	must(t, os.CopyFS(tables, os.DirFS(filepath.Join("testdata", "sha1"))))
	for pattern, read := range map[string]func(){
		filepath.Join(tables, "reftable", "*.ref"): func() { count(Open(tables).Ref("refs/tags/v1")) },
		filepath.Join(dir, ".git", "*index*"):      func() { count(At(dir).Index()) },
		filepath.Join(dir, ".git", "objects", "pack", "*"): func() {
			repo := At(dir)
			count(repo.Resolve("HEAD"))
			for _, entry := range tracked {
				count(repo.Blob(entry.ID, 1<<20))
			}
		},
	} {
		refused = 0
		if damage(t, pattern, read); refused == 0 {
			t.Errorf("no damage to %s was noticed", pattern)
		}
	}
}
