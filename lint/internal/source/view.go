package source

import (
	"crypto/sha256"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Question is a way of looking at a path.
type Question uint8

// The questions that a render can ask.
const (
	AskTree Question = iota
	AskStat
	AskList
	AskRead
)

// Input is one thing that a render read or looked for. If all inputs give the same answers, so does the render.
type Input struct {
	Remote   Remote
	Question Question
	Path     string
}

// Answer sums up what the workspace now says to an input.
func (w *Workspace) Answer(input Input) Digest {
	if input.Question == AskTree {
		return sha256.Sum256([]byte(w.identity(input.Remote).text))
	}
	tree, err := w.Tree(input.Remote)
	if err != nil {
		return Digest{}
	}
	if input.Question == AskRead {
		return tree.Digest(input.Path)
	}
	found := tree.resolve(input.Path)
	answer := append([]byte(found.path), 0, byte(found.kind))
	unseen := found.unseen
	if input.Question == AskList {
		listed := tree.list(input.Path)
		unseen = listed.unseen
		for _, entry := range listed.entries {
			answer = append(append(answer, entry.Name...), 0, byte(entry.Kind))
		}
	}
	if unseen != nil {
		answer = append(append(answer, 0), unseen.Error()...)
	}
	return sha256.Sum256(answer)
}

// Recorder opens trees and notes every input. It is not safe for concurrent use.
type Recorder struct {
	workspace *Workspace
	inputs    map[Input]bool
	// read holds every file that was read, also of a tree that cannot change.
	read map[readFile]bool
	// unseen holds what stood in the way of a question, by its description.
	unseen map[string]*Unseen
	// Unrepeatable is set when something happened that the inputs do not account for.
	Unrepeatable bool
}

type readFile struct {
	tree *Tree
	path string
}

// Record starts a Recorder.
func (w *Workspace) Record() *Recorder {
	return &Recorder{workspace: w, inputs: map[Input]bool{}, read: map[readFile]bool{}, unseen: map[string]*Unseen{}}
}

// Files returns the name and content of each file that was read, in no fixed order.
func (r *Recorder) Files() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for file := range r.read {
			if data, err := file.tree.Read(file.path); err == nil && !yield(file.path, data) {
				return
			}
		}
	}
}

// Open returns a View of a Remote. Its error is that of Workspace.Tree.
func (r *Recorder) Open(remote Remote) (View, error) {
	if !remote.IsLocal() {
		r.inputs[Input{Remote: remote, Question: AskTree}] = true
	}
	tree, err := r.workspace.Tree(remote)
	if err != nil && r.workspace.Has(remote) { // The cache names content that is damaged.
		r.Unrepeatable = true
	}
	if tree == r.workspace.Local {
		remote = Remote{}
	}
	return View{Remote: remote, tree: tree, recorder: r}, err
}

// Fork returns an empty Recorder on the same workspace.
func (r *Recorder) Fork() *Recorder { return r.workspace.Record() }

// Join notes all that other has noted.
func (r *Recorder) Join(other *Recorder) {
	maps.Copy(r.inputs, other.inputs)
	maps.Copy(r.read, other.read)
	for _, unseen := range other.unseen {
		r.addUnseen(unseen)
	}
	r.Unrepeatable = r.Unrepeatable || other.Unrepeatable
}

func (r *Recorder) addUnseen(unseen *Unseen) {
	if known := r.unseen[unseen.Error()]; known == nil || known.WasOnlyListed {
		r.unseen[unseen.Error()] = unseen
	}
}

// Unseen returns all that stood in the way of a question, in a fixed order.
func (r *Recorder) Unseen() []*Unseen {
	var all []*Unseen
	for _, key := range slices.Sorted(maps.Keys(r.unseen)) {
		all = append(all, r.unseen[key])
	}
	return all
}

// Inputs returns what was noted, in a fixed order.
func (r *Recorder) Inputs() []Input {
	return slices.SortedFunc(maps.Keys(r.inputs), func(a, b Input) int {
		if a.Remote != b.Remote {
			return strings.Compare(a.Remote.key(), b.Remote.key())
		}
		if a.Path != b.Path {
			return strings.Compare(a.Path, b.Path)
		}
		return int(a.Question) - int(b.Question)
	})
}

// View is a Tree that tells its Recorder what is asked of it.
type View struct {
	Remote   Remote
	tree     *Tree
	recorder *Recorder
}

// Unrecorded returns a View of a tree whose content follows from inputs that are already noted.
func Unrecorded(tree *Tree, remote Remote) View { return View{Remote: remote, tree: tree} }

// IsFolder reports whether the files are those of a folder on disk, and not of an archive or a revision.
func (v View) IsFolder() bool {
	_, isArchive := v.tree.storage.(*memory)
	return v.tree.fixedID == "" && !isArchive
}

func (v View) note(question Question, path string) {
	if v.recorder != nil && v.tree.fixedID == "" {
		v.recorder.inputs[Input{Remote: v.Remote, Question: question, Path: path}] = true
	}
}

// noteUnseen returns what it was given, with the name of this tree.
func (v View) noteUnseen(question Question, unseen *Unseen) *Unseen {
	if unseen == nil || v.recorder == nil {
		return unseen
	}
	named := *unseen
	named.In = v.Remote
	named.WasOnlyListed = question == AskList
	v.recorder.addUnseen(&named)
	if v.tree.fixedID != "" { // No input would show that the objects have arrived.
		v.recorder.Unrepeatable = true
	}
	return &named
}

// Stat is Tree.Stat.
func (v View) Stat(path string) (string, Kind) {
	v.note(AskStat, path)
	found := v.tree.resolve(path)
	_ = v.noteUnseen(AskStat, found.unseen)
	return found.path, found.kind
}

// Is reports whether path names a thing of that kind.
func (v View) Is(path string, kind Kind) bool {
	_, found := v.Stat(path)
	return found == kind
}

// List is Tree.List.
func (v View) List(dir string) []Entry {
	v.note(AskList, dir)
	listed := v.tree.list(dir)
	_ = v.noteUnseen(AskList, listed.unseen)
	return listed.entries
}

// Read is Tree.Read.
func (v View) Read(path string) ([]byte, error) {
	v.note(AskRead, path)
	data, err := v.tree.Read(path)
	if unseen, ok := errors.AsType[*Unseen](err); ok {
		return nil, v.noteUnseen(AskRead, unseen)
	}
	if v.recorder != nil && err == nil {
		v.recorder.read[readFile{v.tree, path}] = true
		// A large file is not kept, and so may have been saved since its answer was summed up.
		if len(data) > maxKeptFileSize && v.tree.fixedID == "" && v.tree.Digest(path) != sha256.Sum256(data) {
			v.recorder.Unrepeatable = true
		}
	}
	return data, err
}
