package fleet

import (
	"path"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
)

// growRoots grows the seeds that no other tree renders.
func (d *discovery) growRoots() []*tree {
	var grown, roots []*tree
	opened := map[*seed][]*tree{}
	pending := slices.Clone(d.seeds)
	for {
		used := map[string]bool{}
		for _, t := range roots {
			for file := range t.used {
				used[file] = true
			}
		}
		waiting := slices.DeleteFunc(slices.Clone(pending), func(s *seed) bool { return s.tier != configured && used[s.claim] })
		if len(waiting) == 0 {
			return roots
		}
		first := slices.MinFunc(waiting, func(a, b *seed) int { return int(a.tier - b.tier) }).tier
		waiting = slices.DeleteFunc(waiting, func(s *seed) bool { return s.tier != first })
		trees := make([][]*tree, len(waiting))
		parallel.Indexed(len(waiting), func(i int) {
			if trees[i] = opened[waiting[i]]; trees[i] == nil {
				trees[i] = d.open(waiting[i])
			}
		})
		for i, s := range waiting {
			opened[s] = trees[i]
		}
		batch := likelyRoots(slices.Concat(trees...))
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

// likelyRoots puts off the files that lie in another candidate's source folder, as that will probably render them.
// It only saves work: whatever turns out not to be rendered is grown later.
func likelyRoots(trees []*tree) []*tree {
	rendersDir := map[string]*tree{}
	for _, t := range trees {
		for _, document := range t.documents {
			if dir := manifest.String(document.Body, "spec", "source", "path"); dir != "" && t.tier == plainFile {
				rendersDir[path.Clean(dir)] = t
			}
		}
	}
	likely := slices.DeleteFunc(slices.Clone(trees), func(t *tree) bool {
		for dir := path.Dir(t.claim); t.tier == plainFile; dir = path.Dir(dir) {
			if other := rendersDir[dir]; other != nil {
				return other != t
			} else if dir == "." {
				break
			}
		}
		return false
	})
	if len(likely) == 0 {
		return trees
	}
	return likely
}

// outermost returns the trees that no returned tree renders. Of trees that render each other it keeps the largest.
func outermost(trees []*tree) []*tree {
	accepted := map[*tree]bool{}
	for remaining := slices.Clone(trees); len(remaining) > 0; {
		users := usersOf(remaining)
		free := slices.DeleteFunc(slices.Clone(remaining), func(t *tree) bool { return users.render(t) })
		if len(free) == 0 {
			free = []*tree{slices.MaxFunc(remaining, func(a, b *tree) int { return len(a.used) - len(b.used) })}
		}
		for _, t := range free {
			accepted[t] = true
		}
		users = usersOf(free)
		remaining = slices.DeleteFunc(remaining, func(t *tree) bool { return accepted[t] || users.render(t) })
	}
	return slices.DeleteFunc(slices.Clone(trees), func(t *tree) bool { return !accepted[t] })
}

// users says which trees use a file, or render an Application of a given name, source and destination.
type users map[string][]*tree

func usersOf(trees []*tree) users {
	found := users{}
	for _, t := range trees {
		for file := range t.used {
			found[file] = append(found[file], t)
		}
		for _, app := range t.apps {
			if len(trees) > 1 && app.Manifest.Owner != nil {
				found[app.signature()] = append(found[app.signature()], t)
			}
		}
	}
	return found
}

// render reports whether another tree renders t's file, or a copy of every Application in it.
func (u users) render(t *tree) bool {
	byOther := func(key string) bool {
		return slices.ContainsFunc(u[key], func(user *tree) bool { return user.seed != t.seed })
	}
	hasOwn := func(app *App) bool { return !byOther(app.signature()) }
	return t.tier != configured && (byOther(t.claim) || len(t.tops) > 0 && !slices.ContainsFunc(t.tops, hasOwn))
}

// signature is equal for two copies of one Application.
func (a *App) signature() string {
	signature := a.identity() + a.Cluster.Key
	for _, source := range a.Sources() {
		signature += "\x00" + source.Path() + "\x00" + source.Chart() + manifest.Text(manifest.Get(source.Spec, "helm", "valueFiles"))
	}
	if a.IsSet {
		signature += manifest.Text(a.Object["spec"])
	}
	return signature
}
