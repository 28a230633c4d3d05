package lint

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// scopedSecret is the Secret of a repository or cluster that names a project, and so is allowed in that project.
type scopedSecret struct {
	// name is the Kind/name of the Secret, or of what makes it.
	name string
	// project is "" if it cannot be read.
	project string
	// list is the key of the project's spec that it adds to, and entries what it adds, as far as that can be read.
	list    string
	entries []any
}

func scopedSecrets(apps []*fleet.App) []scopedSecret {
	var all []scopedSecret
	for _, app := range apps {
		for _, object := range app.Objects {
			if secret, isScoped := scopeOf(object.Body); isScoped {
				all = append(all, secret)
			}
		}
	}
	return all
}

// scopeOf reads a Secret, or the template of one. It never reads the credentials.
func scopeOf(object manifest.Object) (scopedSecret, bool) {
	holder := manifest.Map(object)
	switch object.Kind() {
	case "Secret":
	case "SealedSecret":
		holder = manifest.MapAt(object, "spec", "template")
	case "ExternalSecret":
		holder = manifest.MapAt(object, "spec", "target", "template")
	default:
		return scopedSecret{}, false
	}
	field := func(key string) string {
		text := manifest.String(holder, "data", key)
		if object.Kind() == "Secret" {
			decoded, _ := base64.StdEncoding.DecodeString(text) // Encrypted data reads as none.
			text = cmp.Or(manifest.String(holder, "stringData", key), string(decoded))
		}
		if unfilled.MatchString(text) || strings.HasPrefix(text, "ENC[") {
			return ""
		}
		return strings.TrimSpace(text)
	}
	secret := scopedSecret{name: object.Kind() + "/" + object.Name(), project: field("project")}
	switch manifest.Object(holder).Label("argocd.argoproj.io/secret-type") {
	case "repository":
		if secret.list = "sourceRepos"; field("url") != "" {
			secret.entries = []any{field("url")}
		}
	case "cluster":
		secret.list = "destinations"
		for namespace := range strings.SplitSeq(cmp.Or(field("namespaces"), "*"), ",") {
			if field("server") != "" {
				secret.entries = append(secret.entries, manifest.Map{"server": field("server"), "namespace": strings.TrimSpace(namespace)})
			}
		}
	default:
		return secret, false
	}
	return secret, manifest.Has(holder, "/stringData/project") || manifest.Has(holder, "/data/project") || manifest.Has(object, "/spec/encryptedData/project")
}

// withScoped returns the project with what Secrets add to it and, by list, a Secret that may add more.
func withScoped(project argocd.Project, secrets []scopedSecret) (argocd.Project, map[string]string) {
	unreadable := map[string]string{}
	for _, secret := range secrets {
		switch {
		case secret.project != "" && secret.project != project.Name():
		case secret.project == "" || secret.entries == nil:
			unreadable[secret.list] = secret.name
		default:
			for _, entry := range secret.entries {
				project = withEntry(project, secret.list, entry)
			}
		}
	}
	return project, unreadable
}
