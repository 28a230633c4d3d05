package gitdir

import "slices"

// walk returns the commits that are reached from start, going past those for which follow is nil or true. It ends where
// a shallow clone does; any other commit that cannot be read is an error.
func (r *Repository) walk(start []ID, follow func(Commit) bool) (map[ID]bool, error) {
	ends := r.Shallow()
	seen := map[ID]bool{}
	for pending := slices.Clone(start); len(pending) > 0; pending = pending[1:] {
		id := pending[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		commit, err := r.Commit(id)
		if err != nil {
			return nil, err
		}
		if ends[id] {
			commit.Parents = slices.DeleteFunc(commit.Parents, func(parent ID) bool { return !r.Has(parent) })
			// What lies beyond a cut may be left over from an earlier fetch, and cut anywhere.
			for _, parent := range commit.Parents {
				ends[parent] = true
			}
		}
		if follow == nil || follow(commit) {
			pending = append(pending, commit.Parents...)
		}
	}
	return seen, nil
}

// MergeBase returns the commit at which two histories parted, or "" if the clone has none that they share.
func (r *Repository) MergeBase(head, other ID) (ID, error) {
	if head == other {
		return head, nil
	}
	shared, err := r.walk([]ID{other}, nil)
	if err != nil {
		return "", err
	}
	var nearest, parents []ID
	_, err = r.walk([]ID{head}, func(commit Commit) bool {
		if shared[commit.ID] {
			nearest = append(nearest, commit.ID)
			parents = append(parents, commit.Parents...)
		}
		return !shared[commit.ID]
	})
	var older map[ID]bool
	if err == nil && len(nearest) > 1 {
		older, err = r.walk(parents, nil)
	}
	if err != nil {
		return "", err
	}
	for _, id := range nearest {
		if !older[id] {
			return id, nil
		}
	}
	return "", nil
}

// Since returns the commits that head has and base lacks, up to the first that cannot be read.
func (r *Repository) Since(base, head ID) (commits []Commit) {
	merged, err := r.walk([]ID{base}, nil)
	if err != nil {
		return nil
	}
	_, _ = r.walk([]ID{head}, func(commit Commit) bool {
		if !merged[commit.ID] {
			commits = append(commits, commit)
		}
		return !merged[commit.ID]
	})
	return commits
}
