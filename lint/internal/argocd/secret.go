package argocd

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
)

// SecretTypeLabel marks the Secret of a cluster or a repository.
const SecretTypeLabel = "argocd.argoproj.io/secret-type"

// SecretValue returns one key of a Secret.
func SecretValue(secret manifest.Object, key string) string {
	decoded, _ := base64.StdEncoding.DecodeString(manifest.String(secret, "data", key)) // Encrypted data reads as none.
	return cmp.Or(manifest.String(secret, "stringData", key), string(decoded))
}

// ProjectSecret is the Secret of a repository or cluster that names a project, and so is allowed in that project.
type ProjectSecret struct {
	// Label is the Kind/name of the Secret, or of what makes it.
	Label string
	// Project is "" if it cannot be read.
	Project string
	// List is the key of the project's spec that it adds to, and Entries what it adds, as far as that can be read.
	List    string
	Entries []any
}

// ProjectSecretIn reads a Secret, or the template of one. It never reads the credentials.
func ProjectSecretIn(object manifest.Object) (ProjectSecret, bool) {
	template := secretTemplate(object)
	namesProject := manifest.Has(template, "/stringData/project") || manifest.Has(template, "/data/project")
	if template == nil || !namesProject && !manifest.Has(object, "/spec/encryptedData/project") {
		return ProjectSecret{}, false
	}
	field := func(key string) string {
		text := manifest.String(template, "data", key)
		if object.Kind() == "Secret" {
			text = SecretValue(object, key)
		}
		if placeholder.Has(text, placeholder.InProject) {
			return ""
		}
		return strings.TrimSpace(text)
	}
	secret := ProjectSecret{Label: object.Kind() + "/" + object.Name(), Project: field("project")}
	switch template.Label(SecretTypeLabel) {
	case "repository":
		secret.List = "sourceRepos"
		if url := field("url"); url != "" {
			secret.Entries = []any{url}
		}
	case "cluster":
		secret.List = "destinations"
		secret.Entries = destinationsOf(field("server"), field("namespaces"))
	}
	return secret, secret.List != ""
}

func secretTemplate(object manifest.Object) manifest.Object {
	switch object.Kind() {
	case "Secret":
		return object
	case "SealedSecret":
		return manifest.MapAt(object, "spec", "template")
	case "ExternalSecret":
		return manifest.MapAt(object, "spec", "target", "template")
	}
	return nil
}

func destinationsOf(server, namespaces string) []any {
	if server == "" {
		return nil
	}
	var destinations []any
	for namespace := range strings.SplitSeq(cmp.Or(namespaces, "*"), ",") {
		destinations = append(destinations, manifest.Map{"server": server, "namespace": strings.TrimSpace(namespace)})
	}
	return destinations
}
