package fetch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
)

// gitTarget is what a revision comes to, given a server's refs.
type gitTarget struct {
	// commit is the commit's name, or the start of it.
	commit string
	// want is the object to ask for: the commit or its tag. It is zero if only a search of the history can find it.
	want plumbing.Hash
	// advertised is set if a ref names want, so that the server is bound to send it.
	advertised bool
}

// resolveRevision tries what Argo CD does, in its order: a whole commit name, a range over the tags, a ref, and the
// start of a commit name. The range is over the tags that start with tagPrefix, and applies to the rest of their names.
func resolveRevision(refs *packp.AdvRefs, revision, tagPrefix string) (gitTarget, error) {
	names := slices.Sorted(maps.Keys(refs.References))
	if len(revision) == fullHashLength && isHash(revision) {
		return commitTarget(refs, names, strings.ToLower(revision)), nil
	}
	if revision == "HEAD" && refs.Head != nil {
		return gitTarget{refs.Head.String(), *refs.Head, true}, nil
	}
	var rangeErr error
	if isRange(revision) {
		var tags []string
		for _, name := range names {
			if tag, ok := strings.CutPrefix(name, "refs/tags/"+tagPrefix); ok {
				tags = append(tags, tag)
			}
		}
		var tag string
		if tag, rangeErr = highest(tags, revision); rangeErr == nil {
			return refTarget(refs, "refs/tags/"+tagPrefix+tag), nil
		}
	}
	for _, prefix := range []string{"", "refs/heads/", "refs/tags/", "refs/"} {
		if _, ok := refs.References[prefix+revision]; ok {
			return refTarget(refs, prefix+revision), nil
		}
	}
	switch {
	case isHash(revision):
		return commitTarget(refs, names, strings.ToLower(revision)), nil
	case rangeErr != nil && tagPrefix != "":
		return gitTarget{}, fmt.Errorf("among the repository's tags that start with %q, %w", tagPrefix, rangeErr)
	case rangeErr != nil:
		return gitTarget{}, fmt.Errorf("among the repository's tags, %w", rangeErr)
	case revision == "HEAD":
		return gitTarget{}, absent("the repository has no default branch for %s; name a branch or tag", revision)
	}
	return gitTarget{}, absent("the repository has no branch or tag named %q; check that it has been pushed", revision)
}

func refTarget(refs *packp.AdvRefs, name string) gitTarget {
	commit, annotated := refs.Peeled[name]
	if !annotated {
		commit = refs.References[name]
	}
	return gitTarget{commit.String(), refs.References[name], true}
}

func commitTarget(refs *packp.AdvRefs, names []string, prefix string) gitTarget {
	matches := map[string]gitTarget{}
	for _, name := range names {
		if target := refTarget(refs, name); strings.HasPrefix(target.commit, prefix) || target.want.String() == prefix {
			matches[target.commit] = target
		}
	}
	if len(matches) == 1 {
		return slices.Collect(maps.Values(matches))[0]
	}
	target := gitTarget{commit: prefix}
	if len(prefix) == fullHashLength && refs.Capabilities.Supports(capability.AllowReachableSHA1InWant) {
		target.want = plumbing.NewHash(prefix)
	}
	return target
}
