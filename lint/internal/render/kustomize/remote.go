package kustomize

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// remoteHost matches every start that makes Kustomize clone or download.
var remoteHost = regexp.MustCompile(`(?i)^(?:git::)?((?:ssh|https?|file)://[^/]*/?|[a-z][a-z0-9-]*@[^:/]*[:/]?|github\.com[:/])`)

var gitHost = regexp.MustCompile(`(?i)//([^/]*@)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/`)

func isHTTP(reference string) bool {
	scheme, _, _ := strings.Cut(reference, ":")
	return len(scheme) < len(reference) && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// ParseRemote reads an entry of resources that is not a local path, and returns the path within that Remote.
func ParseRemote(entry string) (remote source.Remote, within string, isRemote bool) {
	if !strings.ContainsAny(entry, ":@") && !strings.HasPrefix(strings.ToLower(entry), "github.com/") {
		return source.Remote{}, "", false
	}
	address, rawQuery, _ := strings.Cut(entry, "?")
	match := remoteHost.FindStringSubmatch(address)
	if match == nil {
		return source.Remote{Kind: source.FileRemote, URL: entry}, source.RemoteFileName, isHTTP(entry)
	}
	host, rest := match[1], address[len(match[0]):]
	query, _ := url.ParseQuery(rawQuery) // Kustomize too ignores what it cannot parse.
	revision := cmp.Or(query.Get("ref"), query.Get("version"))
	repository, within, isMarked := cutRepository(rest)
	isFile := strings.Contains(rest, "/releases/") || strings.Contains(rest, "/raw/") || !gitHost.MatchString(host) ||
		strings.HasSuffix(rest, ".yaml") || strings.HasSuffix(rest, ".yml")
	if isHTTP(entry) && !isMarked && revision == "" && isFile {
		return source.Remote{Kind: source.FileRemote, URL: entry}, source.RemoteFileName, true
	}
	if strings.HasPrefix(strings.ToLower(host), "github.com") {
		host = "https://github.com/"
	}
	return source.Repository(host+repository, revision), path.Clean("./" + within), true
}

// cutRepository parts a repository from the path within it. Without a marker, the repository is two segments long.
func cutRepository(address string) (repository, within string, isMarked bool) {
	if before, after, ok := strings.Cut(address, "_git/"); ok {
		name, within, _ := strings.Cut(after, "/")
		return before + "_git/" + name, within, true
	}
	if repository, within, ok := strings.Cut(address, "//"); ok {
		return repository, within, true
	}
	if repository, within, ok := strings.Cut(address+"/", ".git/"); ok {
		return repository + ".git", within, true
	}
	segments := strings.SplitN(address, "/", 3)
	if len(segments) < 3 {
		return address, "", false
	}
	return segments[0] + "/" + segments[1], segments[2], false
}

// remoteBase is where a remote base is mounted, and the entry in the linted tree that names it.
type remoteBase struct {
	dir   string
	entry output.Place
}

// entryFor returns the entry of the remote base that lies nearest to a file, or nil if the file is in none's tree.
func (b *build) entryFor(name string) *output.Place {
	for dir := path.Dir(name); strings.HasPrefix(dir, mountPrefix); dir = path.Dir(dir) {
		for _, base := range b.remoteBases {
			if source.Holds(dir, base.dir) {
				return &base.entry
			}
		}
	}
	return nil
}

// localize replaces a remote reference by the path of its cached copy. If there is none, it records the gap.
func (k *kustomization) localize(entry string, place output.Place) (string, bool) {
	remote, within, isRemote := ParseRemote(entry)
	if !isRemote {
		return entry, true
	}
	b := k.build
	view, err := b.result.Open(b.Recorder, remote)
	if err != nil {
		b.result.Fail(output.Place{}, output.AskedAt(place, err))
		return "", false
	}
	if remote.Kind == source.FileRemote || view.Is(within, source.File) {
		data, err := view.Read(within)
		if err != nil {
			b.result.Fail(place, fmt.Errorf("%s: %w", remote, err))
			return "", false
		}
		return b.add(k.dir, data, output.Object{Origin: output.Origin{Path: output.LocalPath(view, within), Entry: &place}}), true
	}
	dir := path.Join(b.mount(view), within)
	if place.Path != "" {
		b.remoteBases = append(b.remoteBases, remoteBase{dir, place})
	}
	relative, err := filepath.Rel(k.dir, dir)
	return "./" + filepath.ToSlash(relative), err == nil
}

// resolveFiles handles every other field through which Kustomize would download a file.
//
//nolint:staticcheck // The deprecated fields are in use.
func (k *kustomization) resolveFiles() {
	complete := true
	resolve := func(reference string) string {
		prefix, url := "", reference
		if key, rest, keyed := strings.Cut(reference, "="); keyed && isHTTP(rest) && !isHTTP(key) {
			prefix, url = key+"=", rest
		}
		if !isHTTP(url) {
			return reference
		}
		view, err := k.build.result.Open(k.build.Recorder, source.Remote{Kind: source.FileRemote, URL: url})
		var data []byte
		if err == nil {
			data, err = view.Read(source.RemoteFileName)
		}
		if err != nil {
			k.build.result.Fail(output.Place{}, err)
			complete = false
		}
		return prefix + k.build.add(k.dir, data, output.Object{})
	}
	var references []*string
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} {
		for i := range patches {
			references = append(references, &patches[i].Path)
		}
	}
	for i := range k.Replacements {
		references = append(references, &k.Replacements[i].Path)
	}
	lists := [][]string{k.Crds, k.Configurations}
	for _, generator := range k.generators() {
		lists = append(lists, generator.FileSources, generator.EnvSources)
		references = append(references, &generator.EnvSource)
	}
	for _, list := range lists {
		for i := range list {
			references = append(references, &list[i])
		}
	}
	for _, reference := range references {
		*reference = resolve(*reference)
	}
	for i, patch := range k.PatchesStrategicMerge {
		k.PatchesStrategicMerge[i] = types.PatchStrategicMerge(resolve(string(patch)))
	}
	if schema := k.OpenAPI["path"]; isHTTP(schema) {
		if k.OpenAPI["path"] = resolve(schema); !complete {
			k.OpenAPI = nil
		}
	}
}

func (k *kustomization) generators() []*types.GeneratorArgs {
	var generators []*types.GeneratorArgs
	for i := range k.ConfigMapGenerator {
		generators = append(generators, &k.ConfigMapGenerator[i].GeneratorArgs)
	}
	for i := range k.SecretGenerator {
		generators = append(generators, &k.SecretGenerator[i].GeneratorArgs)
	}
	return generators
}
