//go:build !unix

package cachefile

import (
	"io/fs"
	"os"
)

// giveOwner does nothing where a new file takes its access rights from its folder.
func giveOwner(*os.File, fs.FileInfo) error { return nil }
