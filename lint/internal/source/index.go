package source

import "path"

// Index leads from each path of the working tree back to the readers whose inputs it may change. The zero Index is
// empty. It is not safe for concurrent use.
type Index[Reader comparable] struct {
	readers map[watch]map[Reader]bool
	watches map[Reader][]watch
}

// watch is a path that a reader asked about or, if below is set, a folder that holds such a path.
type watch struct {
	path  string
	below bool
}

// anywhere is the watch for an input that no single path decides: a remote's, or one that leads through a link.
var anywhere = watch{}

// Has reports whether a reader is in the index.
func (x *Index[Reader]) Has(reader Reader) bool {
	_, has := x.watches[reader]
	return has
}

// Add enters a reader with its inputs.
func (x *Index[Reader]) Add(reader Reader, inputs []Input, workspace *Workspace) {
	if x.readers == nil {
		x.readers = map[watch]map[Reader]bool{}
		x.watches = map[Reader][]watch{}
	}
	var watches []watch
	add := func(w watch) {
		if x.readers[w] == nil {
			x.readers[w] = map[Reader]bool{}
		}
		if !x.readers[w][reader] {
			x.readers[w][reader] = true
			watches = append(watches, w)
		}
	}
	for _, input := range inputs {
		if !input.Remote.IsLocal() || !workspace.Local.isDirect(input.Path) {
			add(anywhere)
			continue
		}
		add(watch{path: input.Path})
		for _, dir := range ancestors(input.Path) {
			add(watch{path: dir, below: true})
		}
	}
	x.watches[reader] = watches
}

// Remove takes a reader out.
func (x *Index[Reader]) Remove(reader Reader) {
	for _, w := range x.watches[reader] {
		delete(x.readers[w], reader)
		if len(x.readers[w]) == 0 {
			delete(x.readers, w)
		}
	}
	delete(x.watches, reader)
}

// Reached returns the readers whose inputs may give other answers after the changes.
func (x *Index[Reader]) Reached(changes Changes) map[Reader]bool {
	watches := map[watch]bool{anywhere: true}
	for name := range changes {
		watches[watch{path: name}] = true
		watches[watch{path: name, below: true}] = true
		// A folder's listing changes with its entries, and it comes and goes with them.
		for _, dir := range ancestors(name) {
			watches[watch{path: dir}] = true
		}
	}
	reached := map[Reader]bool{}
	for w := range watches {
		for reader := range x.readers[w] {
			reached[reader] = true
		}
	}
	return reached
}

// isDirect reports whether a path is clean, and leads through no link.
func (t *Tree) isDirect(name string) bool {
	found := t.resolve(name)
	return found.links == 0 && found.kind != Outside && !path.IsAbs(name) && path.Clean(name) == name
}
