package impact

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

// Loss is data that a deletion destroys.
type Loss struct {
	// Holds says what goes with the object, such as "its database".
	Holds      string
	Collateral Collateral
	// Witness is the object of the head that shows the loss to be collateral, or File the file. Both may be empty.
	Witness *fleet.Object
	File    string
	// Doubt is set if the data may outlive the object.
	Doubt doubt.Doubt
}

// Collateral is a sign that a merge was not meant to destroy something.
type Collateral int

// The signs.
const (
	// Plain has none: the merge simply removes it.
	Plain Collateral = iota
	// StillDeclared is in the head too, in the same Application or another.
	StillDeclared
	// StillUsed is mounted or lived in.
	StillUsed
	// Renamed comes back empty, under another name or in another namespace.
	Renamed
	// NotRead is still in a file, which its Application or its generator no longer reaches.
	NotRead
)

func (p *prediction) assessDeletions() {
	created := map[*fleet.App][]*fleet.Object{}
	for _, change := range p.Changes {
		if change.Action == Create && catalogue.DataIn(change.After.Body, p.Stateful) != "" {
			created[change.App] = append(created[change.App], change.After)
		}
	}
	retaining := retainingClasses(p.Base)
	for _, change := range p.Changes {
		change.Needs = p.needsFor(change)
		if !change.Deletes() {
			continue
		}
		change.IsAccepted = p.isAccepted(change)
		if holds := catalogue.DataIn(change.Before.Body, p.Stateful); holds != "" {
			change.Loss = &Loss{Holds: holds, Doubt: mayOutlive(change.Before, retaining)}
			p.findCollateral(change, created)
		}
	}
}

// isAccepted reports whether a pattern names the object, or any whose deletion it follows from.
func (p *prediction) isAccepted(change *Change) bool {
	for ; change != nil; change = change.Parent {
		key := change.Before.Key()
		namesIt := func(pattern string) bool {
			return argocd.Glob(pattern, key.Label()) || argocd.Glob(pattern, key.Kind+"/"+key.Namespace+"/"+key.Name)
		}
		if slices.ContainsFunc(p.Accepted(), namesIt) {
			return true
		}
	}
	return false
}

func (p *prediction) findCollateral(change *Change, created map[*fleet.App][]*fleet.Object) {
	loss := change.Loss
	if change.After != nil || change.Action == Recreate {
		loss.Collateral, loss.Witness = StillDeclared, change.After
	} else if user := firstUser(change); user != nil {
		loss.Collateral, loss.Witness = StillUsed, user
	} else if twin := p.replacementOf(change.Before, created); twin != nil {
		loss.Collateral, loss.Witness = Renamed, twin
	} else if file := p.unreadFileOf(change.First()); file != "" {
		loss.Collateral, loss.File = NotRead, file
	}
}

// firstUser returns an object of the head that needs what is deleted, or nil.
func firstUser(change *Change) *fleet.Object {
	for _, need := range change.Needs {
		if need.Key == change.Before.Key() {
			return need.User
		}
	}
	return nil
}

// replacementOf returns a new object that is the old one under another name or in another namespace, or nil. A new
// Namespace is no such thing, as nothing says that the old one held data.
func (p *prediction) replacementOf(old *fleet.Object, created map[*fleet.App][]*fleet.Object) *fleet.Object {
	if old.GroupKind() == manifest.Namespace {
		return nil
	}
	for _, app := range p.Head.Apps {
		for _, object := range created[app] {
			isSameKind := object.GroupKind() == old.GroupKind() && p.sharing(old.Owner, app) != fleet.Separate
			isFromSameText := object.Origin.Path != "" && object.Origin.Path == old.Origin.Path
			isHeir := app == p.After(old.Owner) || p.Before(app) == nil && app.Cluster.Key == old.Owner.Cluster.Key
			if isSameKind && isHeir && (isFromSameText || object.Name() == old.Name() || hasSameSpec(old, object)) {
				return object
			}
		}
	}
	return nil
}

// hasSameSpec is for an object that is renamed within its Application, whose file may be renamed with it.
func hasSameSpec(old, object *fleet.Object) bool {
	return old.Owner.Name() == object.Owner.Name() && manifest.Equal(old.Body["spec"], object.Body["spec"])
}

// mayOutlive is for a claim whose volume is kept, or is someone else's.
func mayOutlive(old *fleet.Object, retaining []*fleet.Object) doubt.Doubt {
	if old.GroupKind().Kind != "PersistentVolumeClaim" {
		return doubt.None
	}
	if volume := manifest.String(old.Body, "spec", "volumeName"); volume != "" {
		return doubt.VolumeRetained.Of("PersistentVolume " + volume)
	}
	name, isNamed := manifest.Get(old.Body, "spec", "storageClassName").(string)
	if isNamed && name == "" {
		return doubt.VolumeRetained.Of("the volume that was made for it")
	}
	for _, class := range retaining {
		isHere := class.Owner.Cluster.Key == old.Owner.Cluster.Key && fleet.MayShare(class.Owner, old.Owner)
		if isHere && (class.Name() == name || !isNamed && site.IsDefaultClass(class.Body)) {
			return doubt.VolumeRetained.Of("StorageClass " + class.Name())
		}
	}
	return doubt.None
}

// retainingClasses returns the StorageClasses whose volumes outlive their claims.
func retainingClasses(f *fleet.Fleet) (classes []*fleet.Object) {
	for _, app := range f.Apps {
		for _, object := range app.Objects {
			if object.GroupKind() == site.StorageClass && object.Body["reclaimPolicy"] == "Retain" {
				classes = append(classes, object)
			}
		}
	}
	return classes
}
