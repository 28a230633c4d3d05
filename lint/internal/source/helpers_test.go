package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// files maps paths to content. Content that starts with linkTo makes a symbolic link.
type files map[string]string

const linkTo = "-> "

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) writeTo(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range f {
		name = filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if target, ok := strings.CutPrefix(text, linkTo); ok {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
	return dir
}

func archiveOf(t *testing.T, fill func(*tar.Writer)) []byte {
	t.Helper()
	var data bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	archive := tar.NewWriter(zipper)
	fill(archive)
	must(t, errors.Join(archive.Close(), zipper.Close()))
	return data.Bytes()
}

func (f files) archive(t *testing.T) []byte {
	t.Helper()
	return archiveOf(t, func(archive *tar.Writer) {
		for _, name := range slices.Sorted(maps.Keys(f)) {
			if target, ok := strings.CutPrefix(f[name], linkTo); ok {
				must(t, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}))
				continue
			}
			must(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))}))
			_, err := archive.Write([]byte(f[name]))
			must(t, err)
		}
	})
}

func (f files) fetched(t *testing.T) Fetched {
	t.Helper()
	return Fetched{Format: TreeArchive, Resolved: "resolved", Data: f.archive(t)}
}

func openWorkspace(t *testing.T, spec Spec) *Workspace {
	t.Helper()
	workspace, err := Open(spec)
	must(t, err)
	return workspace
}

func treeOf(t *testing.T, workspace *Workspace, remote Remote) *Tree {
	t.Helper()
	tree, err := workspace.Tree(remote)
	must(t, err)
	return tree
}

func expectFile(t *testing.T, tree *Tree, name, want string) {
	t.Helper()
	if data, err := tree.Read(name); err != nil || string(data) != want {
		t.Errorf("%s is %q (%v), want %q", name, data, err, want)
	}
}

// expectPaths compares all that is not a directory, in the order of Walk.
func expectPaths(t *testing.T, tree *Tree, want ...string) {
	t.Helper()
	var got []string
	Walk(tree, ".", func(name string, entry Entry) bool {
		if entry.Kind != Dir {
			got = append(got, name)
		}
		return true
	})
	if !slices.Equal(got, want) {
		t.Errorf("the tree holds %q, want %q", got, want)
	}
}

// clone is a repository made by the git program, so that its files are the real thing.
type clone struct {
	t   *testing.T
	dir string
}

func newClone(t *testing.T, options ...string) clone {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("the test needs git to make its repository")
	}
	c := clone{t, t.TempDir()}
	c.git(append([]string{"init", "-q", "-b", "main"}, options...)...)
	return c
}

func (c clone) git(arguments ...string) string {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-C", c.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, arguments...)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (c clone) commit(content files) string {
	c.t.Helper()
	content.writeTo(c.t, c.dir)
	c.git("add", "--force", ".")
	c.git("commit", "-qm", "change")
	return c.git("rev-parse", "HEAD")
}

func (c clone) copy(options ...string) clone {
	c.t.Helper()
	copied := clone{c.t, c.t.TempDir()}
	c.git(append(append([]string{"clone", "-q"}, options...), "file://"+filepath.ToSlash(c.dir), copied.dir)...)
	return copied
}
