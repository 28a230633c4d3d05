package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSparseCheckoutIsCompletedFromObjects(t *testing.T) {
	for name, commands := range map[string][][]string{
		"cone":         {{"sparse-checkout", "set", "--cone", "apps/web"}},
		"patterns":     {{"sparse-checkout", "set", "--no-cone", "/apps/web/"}},
		"sparse index": {{"sparse-checkout", "set", "--cone", "--sparse-index", "apps/web"}},
		"split index":  {{"update-index", "--split-index"}, {"sparse-checkout", "set", "--cone", "apps/web"}},
		"version 4":    {{"update-index", "--index-version=4"}, {"sparse-checkout", "set", "--cone", "apps/web"}},
	} {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(name+" "+format, func(t *testing.T) {
				t.Parallel()
				repo := newClone(t, "--object-format="+format)
				repo.commit(files{
					".gitignore": "*.local", "apps/web/a": "a", "apps/web/gone": "", "apps/shop/b": "b",
					"base/deep/c.local": "c", "base/link": linkTo + "deep",
				})
				for _, command := range commands {
					repo.git(command...)
				}
				must(t, os.Remove(filepath.Join(repo.dir, "apps", "web", "gone")))
				files{"apps/shop/new": "", "base/deep/c.local": "edited"}.writeTo(t, repo.dir)
				tree := openWorkspace(t, Spec{Root: repo.dir}).Local
				expectPaths(t, tree, ".gitignore", "apps/shop/b", "apps/shop/new", "apps/web/a", "base/deep/c.local", "base/link")
				expectFile(t, tree, "apps/shop/b", "b")
				expectFile(t, tree, "base/link/c.local", "edited")
				expectFile(t, openWorkspace(t, Spec{Root: filepath.Join(repo.dir, "apps")}).Local, "shop/b", "b")
			})
		}
	}
}

func TestSparseCheckoutOfAPartialClone(t *testing.T) {
	origin := newClone(t)
	origin.commit(files{"top": "", "base/a": "a"})
	origin.git("config", "uploadpack.allowFilter", "true")
	repo := origin.copy("--sparse", "--filter=blob:none")
	expectUnseen(t, openWorkspace(t, Spec{Root: repo.dir}), "base/a", LeftOut, "base")
	repo.git("sparse-checkout", "add", "base")
	expectFile(t, openWorkspace(t, Spec{Root: repo.dir}).Local, "base/a", "a")
}

func TestSplitIndexSaysWhatIsTracked(t *testing.T) {
	repo := newClone(t)
	content := files{".gitignore": "*.local"}
	for i := range 300 {
		content[fmt.Sprintf("%03d.local", i)] = ""
	}
	repo.commit(content)
	repo.git("config", "splitIndex.maxPercentChange", "100")
	repo.git("update-index", "--split-index")
	repo.git("rm", "-q", "--cached", "0*.local", "1[0-4]*.local", "277.local")
	files{"299.local": "changed", "added.local": "", "untracked.local": ""}.writeTo(t, repo.dir)
	repo.git("add", "--force", "299.local", "added.local")
	expectPaths(t, openWorkspace(t, Spec{Root: repo.dir}).Local, strings.Fields(repo.git("ls-files"))...)
}

func TestDamagedIndexOfASparseCheckoutIsNoEmptyOne(t *testing.T) {
	repo := newClone(t)
	repo.commit(files{"top": "", "base/a": "a"})
	repo.git("sparse-checkout", "set", "apps")
	must(t, os.Truncate(filepath.Join(repo.dir, ".git", "index"), 40))
	expectUnseen(t, openWorkspace(t, Spec{Root: repo.dir}), "base/a", Unreadable, ".")
}
