package jmes

import (
	"fmt"
	"path"
	"strings"

	"github.com/distribution/reference"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Registry is how Kyverno reads an image that names no registry.
type Registry struct {
	Default string
	// Hidden is set if it leaves the default out when it writes the image again.
	Hidden bool
}

// Image is a container image's name in parts.
type Image struct{ Registry, Path, Tag, Digest string }

// Parse splits an image's name.
func (r Registry) Parse(text string) (Image, error) {
	first, _, hasSlash := strings.Cut(text, "/")
	isHost := strings.ContainsAny(first, ".:") || first == "localhost" || strings.ToLower(first) != first
	full := text
	if !hasSlash || !isHost {
		full = r.Default + "/" + text
	}
	parsed, err := reference.Parse(full)
	if err != nil {
		return Image{}, fmt.Errorf("bad image %s: %w", text, err)
	}
	var image Image
	if named, isNamed := parsed.(reference.Named); isNamed {
		image.Registry = reference.Domain(named)
		image.Path = reference.Path(named)
	}
	if digested, hasDigest := parsed.(reference.Digested); hasDigest {
		image.Digest = digested.Digest().String()
	} else {
		image.Tag = "latest"
	}
	if tagged, hasTag := parsed.(reference.Tagged); hasTag {
		image.Tag = tagged.Tag()
	}
	if r.Hidden && full != text {
		image.Registry = ""
	}
	return image, nil
}

func (i Image) repository() string { return strings.TrimPrefix(i.Registry+"/"+i.Path, "/") }

// WithTag returns the image by its tag.
func (i Image) WithTag() string { return i.repository() + ":" + i.Tag }

// String returns the image by its digest, or else by its tag.
func (i Image) String() string {
	if i.Digest != "" {
		return i.repository() + "@" + i.Digest
	}
	return i.WithTag()
}

// Variable returns the image as policies see it under "images".
func (i Image) Variable(field string) manifest.Map {
	entries := manifest.Map{
		"name":             path.Base(i.Path),
		"path":             i.Path,
		"reference":        i.String(),
		"referenceWithTag": i.WithTag(),
		"jsonPointer":      field,
	}
	for key, part := range map[string]string{"registry": i.Registry, "tag": i.Tag, "digest": i.Digest} {
		if part != "" {
			entries[key] = part
		}
	}
	return entries
}
