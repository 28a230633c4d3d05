package plan

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

var persistentVolumeClaim = manifest.GroupKind{Kind: "PersistentVolumeClaim"}

// unboundClaim returns the deadlock of a claim that comes before its first user, if it binds only for a user.
func (p *Plan) unboundClaim(claim, user *fleet.Object) []Deadlock {
	app := claim.Owner
	cluster := p.sites.Destination(app)
	if hasReservedVolume(claim) || anyOther(cluster.Users(claim.Key()), app) {
		return nil
	}
	deadlock := Deadlock{Object: claim, Waiter: label(claim), Needs: label(user), Later: user}
	var classes []*fleet.Object
	className, isNamed := manifest.Get(claim.Body, "spec", "storageClassName").(string)
	if isNamed {
		classes = cluster.Makers(fleet.Key{GroupKind: site.StorageClass, Name: className})
		deadlock.Field = "/spec/storageClassName"
	} else {
		classes = cluster.DefaultClasses()
		deadlock.Field = "/metadata/name"
		deadlock.Doubt = doubt.OtherDefaultClass.Doubt()
	}
	switch {
	case len(classes) == 0 && catalogue.WaitsForFirstConsumer(className):
		deadlock.Doubt = doubt.UsualBindingMode.Of(className)
	case len(classes) == 0 || classes[0].Body["volumeBindingMode"] != "WaitForFirstConsumer":
		return nil
	case fleet.Share(classes[0].Owner, app) != fleet.Shared:
		deadlock.Doubt = doubt.ClassOnSameCluster.Of(classes[0].Owner.Name())
	case app.HasGaps():
		deadlock.Doubt = doubt.OwnGapUses.Of(app.Name())
	}
	return []Deadlock{deadlock}
}

// hasReservedVolume reports whether a claim names its volume, or a volume names it. They then bind at once.
func hasReservedVolume(claim *fleet.Object) bool {
	if manifest.String(claim.Body, "spec", "volumeName") != "" {
		return true
	}
	return slices.ContainsFunc(claim.Owner.Objects, func(volume *fleet.Object) bool {
		reservedFor := manifest.String(volume.Body, "spec", "claimRef", "name")
		return volume.GroupKind().Kind == "PersistentVolume" && reservedFor == claim.Name()
	})
}
