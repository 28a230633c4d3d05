package apiserver

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// alias is a path that the server has for a field, and the path under which a manifest has it.
type alias struct {
	// kind is empty if the alias holds for any built-in kind.
	kind     string
	internal *regexp.Regexp
	written  string
}

func aliasOf(kind, internal, written string) alias {
	return alias{kind, regexp.MustCompile(internal), written}
}

func (a alias) apply(kind, path string) string {
	if a.kind != "" && a.kind != kind {
		return path
	}
	return a.internal.ReplaceAllString(path, a.written)
}

// renamed returns the paths that the server takes from its internal types, or gets wrong. No manifest has them.
var renamed = sync.OnceValue(func() []alias {
	const crd = "CustomResourceDefinition"
	return []alias{
		aliasOf("", `\btemplate\.(labels|annotations)\b`, "template.metadata.$1"),
		aliasOf("", `\.securityContext\.(hostNetwork|hostPID|hostIPC|hostUsers|shareProcessNamespace)$`, ".$1"),
		aliasOf("", `\.resources\[storage\]$`, ".resources.requests.storage"),
		aliasOf("", `^spec\.(strategy|updateStrategy)$`, "spec.$1.type"),
		aliasOf("PersistentVolume", `^spec\.persistentvolumesource\b`, "spec"),
		// The internal type lifts out of the versions whatever they all share.
		aliasOf(crd, `^spec\.validation\b`, "spec.versions[0].schema"),
		aliasOf(crd, `^spec\.version$`, "spec.versions[0].name"),
		aliasOf(crd, `^spec\.(subresources|additionalPrinterColumns|selectableFields)\b`, "spec.versions[0].$1"),
		aliasOf(crd, `^spec\.conversion\.webhookClientConfig\b`, "spec.conversion.webhook.clientConfig"),
		aliasOf(crd, `^spec\.conversion\.conversionReviewVersions\b`, "spec.conversion.webhook.conversionReviewVersions"),
		aliasOf(crd, `^status\.storedVersions\b.*`, "spec.versions"),
	}
})

// derived returns the fields that the server fills from another, if the manifest has only that other.
var derived = sync.OnceValue(func() []alias {
	return []alias{
		aliasOf("", `^metadata\.name$`, "metadata.generateName"),
		aliasOf("", `\.serviceAccountName$`, ".serviceAccount"),
		aliasOf("Secret", `^data\b`, "stringData"),
		aliasOf("Service", `^spec\.clusterIPs(\[0\])?$`, "spec.clusterIP"),
		aliasOf("HorizontalPodAutoscaler", `^spec\.metrics\[0\].*`, "spec.targetCPUUtilizationPercentage"),
	}
})

// writtenPath returns the path under which a built-in object has the field of an error.
func writtenPath(object manifest.Object, err *field.Error) string {
	path := corrected(object, err)
	for _, alias := range renamed() {
		path = alias.apply(object.Kind(), path)
	}
	for _, alias := range derived() {
		source := alias.apply(object.Kind(), path)
		if source != path && !follow(object, path).isComplete() && follow(object, source).isComplete() {
			return source
		}
	}
	return path
}

// corrected returns the path of an error, where the server names another field than the one that it has checked.
func corrected(object manifest.Object, err *field.Error) string {
	path := err.Field
	split := strings.LastIndexByte(path, '.') + 1
	parent, last := path[:split], path[split:]
	isOfName := object.Name() != "" && err.BadValue == object.Name()
	switch {
	case strings.HasSuffix(strings.ToLower(parent), "clientconfig.service.") && last == "name":
		return parent + "namespace"
	case strings.HasSuffix(strings.ToLower(parent), "clientconfig.service.") && last == "namespace":
		return parent + "name"
	case strings.Contains(parent, ".tolerations[") && last == "operator" && err.Type == field.ErrorTypeInvalid:
		if isSame(follow(object, parent+"value").value, scalarOf(err.BadValue)) {
			return parent + "value"
		}
	case last == "labels" && isOfName && (object.Kind() == "Job" || object.Kind() == "Namespace"):
		return "metadata.name" // The server copies it into a label.
	case object.Kind() == "StatefulSet":
		return withoutClaimVolumes(object, path)
	}
	return path
}

var volumePath = regexp.MustCompile(`^spec\.template\.spec\.volumes\[(\d+)\](.*)`)

// withoutClaimVolumes corrects the index of a StatefulSet's volume. The server validates one volume for each claim
// template, in no order, and then the volumes that none of those overrides.
func withoutClaimVolumes(set manifest.Object, path string) string {
	match := volumePath.FindStringSubmatch(path)
	if match == nil {
		return path
	}
	var claims []string
	for _, claim := range manifest.Maps(set, "spec", "volumeClaimTemplates") {
		if name := manifest.String(claim, "metadata", "name"); !slices.Contains(claims, name) {
			claims = append(claims, name)
		}
	}
	index, _ := strconv.Atoi(match[1])
	if index < len(claims) {
		bad := slices.IndexFunc(manifest.Maps(set, "spec", "volumeClaimTemplates"), func(claim manifest.Map) bool {
			return len(validation.IsDNS1123Label(manifest.String(claim, "metadata", "name"))) > 0
		})
		return "spec.volumeClaimTemplates[" + strconv.Itoa(max(bad, 0)) + "].metadata.name"
	}
	index -= len(claims)
	for i, volume := range manifest.Maps(set, "spec", "template", "spec", "volumes") {
		if slices.Contains(claims, manifest.String(volume, "name")) {
			continue
		}
		if index == 0 {
			return "spec.template.spec.volumes[" + strconv.Itoa(i) + "]" + match[2]
		}
		index--
	}
	return path
}
