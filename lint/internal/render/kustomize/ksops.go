package kustomize

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/render/sops"
	"github.com/synclint/synclint/lint/internal/source"
)

// The annotations with which a generator plugin tells Kustomize how to treat what it makes.
const (
	needsHashAnnotation = "kustomize.config.k8s.io/needs-hash"
	behaviorAnnotation  = "kustomize.config.k8s.io/behavior"
	// hashSuffixAnnotation is Kustomize's own note of the first, which it also obeys on a plain resource.
	hashSuffixAnnotation = "internal.config.kubernetes.io/needsHashSuffix"
)

func isKSOPS(plugin manifest.Map) bool {
	return manifest.Object(plugin).GroupKind().Group == "viaduct.ai" && strings.HasPrefix(manifest.String(plugin, "kind"), "ksops")
}

// ksops is one configuration of the KSOPS generator, which is read here in place of being run.
type ksops struct {
	*kustomization
	// file holds the configuration.
	file string
}

// generate adds to the kustomization what the configuration would give it.
func (g ksops) generate(config manifest.Map) error {
	if config["files"] == nil && config["secretFrom"] == nil {
		return output.NewProblem(g.placeOf("ksops"), cause.KSOPSEmpty.Of(g.build.describe(g.file)))
	}
	var failures []error
	for _, entry := range manifest.Strings(config, "files") {
		failures = append(failures, g.addManifests(entry))
	}
	for _, spec := range manifest.Maps(config, "secretFrom") {
		failures = append(failures, g.addSecret(spec))
	}
	for _, err := range failures {
		if gap, ok := errors.AsType[*output.Gap](err); ok {
			g.build.result.AddGap(*gap)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// placeOf returns the first line of the configuration's file that holds text.
func (g ksops) placeOf(text string) output.Place {
	data, _ := g.build.content(g.file) // It has been read.
	return output.Place{Path: g.build.local(g.file), Line: lineWith(data, text)}
}

// read returns a file that the configuration lists. KSOPS runs in the kustomization's directory, and has no load
// restriction.
func (g ksops) read(entry string) (name string, text []byte, err error) {
	b := g.build
	name = path.Join(g.dir, entry)
	data, err := b.content(name)
	switch {
	case path.IsAbs(entry) || errors.Is(err, source.ErrOutside):
		reason := b.describe(g.file) + " has KSOPS read " + entry + ", which is outside the repository"
		return "", nil, new(output.NewGap(output.PluginGap, reason, output.Advice{Action: output.CommitDownload}))
	case errors.Is(err, fs.ErrNotExist):
		problem := output.NewProblem(g.placeOf(entry), cause.EntryMissing.Of(b.describe(g.file), entry))
		return "", nil, b.lacking(problem, name)
	case errors.Is(err, source.ErrTooLarge):
		return "", nil, new(output.Limit(err.Error()))
	case err != nil:
		return "", nil, output.NewProblem(g.placeOf(entry), cause.Unexplained.Of(err.Error()))
	}
	b.read = append(b.read, name)
	text, _ = manifest.DecodeText(data)
	return name, text, nil
}

func (g ksops) addManifests(entry string) error {
	b := g.build
	name, text, err := g.read(entry)
	if err != nil {
		return err
	}
	files, _, within, _ := b.split(name) // It has been read.
	var isEncrypted bool
	var objects []output.Object
	for _, document := range manifest.Split(text) {
		value, syntax := document.Parse()
		if syntax != nil {
			return output.InFile(files, within, syntax)
		}
		body, _ := value.(manifest.Map)
		isEncrypted = isEncrypted || sops.IsEncrypted(body)
		if body = sops.Strip(body); len(body) > 0 {
			objects = append(objects, output.Flatten(body, b.origin(name).Origin)...)
		}
	}
	if !isEncrypted {
		problem := output.NewProblem(g.placeOf(entry), cause.KSOPSPlainFile.Of(b.describe(name)))
		problem.Doubt = doubt.EncryptedByFilter.Doubt()
		b.result.Problems = append(b.result.Problems, *problem)
	}
	for _, object := range objects {
		// A file that is encrypted as a whole is one value, and has no kind.
		if sops.HidesIdentity(object.Body) || isEncrypted && object.Body.Kind() == "" {
			b.result.AddGap(sops.HiddenGap(b.describe(name)))
			continue
		}
		g.addObject(object)
	}
	return nil
}

// addSecret adds the Secret of one entry of secretFrom.
func (g ksops) addSecret(spec manifest.Map) error {
	secret := manifest.Map{"apiVersion": "v1", "kind": "Secret", "metadata": spec["metadata"]}
	if kind := manifest.String(spec, "type"); kind != "" {
		secret["type"] = kind
	}
	for _, list := range []struct{ key, into string }{{"files", "stringData"}, {"binaryFiles", "data"}} {
		for _, entry := range manifest.Strings(spec, list.key) {
			key, file, isKeyed := strings.Cut(entry, "=")
			if !isKeyed {
				key, file = path.Base(entry), entry
			}
			if _, _, err := g.read(file); err != nil {
				return err
			}
			secret = manifest.Set(secret, manifest.Pointer(list.into, key), sops.Unknown)
		}
	}
	for _, entry := range manifest.Strings(spec, "envs") {
		_, text, err := g.read(entry)
		if err != nil {
			return err
		}
		for _, key := range sops.EnvKeys(string(text)) {
			secret = manifest.Set(secret, manifest.Pointer("stringData", key), sops.Unknown)
		}
	}
	g.addObject(output.Object{Body: secret, Origin: g.build.origin(g.file).Origin})
	return nil
}

// addObject obeys an object's generator annotations, and removes them.
func (g ksops) addObject(object output.Object) {
	annotations := maps.Clone(manifest.MapAt(object.Body, "metadata", "annotations"))
	behavior := manifest.String(annotations, behaviorAnnotation)
	needsHash, _ := strconv.ParseBool(manifest.Text(annotations[needsHashAnnotation])) // Without it there is no hash.
	delete(annotations, behaviorAnnotation)
	delete(annotations, needsHashAnnotation)
	object.Body = manifest.Remove(object.Body, "/metadata/annotations")
	if len(annotations) > 0 {
		object.Body = manifest.Set(object.Body, "/metadata/annotations", annotations)
	}
	kind := object.Body.GroupKind()
	if needsBase(behavior) && (kind == manifest.Secret || kind == manifest.ConfigMap) {
		g.addOverride(object.Body, behavior, needsHash)
		return
	}
	if needsBase(behavior) {
		g.addReplacement(object.Body)
		return
	}
	body := manifest.Map(object.Body)
	if needsHash {
		body = manifest.Set(body, manifest.Pointer("metadata", "annotations", hashSuffixAnnotation), "enabled")
	}
	g.Resources = append(g.Resources, g.build.add(g.dir, manifest.JSON(body), object))
	g.build.resources[g.dir] = append(g.build.resources[g.dir], object.Origin.Path)
}

// addOverride adds a built-in generator, since only a generator can merge into a base's object or replace it.
func (g ksops) addOverride(object manifest.Object, behavior string, needsHash bool) {
	generator := types.GeneratorArgs{
		Name: object.Name(), Namespace: object.Namespace(), Behavior: behavior,
		Options: &types.GeneratorOptions{
			Labels:                manifest.StringMap(object, "metadata", "labels"),
			Annotations:           manifest.StringMap(object, "metadata", "annotations"),
			DisableNameSuffixHash: !needsHash,
			Immutable:             object["immutable"] == true,
		},
	}
	entries := manifest.Merge(manifest.MapAt(object, "data"), manifest.MapAt(object, "stringData"))
	for _, key := range manifest.SortedKeys(entries) {
		value := manifest.Text(entries[key])
		if object.GroupKind() == manifest.Secret && !placeholder.Has(value, placeholder.Encrypted) {
			value = sops.Unknown // The generator would encode it a second time.
		}
		generator.LiteralSources = append(generator.LiteralSources, key+"="+value)
	}
	if object.GroupKind() == manifest.ConfigMap {
		g.ConfigMapGenerator = append(g.ConfigMapGenerator, types.ConfigMapArgs{GeneratorArgs: generator})
		return
	}
	secret := types.SecretArgs{GeneratorArgs: generator, Type: manifest.String(object, "type")}
	g.SecretGenerator = append(g.SecretGenerator, secret)
}

// addReplacement stands in for either behavior on a kind that no built-in generator makes. Both keep the metadata of the
// base's object, and replace the rest.
func (g ksops) addReplacement(object manifest.Object) {
	patch := manifest.Map(object)
	for key, value := range object {
		if _, isMap := value.(manifest.Map); isMap && key != "metadata" {
			patch = manifest.Set(patch, manifest.Pointer(key, "$patch"), "replace")
		}
	}
	g.Patches = slices.Insert(g.Patches, 0, types.Patch{Patch: string(manifest.JSON(patch))})
}

// showEncrypted undoes the encoding that a secretGenerator gives to an encrypted value, so that it is known for one.
func showEncrypted(object manifest.Object) {
	if object.GroupKind() != manifest.Secret {
		return
	}
	data := manifest.MapAt(object, "data")
	for key, value := range data {
		decoded, _ := base64.StdEncoding.DecodeString(manifest.Text(value)) // What is not base64 stays.
		if found, _ := placeholder.Find(string(decoded), placeholder.Encrypted); found.Text != "" && found.Text == string(decoded) {
			data[key] = found.Text
		}
	}
}
