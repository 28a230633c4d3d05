package kyverno

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// containerImage is an image of the request's pod.
type containerImage struct {
	// list is "containers" or one of its kin, and field points at the image.
	list, container, field string
	jmes.Image
	// unknown is not nil if the image is not known.
	unknown *value.Unknown
}

func (t *trial) images() ([]containerImage, error) {
	if manifest.Get(t.body, "imageExtractors", t.request.Body.Kind()) != nil {
		return nil, value.Unsupported("imageExtractors")
	}
	kind := t.request.Body.GroupKind()
	known, isController := controllers[kind]
	if kind != policy.Pod && !isController {
		return nil, nil
	}
	var images []containerImage
	for _, list := range []string{"initContainers", "containers", "ephemeralContainers"} {
		at := known.template.pointer() + "/spec/" + list
		containers, _ := manifest.Lookup(t.masked(), at)
		if unknown, isUnknown := containers.(value.Unknown); isUnknown {
			return nil, unknown
		}
		items, _ := containers.([]any)
		for i, container := range items {
			name, _ := manifest.Child(container, "name")
			written, _ := manifest.Child(container, "image")
			if err := t.budget.Known(name); err != nil {
				return nil, err
			}
			image := containerImage{list: list, container: manifest.Text(name), field: manifest.Index(at, i) + "/image"}
			switch written := written.(type) {
			case value.Unknown:
				image.unknown = &written
			case string:
				var err error
				if image.Image, err = t.searcher.Registry.Parse(written); err != nil {
					return nil, err
				}
			default:
				continue
			}
			images = append(images, image)
		}
	}
	return images, nil
}

func (t *trial) imagesVariable() (any, error) {
	images, err := t.images()
	if err == nil && len(images) == 0 {
		err = jmes.NotFoundError{Key: "images"}
	}
	variable := manifest.Map{}
	for _, image := range images {
		entry := image.Variable(image.field)
		if image.unknown != nil {
			for _, part := range []string{"registry", "path", "name", "tag", "digest", "reference", "referenceWithTag"} {
				entry[part] = value.Unknown{Missing: image.unknown.Missing, Opaque: true}
			}
		}
		variable = manifest.Set(variable, manifest.Pointer(image.list, image.container), entry)
	}
	return variable, err
}

// standInDigest takes the place of the digest that the registry would give.
const standInDigest = "@sha256:…"

var missingRegistry = policy.Missing{Kind: policy.MissingRegistry}

// tryImages runs an entry of verifyImages. It returns the images without a digest that the entry certainly covers.
func (e *evaluation) tryImages(r *rule, entry manifest.Map) (*trial, []containerImage, outcome) {
	var picked []containerImage
	t, result := e.try(r, func(_ *trial, s *scope) (result outcome) {
		picked, result = s.pickImages(entry)
		return result
	})
	// It is certain if only the verification itself is unknown.
	if !slices.Equal(result.missing, []policy.Missing{missingRegistry}) || !r.admits() {
		return t, nil, result
	}
	return t, slices.DeleteFunc(picked, func(image containerImage) bool { return image.Digest != "" }), result
}

// addDigests does what mutateDigest does. The images that it changes are unknown from then on.
func (e *evaluation) addDigests(r *rule, m *Mutation) *evaluation {
	for i, entry := range manifest.Maps(r.body, "verifyImages") {
		if entry["mutateDigest"] == false {
			continue
		}
		t, tagged, result := e.tryImages(r, entry)
		if len(tagged) > 0 {
			e, result = e.accept(r.definition, withDigests(e.request.Object, tagged), t.sources(manifest.Index("/verifyImages", i)), m)
		}
		if result.status == undecided && !slices.Equal(result.missing, []policy.Missing{missingRegistry}) {
			e.record(&m.Verdict, r.definition, result, policy.Denial{})
		}
	}
	return e
}

// verifyImages cannot check a signature. It does find an image that lacks a digest which is asked for.
func (e *evaluation) verifyImages(r *rule, verdict *policy.Verdict) {
	for i, entry := range manifest.Maps(r.body, "verifyImages") {
		t, tagged, result := e.tryImages(r, entry)
		if len(tagged) > 0 && entry["mutateDigest"] == false && entry["verifyDigest"] != false {
			result = outcome{status: failed, field: tagged[0].field, message: "missing digest for " + tagged[0].String()}
		}
		mode, _ := t.mode(entry)
		e.record(verdict, r.definition, result, policy.Denial{Rule: r.name, Mode: mode, Sources: t.sources(manifest.Index("/verifyImages", i))})
	}
}

// pickImages returns the known images that an entry of verifyImages covers. The outcome is undecided if there may be any.
func (s *scope) pickImages(entry manifest.Map) ([]containerImage, outcome) {
	images, imagesErr := s.images()
	replaced, replaceErr := s.substitute(manifest.Map{
		"taken": append(slices.Clone(manifest.List(entry, "imageReferences")), entry["image"]),
		"left":  entry["skipImageReferences"],
	})
	if err := cmp.Or(imagesErr, replaceErr, s.budget.Known(replaced)); err != nil {
		return nil, outcomeOf(err)
	}
	patterns, _ := replaced.(manifest.Map)
	var picked []containerImage
	var result outcome
	for _, image := range images {
		fits := func(key string) bool { return s.budget.MatchesAny(manifest.Strings(patterns, key), image.String()) }
		if image.unknown == nil && (!fits("taken") || fits("left")) {
			continue
		}
		result = unsure(missingRegistry)
		if image.unknown == nil {
			picked = append(picked, image)
		}
	}
	return picked, result
}

func withDigests(object policy.Object, images []containerImage) policy.Object {
	for _, image := range images {
		object.Body = manifest.Set(object.Body, image.field, image.WithTag()+standInDigest)
		object = object.WithUnknown(image.field, missingRegistry)
	}
	return object
}
