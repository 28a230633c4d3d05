package site

import (
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// inventory is what one Application brings to its cluster. It names objects by index, and so outlives its fleet.
type inventory struct {
	definitions      []definedAt
	triggers         []triggerAt
	programs         []program
	webhooks         []fleet.Index
	versions         map[string]*semver.Version
	projectSecrets   []argocd.ProjectSecret
	kyverno          kyvernoParts
	usesOpenShift    bool
	policies         bool
	progressiveSyncs bool
}

type definedAt struct {
	definition
	index fleet.Index
}

func (s *Surveyor) inventoryOf(app *fleet.App) *inventory {
	has := &inventory{versions: map[string]*semver.Version{}, usesOpenShift: app.Namespace == "openshift-gitops"}
	has.programs = s.programsOf(app)
	has.policies = labelsNamespace(app)
	for _, rendered := range app.Renders {
		s.noteSources(has, rendered.Result)
		for _, chart := range rendered.Charts {
			has.kyverno.noteChart(app, chart)
			if chart.Name == "argo-cd" && mentionsProgressiveFlag(chart.Values) {
				has.progressiveSyncs = true
			}
		}
	}
	for index, object := range app.Indexed() {
		has.triggers = append(has.triggers, s.triggersIn(object, index)...)
		if object.Presumption == nil {
			s.noteObject(has, object, index)
			has.kyverno.noteObject(object)
		}
	}
	return has
}

func (s *Surveyor) noteObject(has *inventory, object *fleet.Object, index fleet.Index) {
	kind := object.GroupKind()
	if schema.IsDefining(kind) {
		for _, defined := range definitionsIn(object.Body) {
			has.definitions = append(has.definitions, definedAt{defined, index})
		}
	}
	has.policies = has.policies || isPolicy(object)
	if kind == mutatingWebhooks {
		has.webhooks = append(has.webhooks, index)
	}
	// What runs counts for more than what a chart's version suggests, so this comes after the sources.
	s.noteImages(has, object.Containers())
	if strings.HasSuffix(kind.Kind, "Secret") {
		if secret, isScoped := argocd.ProjectSecretIn(object.Body); isScoped {
			has.projectSecrets = append(has.projectSecrets, secret)
		}
	}
	// Only OpenShift serves these groups, so using one is evidence.
	if strings.HasSuffix(kind.Group, ".openshift.io") {
		has.usesOpenShift = true
	}
	runsSets := kind.Kind == "ArgoCD" || kind.Kind == "Deployment" && strings.Contains(object.Name(), "applicationset")
	if runsSets && mentionsProgressiveFlag(object.Body) {
		has.progressiveSyncs = true
	}
}

func settingsEnableProgressiveSyncs(installations []*fleet.Installation) bool {
	seen := map[*fleet.Object]bool{nil: true}
	for _, installation := range installations {
		for _, holder := range installation.Holders {
			if !seen[holder] && mentionsProgressiveFlag(holder.Body) {
				return true
			}
			seen[holder] = true
		}
	}
	return false
}

// progressiveFlag matches the controller's flag or variable in JSON. Charts and the operator each put it elsewhere.
var progressiveFlag = regexp.MustCompile(`-enable-progressive-syncs("|=true)|ENABLE_PROGRESSIVE_SYNCS","value":"true"`)

func mentionsProgressiveFlag(document manifest.Object) bool {
	return progressiveFlag.Match(manifest.JSON(document))
}
