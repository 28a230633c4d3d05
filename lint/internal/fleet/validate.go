package fleet

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// acceptsSpec records why Argo CD would refuse an Application, and reports whether it can be rendered all the same.
func (d *discovery) acceptsSpec(app *App) bool {
	faults := app.Validate()
	if app.Set() != nil {
		faults = append(unresolved(app), faults...)
	}
	if name := app.Name(); len(faults) == 0 && unfilled(name) == "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
		faults = append(faults, argocd.Fault{
			Field: "/metadata/name", Message: fmt.Sprintf("%q is not a valid name", name),
			Remedy: "use only lower-case letters, digits, - and . (in a template, through normalize or a *Normalized parameter)",
		})
	}
	if len(faults) > 0 && app.selector != "" {
		app.addGap(output.Gap{Kind: output.GeneratorGap, Reason: "its spec is not valid for a stand-in cluster", Remedy: appset.ClustersRemedy})
		return false
	}
	if len(faults) > 0 {
		app.addFault(faults[0].Field, faults[0].Message, faults[0].Remedy)
	}
	return len(faults) == 0
}

// unresolved finds the placeholders that no parameter filled, in the fields where they cannot be meant for Helm.
func unresolved(app *App) []argocd.Fault {
	fields := []string{"/metadata/name", "/spec/project", "/spec/destination/server", "/spec/destination/name", "/spec/destination/namespace"}
	for _, source := range app.Sources() {
		fields = append(fields, source.Field+"/repoURL", source.Field+"/path", source.Field+"/chart", source.Field+"/targetRevision")
		if manifest.Get(source.Spec, "helm", "ignoreMissingValueFiles") != true {
			for i := range manifest.List(source.Spec, "helm", "valueFiles") {
				fields = append(fields, manifest.Index(source.Field+"/helm/valueFiles", i))
			}
		}
	}
	var faults []argocd.Fault
	for _, field := range fields {
		value, _ := manifest.Lookup(app.Object, field)
		text := manifest.Text(value)
		switch placeholder := unfilled(text); {
		case strings.Contains(text, "<no value>"):
			faults = append(faults, argocd.Fault{
				Field: field, Message: "the template uses a parameter that no generator gives, which becomes <no value>",
				Remedy: `correct its name, and set goTemplateOptions: ["missingkey=error"]`,
			})
		case strings.HasPrefix(placeholder, "{{"):
			remedy := "correct its name, or give every generator that parameter"
			if strings.HasPrefix(strings.TrimLeft(placeholder, "{- "), ".") {
				remedy = "set goTemplate: true, or write the parameter without the dot"
			}
			faults = append(faults, argocd.Fault{Field: field, Message: "no generator gives " + placeholder + ", so it stays as it is", Remedy: remedy})
		}
	}
	return faults
}

// checkTracking finds the values that keep Argo CD from marking an object as its own, which fails the whole render.
func checkTracking(app *App, settings *argocd.Settings) {
	label, annotates := settings.Tracking()
	for _, object := range app.Objects {
		for _, key := range []string{"annotations", "labels"} {
			if isMarked := key == "labels" && label != "" || key == "annotations" && annotates; !isMarked || object.Body.GroupKind() == manifest.CRD {
				continue
			}
			entries := manifest.MapAt(object.Body, "metadata", key)
			var wrong []string
			for name, value := range entries {
				if _, isText := value.(string); !isText && value != nil {
					wrong = append(wrong, name)
				}
			}
			if len(wrong) > 0 {
				name := slices.Min(wrong)
				app.Faults = append(app.Faults, Fault{Object: object, Apps: []*App{app}, Problem: output.Problem{
					Place:   output.Place{Field: manifest.Pointer("metadata", key, name)},
					Message: fmt.Sprintf("%s in the %s of %s/%s is not a string", name, key, object.Body.Kind(), object.Body.Name()),
					Remedy:  "quote the value",
				}})
			}
		}
	}
}

// checkNamespaces finds a namespaced object that neither it nor its Application gives a namespace.
func checkNamespaces(app *App) {
	i := slices.IndexFunc(app.Objects, func(o *Object) bool { return o.Namespaced && o.ScopeKnown && o.Namespace == "" && o.IsCompared() })
	if i >= 0 && !app.IsSet && app.Name() != UnreachedName && app.StandIn == "" {
		body := app.Objects[i].Body
		app.addFault("/spec/destination", fmt.Sprintf("%s/%s has no namespace, and neither has the destination", body.Kind(), body.Name()), "add destination.namespace")
	}
}

// checkKustomizeVersion finds a source that asks for a version of Kustomize which argocd-cm does not register.
func checkKustomizeVersion(app *App, rendered *Render, settings *argocd.Settings) {
	version := manifest.String(rendered.Source, "kustomize", "version")
	if version == "" || !settings.Seen[argocd.MainConfigMap] {
		return
	}
	for _, key := range []string{"kustomize.path." + version, "kustomize.version." + version} {
		if settings.Value(argocd.MainConfigMap, key) != "" || settings.Unreadable[key] != "" {
			return
		}
	}
	problem := output.Problem{
		Place: output.Place{Field: rendered.Field + "/kustomize/version"}, Message: "Kustomize " + version + " is not registered with Argo CD",
		Remedy: "delete version, or add kustomize.path." + version + " to argocd-cm", Doubt: "unless that is done outside the repository",
	}
	app.Faults = append(app.Faults, Fault{Problem: problem, Object: app.Manifest, Apps: []*App{app}})
}
