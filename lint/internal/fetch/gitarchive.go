package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/synclint/synclint/lint/internal/source"
)

const (
	tarHeaderSize = 512
	maxPathLength = 4096
)

// archiveCommit packs a commit's files. The same tree always gives the same bytes.
func archiveCommit(ctx context.Context, objects *filesystem.Storage, prefix string) (source.Fetched, error) {
	commit, err := findCommit(objects, prefix)
	if err != nil {
		return source.Fetched{}, err
	}
	var data bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // The level is valid.
	writer := &treeWriter{objects: objects, archive: tar.NewWriter(zipper)}
	if err := writer.addTree(ctx, "", commit.TreeHash); err != nil {
		return source.Fetched{}, fmt.Errorf("commit %s: %w", commit.Hash, err)
	}
	err = errors.Join(writer.archive.Close(), zipper.Close())
	return source.Fetched{Format: source.CommitArchive, Resolved: commit.Hash.String(), Data: data.Bytes()}, err
}

func findCommit(objects *filesystem.Storage, prefix string) (*object.Commit, error) {
	wholeBytes, err := hex.DecodeString(prefix[:len(prefix)&^1])
	if err != nil {
		return nil, err
	}
	hashes, err := objects.HashesWithPrefix(wholeBytes)
	if err != nil {
		return nil, err
	}
	var found *object.Commit
	for _, hash := range hashes {
		commit, err := object.GetCommit(objects, hash)
		if err != nil || !strings.HasPrefix(hash.String(), prefix) {
			continue
		}
		if found != nil && found.Hash != hash {
			return nil, fmt.Errorf("several commits start with %s; write the whole name", prefix)
		}
		found = commit
	}
	if found == nil {
		return nil, absent("no branch or tag of the repository holds the commit %s; check that it has been pushed", prefix)
	}
	return found, nil
}

type treeWriter struct {
	objects *filesystem.Storage
	archive *tar.Writer
	// size counts directories too: a few small trees that name each other many times can stand for billions.
	size int64
}

func (w *treeWriter) grow(size int64) error {
	if w.size += size; w.size > source.MaxRepositorySize {
		return fmt.Errorf("its files are over the size limit of %d MiB", source.MaxRepositorySize>>20)
	}
	return nil
}

func (w *treeWriter) addTree(ctx context.Context, dir string, hash plumbing.Hash) error {
	tree, err := object.GetTree(w.objects, hash)
	if err != nil {
		return err
	}
	for _, entry := range tree.Entries {
		name := dir + entry.Name
		if len(name) > maxPathLength {
			return fmt.Errorf("it has a path of over %d bytes", maxPathLength)
		}
		if err := errors.Join(ctx.Err(), w.grow(tarHeaderSize)); err != nil {
			return err
		}
		switch entry.Mode {
		case filemode.Submodule: // It is fetched as a Remote of its own, if a render reads it.
			err = w.archive.WriteHeader(source.SubmoduleHeader(name, entry.Hash.String()))
		case filemode.Dir:
			err = w.addTree(ctx, name+"/", entry.Hash)
		default:
			err = w.addBlob(name, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *treeWriter) addBlob(name string, entry object.TreeEntry) error {
	size, err := w.objects.EncodedObjectSize(entry.Hash)
	if err != nil || size > source.MaxFileSize {
		return err
	}
	if err := w.grow(size); err != nil {
		return err
	}
	blob, err := object.GetBlob(w.objects, entry.Hash)
	if err != nil {
		return err
	}
	content, err := blob.Reader()
	if err != nil {
		return err
	}
	defer content.Close()
	if entry.Mode == filemode.Symlink {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return w.archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: string(target), Mode: 0o777})
	}
	if err := w.archive.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Size: size, Mode: 0o644}); err != nil {
		return err
	}
	_, err = io.Copy(w.archive, content)
	return err
}
