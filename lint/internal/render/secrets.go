package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/render/sops"
	"github.com/synclint/synclint/lint/internal/source"
)

// secretsURL is a URL of the helm-secrets plugin: SCHEME://[?][BACKEND!][KEY?]PATH.
type secretsURL struct {
	// path is empty for a literal.
	path string
	// optional is set if the file may be missing.
	optional bool
}

func parseSecretsURL(text string) (url secretsURL, ok bool) {
	scheme, rest, _ := strings.Cut(text, "://")
	rest, url.optional = strings.CutPrefix(rest, "?")
	if _, afterBackend, found := strings.Cut(rest, "!"); found {
		rest = afterBackend
	}
	switch scheme {
	case "secrets":
		url.path = rest
	case "secrets+gpg-import", "secrets+gpg-import-kubernetes", "secrets+age-import", "secrets+age-import-kubernetes":
		_, url.path, _ = strings.Cut(rest, "?")
	case "secrets+literal":
	default:
		return url, false
	}
	return url, true
}

// locateByPlugin resolves an entry whose scheme only a Helm plugin serves. Argo CD hands such a URL to Helm as it is,
// so the path starts at the chart's folder, and neither $ref nor a leading slash leads into a repository.
func (j *job) locateByPlugin(entry string) (valueFile, error) {
	url, isSecrets := parseSecretsURL(j.expand(entry))
	file := valueFile{files: j.files, path: path.Join(j.dir, url.path), unseen: j.chartMissing, secrets: &url}
	isRelative := url.path != "" && !path.IsAbs(url.path) && !strings.Contains(url.path, "://")
	if isRelative && !j.files.Is(file.path, source.Outside) {
		return file, nil
	}
	scheme, _, _ := strings.Cut(entry, "://")
	reason := fmt.Sprintf("a values file uses the scheme %q, which needs a Helm plugin", scheme)
	if isSecrets {
		reason = fmt.Sprintf("a values file with the scheme %q is not in the repository", scheme)
	}
	return file, new(output.NewGap(output.PluginGap, reason, output.Advice{Action: output.UsePlainValues}))
}

// noteMissingSecrets records that the plugin does not find a file. ignoreMissingValueFiles does not reach it.
func (j *job) noteMissingSecrets(file valueFile, field string) {
	if !file.secrets.optional && !file.unseen {
		problem := output.ProblemAt(field, cause.SecretsFileMissing, file.path).Lacking(file.files, file.path)
		problem.Doubt = doubt.MissingSecretsIgnored.Doubt()
		j.result.Fail(output.Place{}, problem)
	}
}

// asDecrypted drops the metadata of SOPS from values, and notes which of them stand for others that are unknown.
func (j *job) asDecrypted(values manifest.Map) manifest.Map {
	values = sops.Strip(values)
	manifest.Transform(values, func(leaf any) any {
		if text, ok := leaf.(string); ok && placeholder.Has(text, placeholder.Encrypted|placeholder.ValsReference) {
			j.ciphertexts[text] = true
		}
		return leaf
	})
	return values
}

// unknownText returns a value that stands for the content of an encrypted file.
func (j *job) unknownText() []byte {
	j.ciphertexts[sops.Unknown] = true
	return []byte(sops.Unknown)
}
