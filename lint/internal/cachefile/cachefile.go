// Package cachefile writes files that are never seen half done, and seals what goes into them.
package cachefile

import (
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a private file and its directories.
func Write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return Replace(name, data, 0o600)
}

// Replace gives name its new content in one step. After a failure, name is as it was.
func Replace(name string, data []byte, mode fs.FileMode) error { return replace(name, data, mode, nil) }

// replace keeps the owner of old, unless that is nil.
func replace(name string, data []byte, mode fs.FileMode, old fs.FileInfo) error {
	draft, err := os.CreateTemp(filepath.Dir(name), draftPrefix+"*")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err == nil && old != nil && giveOwner(draft, old) != nil {
		err = errOwner
	}
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), name)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // The first error says more.
	}
	return err
}

// Key seals and opens data with AES-256-GCM.
type Key [32]byte

func (k Key) cipher() cipher.AEAD {
	// Neither call fails for a key of this size.
	block, _ := aes.NewCipher(k[:])
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// Seal encrypts data.
func (k Key) Seal(data []byte) []byte { return k.cipher().Seal(nil, nil, data, nil) }

// Open returns the data, unless it is damaged or was sealed with another key.
func (k Key) Open(sealed []byte) ([]byte, bool) {
	data, err := k.cipher().Open(nil, nil, sealed, nil)
	return data, err == nil
}
