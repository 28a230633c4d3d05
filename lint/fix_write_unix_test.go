//go:build unix

package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// otherOwner returns a user and group that this process may give a file, and that a new file would not get.
func otherOwner(t *testing.T) (user, group int) {
	t.Helper()
	if os.Geteuid() == 0 {
		return 4242, 4243
	}
	groups, err := os.Getgroups()
	succeed(t, err)
	i := slices.IndexFunc(groups, func(id int) bool { return id != os.Getegid() })
	if i < 0 {
		t.Skip("this user has only one group")
	}
	return os.Geteuid(), groups[i]
}

func TestAFixedFileKeepsItsOwnerAndMode(t *testing.T) {
	user, group := otherOwner(t)
	repository := fixture.Parse(t, "app a\n-- a/w.yaml --\n"+widget+zeroBlock)
	name := filepath.Join(repository.Dir, "a", "w.yaml")
	succeed(t, os.Chown(name, user, group))
	succeed(t, os.Chmod(name, 0o640))
	fixAll(t, repository, lint.SafeFix, dropsFalse)
	wantFile(t, repository, "a/w.yaml", widget)
	var status syscall.Stat_t
	succeed(t, syscall.Stat(name, &status))
	if int(status.Uid) != user || int(status.Gid) != group || status.Mode&0o777 != 0o640 {
		t.Errorf("the file belongs to %d:%d, with the mode %o", status.Uid, status.Gid, status.Mode)
	}
}

func TestDraftsOfAKilledRunAreCleared(t *testing.T) {
	const draft, lookalike = "other/.synclint-draft-123", "other/.synclint-draft-notes"
	repository := fixture.Parse(t, "app a\n-- a/w.yaml --\n"+widget+"-- "+draft+" --\n-- "+lookalike+" --\n")
	wantThere := func(name string, want bool, when string) {
		t.Helper()
		if _, err := os.Stat(filepath.Join(repository.Dir, name)); (err == nil) != want {
			t.Errorf("%s, %s is there: want %t", when, name, want)
		}
	}
	report := filepath.Join(repository.Dir, "other", "report.txt")
	repository.Lint(t, nil)
	succeed(t, lint.WriteFile(report, nil))
	wantThere(draft, true, "while another run may be writing it")

	fixAll(t, repository, lint.SafeFix, dropsFalse)
	wantThere(draft, false, "after a fix")
	wantThere(lookalike, true, "after a fix")

	repository.Put(t, draft, "")
	succeed(t, os.Chtimes(filepath.Join(repository.Dir, draft), time.Time{}, time.Unix(0, 0)))
	succeed(t, lint.WriteFile(report, nil))
	wantThere(draft, false, "long after it was written")
}
