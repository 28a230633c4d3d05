package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIgnoredFilesAreHiddenOnlyWhenUntracked(t *testing.T) {
	repo := newClone(t)
	repo.commit(files{
		".gitignore": "# comment\r\n*.local\r\n!keep.local\nbuild/\ncharts/\n", "sub/.gitignore": "/here.yaml\n",
		"tracked.local": "", "build/tracked.yaml": "",
	})
	files{
		"new.yaml": "", "hidden.local": "", "keep.local": "", "build/out.yaml": "", "here.yaml": "",
		"sub/here.yaml": "", "sub/deep/here.yaml": "", "sub/deep/hidden.local": "", "sub/build/x": "",
		"app/charts/dep-1.0.0.tgz": "", "app/charts/notes.txt": "",
	}.writeTo(t, repo.dir)
	expectPaths(t, openWorkspace(t, Spec{Root: repo.dir}).Local,
		".gitignore", "app/charts/dep-1.0.0.tgz", "build/tracked.yaml", "here.yaml", "keep.local", "new.yaml",
		"sub/.gitignore", "sub/deep/here.yaml", "tracked.local")
	if _, kind := openWorkspace(t, Spec{Root: repo.dir}).Local.Stat("sub/deep/hidden.local"); kind != Missing {
		t.Error("an ignored file is found when its directory has not been listed")
	}
}

func TestNothingIsHiddenWithoutAnIndex(t *testing.T) {
	content := files{".gitignore": "*.local", "a.local": ""}
	for _, dir := range []string{t.TempDir(), newClone(t).dir} {
		expectPaths(t, openWorkspace(t, Spec{Root: content.writeTo(t, dir)}).Local, ".gitignore", "a.local")
	}
}

func TestEditsReplaceContent(t *testing.T) {
	dir := files{"a.yaml": "on disk", "link": linkTo + "a.yaml"}.writeTo(t, t.TempDir())
	expectFile(t, openWorkspace(t, Spec{Root: dir, Overlay: Overlay{"a.yaml": {Content: []byte("edited")}}}).Local, "link", "edited")
}

func TestErrorsDoNotShowTheRoot(t *testing.T) {
	dir := files{"a.yaml": ""}.writeTo(t, t.TempDir())
	tree := openWorkspace(t, Spec{Root: dir}).Local
	tree.List(".")
	must(t, os.Remove(filepath.Join(dir, "a.yaml")))
	if _, err := tree.Read("a.yaml"); err == nil || strings.Contains(err.Error(), dir) {
		t.Errorf("error %v", err)
	}
}
