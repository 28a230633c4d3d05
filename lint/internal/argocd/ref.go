package argocd

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
)

// RefConflict is a source that needs one repository at two revisions, which Argo CD cannot check out together.
type RefConflict struct {
	// Field points at the targetRevision of the source with the ref.
	Field string
	Cause cause.Cause
	// MayCoincide is set if all is well as long as the two revisions are one commit.
	MayCoincide bool
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// RefConflict finds the first conflict among the refs that one of the Application's sources uses. isDefault says
// whether a revision of a repository is taken to be its HEAD.
func (a Application) RefConflict(s Source, version Version, isDefault func(url, revision string) bool) (RefConflict, bool) {
	first := map[string]Source{}
	for _, ref := range a.refsUsedBy(s, version) {
		repository := normalizeURL(ref.RepoURL())
		conflict := RefConflict{Field: ref.Field + "/targetRevision"}
		if earlier, isSeen := first[repository]; isSeen {
			// Argo CD compares these two as text.
			conflict.Cause = cause.RefsDisagree.Of(earlier.Ref(), earlier.Revision(), ref.Ref(), ref.Revision())
			if revisionsDiffer(earlier, ref) {
				return conflict, true
			}
			continue
		}
		first[repository] = ref
		bothDefault := isDefault(s.RepoURL(), s.Revision()) && isDefault(ref.RepoURL(), ref.Revision())
		if repository == normalizeURL(s.RepoURL()) && revisionsDiffer(s, ref) && !bothDefault {
			conflict.Cause = cause.RefAtOtherRevision.Of(ref.Ref(), ref.Revision(), s.Revision())
			conflict.MayCoincide = !commitID.MatchString(s.Revision()) || !commitID.MatchString(ref.Revision())
			return conflict, !namesOneCommit(s.Revision(), ref.Revision())
		}
	}
	return RefConflict{}, false
}

func revisionsDiffer(a, b Source) bool {
	return a.Revision() != b.Revision() && !placeholder.Has(a.Revision()+" "+b.Revision(), placeholder.InSource)
}

// namesOneCommit reports whether one revision is another with its refs/ prefix, or a commit and its abbreviation.
func namesOneCommit(a, b string) bool {
	short := func(revision string) string {
		return strings.TrimPrefix(strings.TrimPrefix(revision, "refs/heads/"), "refs/tags/")
	}
	abbreviates := func(short, id string) bool {
		return len(short) >= 7 && commitID.MatchString(id) && strings.HasPrefix(id, short)
	}
	return short(a) == short(b) || abbreviates(a, b) || abbreviates(b, a)
}

// refsUsedBy returns the sources from which a source takes files, in the order of its entries.
func (a Application) refsUsedBy(s Source, version Version) []Source {
	if !a.IsMultiSource() {
		return nil
	}
	entries := manifest.Strings(s.Spec, "helm", "valueFiles")
	if version.AtLeast(2, 13) {
		for _, parameter := range manifest.Maps(s.Spec, "helm", "fileParameters") {
			entries = append(entries, manifest.String(parameter, "path"))
		}
	}
	sources := a.Sources()
	var used []Source
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "/")
		i := slices.IndexFunc(sources, func(other Source) bool { return other.Ref() != "" && name == "$"+other.Ref() })
		if i >= 0 {
			used = append(used, sources[i])
		}
	}
	return used
}
