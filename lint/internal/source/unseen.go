package source

import (
	"errors"
	"io/fs"
	"path"
)

// Obstacle is why part of a tree cannot be seen.
type Obstacle uint8

// The obstacles.
const (
	// Unreadable is a folder or file that the system refuses to read.
	Unreadable Obstacle = iota
	// NotCheckedOut is a submodule of the working tree that has no files.
	NotCheckedOut
	// NotFetched is a submodule whose commit has to come from its own server.
	NotFetched
	// Unaddressed is such a submodule, whose URL leads nowhere.
	Unaddressed
	// LeftOut is content that a sparse checkout does not show and that a partial clone has left on the server.
	LeftOut
	// NotInClone is content of a revision that git's objects do not give.
	NotInClone
)

// Unseen is a part of a tree that Argo CD would see and synclint cannot. It must never pass for empty or missing.
type Unseen struct {
	Obstacle Obstacle
	// Path is the folder or file. For what git's objects lack it is always a folder, as that tends to be true of all in it.
	Path string
	// In is the tree that has the Path, once a View has come upon it.
	In Remote
	// WasOnlyListed is set by a Recorder if nothing in the folder was asked for by name.
	WasOnlyListed bool
	// Submodule is what to fetch, for NotFetched.
	Submodule Remote
	Err       error
}

func (u *Unseen) Error() string {
	name := u.Path
	if !u.In.IsLocal() {
		name += " of " + u.In.String()
	}
	switch u.Obstacle {
	case NotCheckedOut:
		return "submodule " + name + " is not checked out"
	case NotFetched:
		return "submodule " + name + ": " + u.Err.Error()
	case Unaddressed:
		return "the commit of submodule " + name + " is not at hand, and its URL leads to no server"
	case LeftOut:
		return "files in " + name + " are outside the sparse checkout, and the clone does not have them"
	case NotInClone:
		return "files in " + name + " cannot be read from git's objects"
	}
	return name + " cannot be read: " + u.Err.Error()
}

// unseenAt completes a storage's error. It returns nil for no error.
func unseenAt(name string, err error) *Unseen {
	if err == nil {
		return nil
	}
	unseen := Unseen{Obstacle: Unreadable, Err: err}
	if known, ok := errors.AsType[*Unseen](err); ok {
		unseen = *known
	}
	unseen.Path = name
	return &unseen
}

// unseenFile is unseenAt for a failure to read. It returns nil for a file that is too large, or has just been deleted.
func unseenFile(name string, err error) *Unseen {
	if err == nil || errors.Is(err, ErrTooLarge) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unseen := unseenAt(name, err)
	if unseen.Obstacle == LeftOut || unseen.Obstacle == NotInClone {
		unseen.Path = path.Dir(name)
	}
	return unseen
}
