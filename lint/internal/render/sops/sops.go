// Package sops reads files that SOPS has encrypted, without decrypting them. Their keys are plain text, and each
// encrypted value stays as the placeholder that it is.
package sops

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Unknown stands for the content of a whole file.
const Unknown = "ENC[AES256_GCM,data:unknown,type:str]"

// metadataKey is where SOPS keeps what it needs to decrypt a document. In an env file it starts several keys.
const metadataKey = "sops"

// IsEncrypted reports whether a document has SOPS's metadata.
func IsEncrypted(document manifest.Map) bool { return manifest.MapAt(document, metadataKey) != nil }

// Strip returns a document without SOPS's metadata, as decrypting would leave it.
func Strip(document manifest.Map) manifest.Map {
	// An operator decrypts a SopsSecret and its like in the cluster, and needs the metadata there.
	if !IsEncrypted(document) || strings.HasPrefix(manifest.String(document, "kind"), "Sops") {
		return document
	}
	stripped := maps.Clone(document)
	delete(stripped, metadataKey)
	return stripped
}

// HidesIdentity reports whether an object's kind, name or namespace is encrypted.
func HidesIdentity(object manifest.Object) bool {
	identity := []string{manifest.String(object, "apiVersion"), object.Kind(), object.Name(), object.Namespace()}
	return slices.ContainsFunc(identity, func(text string) bool { return placeholder.Has(text, placeholder.Encrypted) })
}

// HiddenGap returns the gap for a file that has an object whose identity is encrypted.
func HiddenGap(file string) output.Gap {
	reason := "SOPS has encrypted the kind or the name of an object in " + file
	return output.NewGap(output.PluginGap, reason, output.Advice{Action: output.EncryptLess})
}

// Open treats the encrypted objects of a result as if a plugin had decrypted them. One that cannot be identified gives
// way to a gap.
func Open(result *output.Result) {
	kept := result.Objects[:0]
	for _, object := range result.Objects {
		if IsEncrypted(object.Body) && HidesIdentity(object.Body) {
			result.AddGap(HiddenGap(cmp.Or(object.Origin.Path, "another repository")))
			continue
		}
		object.Body = Strip(object.Body)
		kept = append(kept, object)
	}
	result.Objects = kept
}

// EnvKeys returns the names of the variables in an env file.
func EnvKeys(text string) []string {
	var keys []string
	for line := range strings.Lines(text) {
		key, _, isAssignment := strings.Cut(line, "=")
		key = strings.TrimSpace(strings.TrimPrefix(key, "export "))
		if isAssignment && !strings.HasPrefix(key, "#") && !strings.HasPrefix(key, metadataKey+"_") {
			keys = append(keys, key)
		}
	}
	return keys
}
