package gitdir

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// ErrUnknownRevision is the error for a revision that names no commit of the clone.
var ErrUnknownRevision = errors.New("there is no such revision")

var (
	hexadecimal = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)
	// step matches the first of the suffixes ~N, ^N, ^{commit} and ^{/PATTERN}.
	step = regexp.MustCompile(`^(?:\^\{(?:commit|/([^}]+))?\}|([~^])(\d{0,9}))`)
)

// Resolve returns the commit that a revision names: a ref or an object's name, and any steps back from it.
func (r *Repository) Resolve(revision string) (Commit, error) {
	end := strings.IndexAny(revision+"~", "~^")
	commit, err := r.commitNamed(revision[:end])
	for rest := revision[end:]; rest != "" && err == nil; {
		match := step.FindStringSubmatch(rest)
		if match == nil {
			return Commit{}, ErrUnknownRevision
		}
		rest = rest[len(match[0]):]
		pattern, operator := match[1], match[2]
		number, _ := strconv.Atoi(cmp.Or(match[3], "1")) // It is at most nine digits.
		switch {
		case pattern != "":
			commit, err = r.searchMessages(commit, pattern)
		case operator == "^" && number > 0:
			commit, err = r.parent(commit, number)
		case operator == "~":
			for ; number > 0 && err == nil; number-- {
				commit, err = r.parent(commit, 1)
			}
		}
	}
	if errors.Is(err, ErrMissing) {
		return Commit{}, ErrUnknownRevision
	}
	return commit, err
}

// FullName returns the ref that a short name stands for, in git's order of preference, or "".
func (r *Repository) FullName(name string) (string, error) {
	for _, form := range []string{"%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD"} {
		full := fmt.Sprintf(form, name)
		if ref, err := r.Ref(full); ref != (Ref{}) || err != nil {
			return full, err
		}
	}
	return "", nil
}

func (r *Repository) commitNamed(name string) (Commit, error) {
	if id, isWhole := r.ParseID(name); isWhole {
		return r.Commit(id)
	}
	if name == "@" {
		name = "HEAD"
	}
	full, err := r.FullName(name)
	if err != nil {
		return Commit{}, err
	}
	if full == "" {
		return r.abbreviated(name)
	}
	id, err := r.resolveRef(full)
	if id == "" {
		return Commit{}, cmp.Or(err, ErrUnknownRevision)
	}
	commit, err := r.Commit(id)
	if err != nil {
		// The ref is there, so this is no unknown revision: the error must not wrap ErrMissing.
		return Commit{}, fmt.Errorf("the commit of %s cannot be read: %s", full, err.Error())
	}
	return commit, nil
}

func (r *Repository) abbreviated(prefix string) (Commit, error) {
	if !hexadecimal.MatchString(prefix) {
		return Commit{}, ErrUnknownRevision
	}
	var found Commit
	for _, name := range r.objects.withPrefix(strings.ToLower(prefix)) {
		id, _ := r.ParseID(name) // A stray file's name gives an ID that is not found.
		commit, err := r.Commit(id)
		if err != nil {
			continue
		}
		if found.ID != "" && found.ID != commit.ID {
			return Commit{}, fmt.Errorf("several commits start with %s", prefix)
		}
		found = commit
	}
	if found.ID == "" {
		return Commit{}, ErrUnknownRevision
	}
	return found, nil
}

func (r *Repository) parent(commit Commit, number int) (Commit, error) {
	if number > len(commit.Parents) {
		return Commit{}, ErrUnknownRevision
	}
	return r.Commit(commit.Parents[number-1])
}

// searchMessages returns the nearest commit whose message matches.
func (r *Repository) searchMessages(from Commit, pattern string) (Commit, error) {
	pattern, isNegated := strings.CutPrefix(pattern, "!-")
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return Commit{}, ErrUnknownRevision
	}
	var found Commit
	_, err = r.walk([]ID{from.ID}, func(commit Commit) bool {
		if found.ID == "" && expression.MatchString(commit.Message) != isNegated {
			found = commit
		}
		return found.ID == ""
	})
	if found.ID == "" {
		return Commit{}, cmp.Or(err, ErrUnknownRevision)
	}
	return found, nil
}
