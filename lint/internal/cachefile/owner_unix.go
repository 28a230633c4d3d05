//go:build unix

package cachefile

import (
	"io/fs"
	"os"
	"syscall"
)

// giveOwner gives a draft the owner and group of the file that it will replace.
func giveOwner(draft *os.File, old fs.FileInfo) error {
	status, _ := old.Sys().(*syscall.Stat_t) // It always is on Unix.
	return draft.Chown(int(status.Uid), int(status.Gid))
}
