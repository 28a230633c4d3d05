package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// HistoryFile names the file of one product's schemas, without their constraints. It holds, in this order:
//
//	versions 1.0.0 1.1.0 1.2.0           the catalogued releases, oldest first
//	recent 1.1.0                         the oldest release that counts as recent
//	approximate 1.2.0                    a release whose CRDs were taken from near its tag, if any
//	serves group Kind v1 1.0.0 1.1.0 7   from one release to another, the kind's schema is node 7
//	{"type":"string"}                    the nodes, one a line
func HistoryFile(product string) string { return product + ".schemas" }

// ValidationFile names the file of one product's schemas with their constraints, in the same format. It is a history
// of its own because a release that changes only a constraint is a new schema to validation, but not to a diff.
func ValidationFile(product string) string { return product + ".validation" }

// API is one API version of a kind.
type API struct {
	manifest.GroupKind
	Version string
}

// Span is a run of adjacent releases in which an API has one schema. From and To index History.Versions.
type Span struct {
	From, To int
	Root     NodeID
}

// History is a product's file, opened for reading. It is safe for concurrent use.
type History struct {
	// Versions are the catalogued releases, oldest first.
	Versions []*semver.Version
	// Recent indexes the oldest release that counts as recent.
	Recent int
	// Approximate holds the indices of the releases whose CRDs were not taken from their tag.
	Approximate map[int]bool
	// Spans are in order, and leave out the releases that do not serve the API.
	Spans map[API][]Span
	nodes nodeReader
}

// ReadHistory parses a product's file, but for its nodes.
func ReadHistory(text string) (*History, error) {
	h := &History{
		Approximate: map[int]bool{},
		Spans:       map[API][]Span{},
		nodes:       nodeReader{decoded: map[NodeID]*schema.Schema{}},
	}
	indices := map[string]int{}
	for line := range strings.Lines(text) {
		if line[0] == '{' {
			h.nodes.lines = append(h.nodes.lines, line)
		} else if !h.readHeading(strings.Fields(line), indices) {
			return nil, fmt.Errorf("cannot read %q", line)
		}
	}
	if len(h.Versions) == 0 {
		return nil, errors.New("no versions are listed")
	}
	return h, nil
}

func (h *History) readHeading(words []string, indices map[string]int) (ok bool) {
	switch {
	case len(words) > 1 && words[0] == "versions":
		for _, word := range words[1:] {
			version, err := semver.StrictNewVersion(word)
			if err != nil {
				return false
			}
			indices[word] = len(h.Versions)
			h.Versions = append(h.Versions, version)
		}
		return true
	case len(words) == 2 && words[0] == "recent":
		h.Recent, ok = indices[words[1]]
		return ok
	case len(words) == 2 && words[0] == "approximate":
		index, known := indices[words[1]]
		h.Approximate[index] = true
		return known
	case len(words) == 7 && words[0] == "serves":
		api := API{manifest.GroupKind{Group: words[1], Kind: words[2]}, words[3]}
		from, knownFrom := indices[words[4]]
		to, knownTo := indices[words[5]]
		root, err := strconv.Atoi(words[6])
		h.Spans[api] = append(h.Spans[api], Span{from, to, NodeID(root)})
		return knownFrom && knownTo && err == nil && root > 0
	}
	return false
}

// Schema decodes a node and what is below it. A node is always the same pointer.
func (h *History) Schema(id NodeID) (*schema.Schema, error) { return h.nodes.schema(id) }

// Release is all that one version of a product serves.
type Release struct {
	Version     *semver.Version
	Recent      bool
	Approximate bool
	Schemas     map[API]*schema.Schema
}

// Releases decodes the whole file.
func (h *History) Releases() ([]Release, error) {
	releases := make([]Release, len(h.Versions))
	for i, version := range h.Versions {
		releases[i] = Release{version, i >= h.Recent, h.Approximate[i], map[API]*schema.Schema{}}
	}
	for api, spans := range h.Spans {
		for _, span := range spans {
			root, err := h.Schema(span.Root)
			if err != nil {
				return nil, err
			}
			for i := span.From; i <= span.To; i++ {
				releases[i].Schemas[api] = root
			}
		}
	}
	return releases, nil
}

// HistoryText writes a product's file from one or more releases, oldest first. The newest always counts as recent.
// Nodes are numbered in the order of the releases, so that adding a newer one renumbers nothing.
func HistoryText(releases []Release) string {
	nodes := newNodeWriter()
	spans := map[string][]Span{}
	versions := make([]string, len(releases))
	for i, release := range releases {
		versions[i] = release.Version.String()
		roots := map[string]*schema.Schema{}
		for api, root := range release.Schemas {
			roots[api.Group+" "+api.Kind+" "+api.Version] = root
		}
		for _, api := range manifest.SortedKeys(roots) {
			spans[api] = extend(spans[api], i, nodes.add(roots[api]))
		}
	}
	recent := slices.IndexFunc(releases, func(r Release) bool { return r.Recent })
	if recent < 0 {
		recent = len(releases) - 1
	}
	var text strings.Builder
	fmt.Fprintln(&text, "versions", strings.Join(versions, " "))
	fmt.Fprintln(&text, "recent", versions[recent])
	for _, release := range releases {
		if release.Approximate {
			fmt.Fprintln(&text, "approximate", release.Version)
		}
	}
	for _, api := range manifest.SortedKeys(spans) {
		for _, span := range spans[api] {
			fmt.Fprintln(&text, "serves", api, versions[span.From], versions[span.To], span.Root)
		}
	}
	for _, line := range nodes.lines {
		fmt.Fprintln(&text, line)
	}
	return text.String()
}

func extend(spans []Span, release int, root NodeID) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].Root == root && spans[last].To == release-1 {
		spans[last].To = release
		return spans
	}
	return append(spans, Span{release, release, root})
}
