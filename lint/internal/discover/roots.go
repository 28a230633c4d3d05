package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
)

// growRoots grows the seeds that no other tree renders.
func (d *discovery) growRoots() []*tree {
	var grown, roots []*tree
	opened := map[*seed][]*tree{}
	pending := slices.Clone(d.seeds)
	for {
		waiting := nextSeeds(pending, roots, grown)
		if len(waiting) == 0 {
			d.noteFed(grown, roots)
			return roots
		}
		batch := likelyRoots(d.openFromTheTop(waiting, opened))
		d.grow(batch)
		started := map[*seed]bool{}
		for _, t := range batch {
			started[t.seed] = true
		}
		pending = slices.DeleteFunc(pending, func(s *seed) bool { return started[s] })
		grown = append(grown, batch...)
		roots = outermost(grown)
	}
}

// nextSeeds returns those of the first tier that no root renders.
func nextSeeds(pending []*seed, roots, grown []*tree) []*seed {
	used := map[string]bool{}
	for _, t := range roots {
		maps.Copy(used, t.used)
	}
	isRendered := func(s *seed) bool {
		// A kustomization that proved to be no root, as its output is committed, still speaks for the files that it lists.
		isBuilt := s.tier == leftOver && slices.ContainsFunc(grown, func(t *tree) bool { return t.used[s.claim] && len(t.tops) > 0 })
		return s.tier != configured && used[s.claim] || isBuilt
	}
	waiting := slices.DeleteFunc(slices.Clone(pending), isRendered)
	if len(waiting) == 0 {
		return nil
	}
	first := slices.MinFunc(waiting, func(a, b *seed) int { return cmp.Compare(a.tier, b.tier) }).tier
	return slices.DeleteFunc(waiting, func(s *seed) bool { return s.tier != first })
}

// openFromTheTop opens seeds level by level, but not the files in a folder that those above will probably render.
// It only saves work, as likelyRoots does.
func (d *discovery) openFromTheTop(seeds []*seed, opened map[*seed][]*tree) []*tree {
	levels := gather.By(seeds, (*seed).depth)
	slices.SortFunc(levels, func(a, b []*seed) int { return a[0].depth() - b[0].depth() })
	rendered := sourceFolders{}
	isWanted := map[*seed]bool{}
	for _, level := range levels {
		level = slices.DeleteFunc(level, func(s *seed) bool { return rendered.nearest(s) != nil })
		rendered.add(d.openAll(level, opened))
		for _, s := range level {
			isWanted[s] = true
		}
	}
	return d.openAll(slices.DeleteFunc(slices.Clone(seeds), func(s *seed) bool { return !isWanted[s] }), opened)
}

// depth is how many folders lie above a plain file. Other seeds are all on one level.
func (s *seed) depth() int {
	if s.tier != plainFile {
		return 0
	}
	return strings.Count(s.claim, "/")
}

// sourceFolders holds the folders that Applications in plain files name as their source, each with such a tree.
type sourceFolders map[string]*tree

func (f sourceFolders) add(trees []*tree) {
	for _, t := range trees {
		for _, document := range t.documents {
			if dir := manifest.String(document.Body, "spec", "source", "path"); dir != "" && t.tier == plainFile {
				f[path.Clean(dir)] = t
			}
		}
	}
}

// nearest returns the tree whose source folder most closely holds a plain file, or nil.
func (f sourceFolders) nearest(s *seed) *tree {
	if s.tier != plainFile {
		return nil
	}
	dir := path.Dir(s.claim)
	for f[dir] == nil && dir != "." {
		dir = path.Dir(dir)
	}
	return f[dir]
}

// openAll returns the trees of some seeds. opened holds those from before, and gains the rest.
func (d *discovery) openAll(seeds []*seed, opened map[*seed][]*tree) []*tree {
	trees := make([][]*tree, len(seeds))
	parallel.Indexed(len(seeds), func(i int) {
		trees[i] = opened[seeds[i]]
		if trees[i] == nil {
			trees[i] = d.open(seeds[i])
		}
	})
	for i, s := range seeds {
		opened[s] = trees[i]
	}
	return slices.Concat(trees...)
}

// likelyRoots puts off the files that lie in another candidate's source folder, as that will probably render them.
// It only saves work: whatever turns out not to be rendered is grown later.
func likelyRoots(trees []*tree) []*tree {
	rendered := sourceFolders{}
	rendered.add(trees)
	likely := slices.DeleteFunc(slices.Clone(trees), func(t *tree) bool {
		above := rendered.nearest(t.seed)
		return above != nil && above != t
	})
	if len(likely) == 0 {
		return trees
	}
	return likely
}

// outermost returns the trees that no returned tree renders. Of trees that render each other it keeps the largest.
func outermost(trees []*tree) []*tree {
	if len(trees) == 1 {
		return slices.Clone(trees)
	}
	accepted := map[*tree]bool{}
	for remaining := slices.Clone(trees); len(remaining) > 0; {
		free := slices.DeleteFunc(slices.Clone(remaining), usersOf(remaining, remaining).render)
		if len(free) == 0 {
			free = []*tree{slices.MaxFunc(remaining, func(a, b *tree) int { return len(a.used) - len(b.used) })}
		}
		for _, t := range free {
			accepted[t] = true
		}
		users := usersOf(free, remaining)
		remaining = slices.DeleteFunc(remaining, func(t *tree) bool { return accepted[t] || users.render(t) })
	}
	return slices.DeleteFunc(slices.Clone(trees), func(t *tree) bool { return !accepted[t] })
}

// users says which trees use a file, and which render an Application.
type users struct {
	ofFile map[string][]*tree
	ofApp  map[signature][]*tree
	feeds  []feed
}

// usersOf indexes trees for the questions of askers.
func usersOf(trees, askers []*tree) users {
	u := users{ofFile: map[string][]*tree{}, ofApp: map[signature][]*tree{}}
	// Only a tree's claim and its tops are ever asked about.
	isClaim, isTop := map[string]bool{}, map[string]bool{}
	for _, t := range askers {
		isClaim[t.claim] = true
		for _, top := range t.tops {
			isTop[top.Manifest.Name()] = true
		}
	}
	for _, t := range trees {
		u.feeds = append(u.feeds, t.feeds...)
		for file := range t.used {
			if isClaim[file] {
				u.ofFile[file] = append(u.ofFile[file], t)
			}
		}
		for _, app := range t.apps {
			if len(trees) > 1 && app.Manifest.Owner != nil && isTop[app.Manifest.Name()] {
				key := signatureOf(app)
				u.ofApp[key] = append(u.ofApp[key], t)
			}
		}
	}
	return u
}

// render reports whether another tree renders t's file or feeds its chart, or a copy of every Application in it.
func (u users) render(t *tree) bool {
	isOther := func(user *tree) bool { return user.seed != t.seed }
	isOnlyHere := func(app *fleet.App) bool { return !slices.ContainsFunc(u.ofApp[signatureOf(app)], isOther) }
	switch {
	case t.tier == configured:
		return false
	case slices.ContainsFunc(u.ofFile[t.claim], isOther), feederOf(t, u.feeds) != nil:
		return true
	}
	return len(t.tops) > 0 && !slices.ContainsFunc(t.tops, isOnlyHere)
}

// signature is equal for two copies of one Application.
type signature struct {
	fleet.Identity
	cluster, sources string
}

func signatureOf(app *fleet.App) signature {
	var sources strings.Builder
	for _, s := range app.Sources() {
		sources.WriteString("\x00" + s.Path() + "\x00" + s.Chart() + manifest.Text(manifest.Get(s.Spec, "helm", "valueFiles")))
	}
	if app.IsSet {
		sources.WriteString(manifest.Text(app.Object["spec"]))
	}
	return signature{app.Identity(), app.Cluster.Key, sources.String()}
}
