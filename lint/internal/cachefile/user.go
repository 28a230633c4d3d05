package cachefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

var errOwner = errors.New("the owner cannot be kept")

// Overwrite is Replace for a file of the user's, which keeps its mode and owner.
func Overwrite(name string, data []byte, old fs.FileInfo) error {
	err := replace(name, data, old.Mode().Perm(), old)
	if errors.Is(err, errOwner) {
		// Only root can give a file away, so another user's file is written in place.
		return os.WriteFile(name, data, old.Mode().Perm())
	}
	return err
}

const draftPrefix = ".synclint-draft-"

var draftName = regexp.MustCompile(`^` + regexp.QuoteMeta(draftPrefix) + `\d+$`)

func isDraft(entry fs.DirEntry) bool {
	return entry.Type().IsRegular() && draftName.MatchString(entry.Name())
}

// draftLife is far longer than a run takes to write a draft.
const draftLife = time.Minute

// ClearOldDrafts removes what killed runs left in a folder that other runs may be writing to.
func ClearOldDrafts(dir string) {
	entries, _ := os.ReadDir(dir) // Tidying is no reason to fail.
	for _, entry := range entries {
		if !isDraft(entry) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > draftLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// ClearDrafts removes what killed runs left in and below a folder. It follows no link.
func ClearDrafts(top string) {
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil: // The top cannot be read, and tidying is no reason to fail.
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case isDraft(entry):
			_ = os.Remove(name)
		}
		return nil
	})
}
