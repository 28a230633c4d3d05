package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	k8sversion "k8s.io/apimachinery/pkg/util/version"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Cluster is what a chart can learn about its destination.
type Cluster struct {
	KubeVersion    string
	VersionAssumed bool
	// APIs adds "group/version" and "group/version/Kind" entries to the built-in ones, or with OnlyAPIs to the few
	// that Helm always claims.
	APIs     []string
	OnlyAPIs bool

	// claimedVersion is a source's own kubeVersion. It does not change which APIs the cluster serves.
	claimedVersion string
}

// With returns the cluster as a source's own kubeVersion and apiVersions describe it, where it gives them.
func (c Cluster) With(kubeVersion string, apis []string) Cluster {
	if kubeVersion != "" {
		c.claimedVersion, c.VersionAssumed = kubeVersion, false
	}
	if len(apis) > 0 {
		c.APIs, c.OnlyAPIs = apis, true
	}
	return c
}

// kubeVersion is .Capabilities.KubeVersion.
type kubeVersion struct{ Version, Major, Minor string }

// version drops a vendor's suffix, such as -eks-a737599, as Argo CD does. Before 3.1 it kept that of a source.
func (c Cluster) version(argoCD argocd.Version) (kubeVersion, error) {
	written := cmp.Or(c.claimedVersion, c.KubeVersion)
	parsed, err := k8sversion.ParseGeneric(written)
	if err != nil {
		return kubeVersion{}, fmt.Errorf("%q is not a Kubernetes version", written)
	}
	version := kubeVersion{
		Version: "v" + parsed.String(),
		Major:   strconv.Itoa(int(parsed.Major())),
		Minor:   strconv.Itoa(int(parsed.Minor())),
	}
	if _, suffix, ok := strings.Cut(c.claimedVersion, "-"); ok && !argoCD.AtLeast(3, 1) {
		version.Version += "-" + strings.ReplaceAll(suffix, "+", "")
	}
	return version, nil
}

// apis returns what Argo CD passes as --api-versions.
func (c Cluster) apis() []string {
	version, err := k8sversion.ParseGeneric(c.KubeVersion)
	if c.OnlyAPIs || err != nil {
		return c.APIs
	}
	return append(builtin.ServedAPIs(int(version.Minor())), c.APIs...)
}

// lacking returns those of asked that are neither on offer nor Kubernetes' own.
func (c Cluster) lacking(asked []string) []string {
	return slices.DeleteFunc(slices.Clone(asked), func(api string) bool {
		return slices.Contains(c.APIs, api) || builtin.OwnsAPI(api)
	})
}

var (
	directTest = regexp.MustCompile("APIVersions\\.Has\\s+[\"`]([^\"`]+)[\"`]")
	action     = regexp.MustCompile(`\{\{.*?\}\}`)
	quotedAPI  = regexp.MustCompile("[\"`]([a-z0-9-]+(?:\\.[a-z0-9-]+)+/v\\d\\w*(?:/[A-Z]\\w*)?)[\"`]")
)

// askedAPIs returns the APIs that templates test for. Where one passes the name through a helper or a variable, that
// is every API that an action names.
func askedAPIs(templates [][]byte) []string {
	var asked []string
	isIndirect := false
	for _, text := range templates {
		uses := bytes.Count(text, []byte(".APIVersions"))
		if uses == 0 {
			continue
		}
		direct := directTest.FindAllSubmatch(text, -1)
		isIndirect = isIndirect || uses > len(direct)
		for _, match := range direct {
			asked = append(asked, string(match[1]))
		}
	}
	if isIndirect {
		for _, text := range templates {
			asked = append(asked, namedAPIs(text)...)
		}
	}
	slices.Sort(asked)
	return slices.Compact(asked)
}

func namedAPIs(template []byte) []string {
	var named []string
	for line := range bytes.Lines(template) { // The expressions are slow, and few lines pass.
		if !bytes.Contains(line, []byte("/v")) {
			continue
		}
		for _, match := range quotedAPI.FindAllSubmatch(bytes.Join(action.FindAll(line, -1), nil), -1) {
			named = append(named, string(match[1]))
		}
	}
	return named
}
