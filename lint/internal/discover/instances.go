package discover

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
)

// isInstance reports whether an object has the operator start an Argo CD on the cluster that its owner's runs in.
func isInstance(object *fleet.Object) bool {
	return object.GroupKind().Kind == "ArgoCD" && object.Owner.Cluster.Key == object.Owner.Host.Key
}

// namespaceOf returns where a namespaced object is applied. Its Namespace is not set until its scope is known.
func namespaceOf(object *fleet.Object) string {
	return cmp.Or(object.DeclaredNamespace(), object.Owner.Destination().Namespace)
}

// splitInstances makes an installation of each further Argo CD that an installation starts. An instance runs the
// Applications in its own namespace, whoever puts them there.
func (g *grouping) splitInstances() {
	for _, parent := range slices.Clone(g.all) {
		if parent.declared != nil || parent.Apps[0].Object.Namespace() == "" {
			continue
		}
		for _, namespace := range parent.instanceNamespaces() {
			if instance := parent.split(namespace); instance != nil {
				g.all = append(g.all, instance)
			}
		}
	}
}

// instanceNamespaces returns where an installation starts other instances.
func (i *installation) instanceNamespaces() []string {
	var namespaces []string
	for _, app := range i.Apps {
		for _, object := range app.Objects {
			if isInstance(object) && namespaceOf(object) != i.Apps[0].Namespace {
				namespaces = append(namespaces, namespaceOf(object))
			}
		}
	}
	return namespaces
}

// split moves the Applications of a namespace to a new installation. It returns nil if there are none.
func (i *installation) split(namespace string) *installation {
	instance := &installation{Installation: &fleet.Installation{
		Name:         i.Name + " (" + namespace + ")",
		Projects:     map[string]*fleet.Object{},
		Bootstrapped: i.Bootstrapped,
	}}
	var kept []*fleet.App
	for _, app := range i.Apps {
		if app.Namespace != namespace {
			kept = append(kept, app)
			continue
		}
		app.Installation = instance.Installation
		instance.Apps = append(instance.Apps, app)
	}
	if len(instance.Apps) == 0 {
		return nil
	}
	i.Apps = kept
	i.instances = append(i.instances, instance)
	return instance
}

// holderOf returns the installation that reads a project which one of this installation's Applications applies.
func (i *installation) holderOf(project *fleet.Object) *installation {
	for _, instance := range i.instances {
		if instance.Apps[0].Namespace == namespaceOf(project) {
			return instance
		}
	}
	return i
}
