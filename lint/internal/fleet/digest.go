package fleet

import (
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/source"
)

func (f *Fleet) setDigests() {
	settings := map[*argocd.Settings]source.Digest{}
	for _, app := range f.holders() {
		shared := app.Installation.Settings
		if _, known := settings[shared]; !known {
			settings[shared] = digestOfSettings(shared)
		}
	}
	parallel.Each(f.holders(), func(app *App) { app.Digest = app.sum(settings[app.Installation.Settings]) })
}

// digestOfSettings leaves out where each setting is written, which changes nothing that Argo CD does.
func digestOfSettings(s *argocd.Settings) source.Digest {
	sum := sha256.New()
	fmt.Fprintf(sum, "%v %t %q %v %q", s.Version, s.VersionKnown, s.Namespace, s.Seen, s.Unreadable)
	for _, entry := range s.Entries {
		fmt.Fprintf(sum, "%q %q %q", entry.ConfigMap, entry.Key, entry.Value)
	}
	return source.Digest(sum.Sum(nil))
}

func (a *App) sum(settings source.Digest) source.Digest {
	sum := sha256.New()
	sum.Write(settings[:])
	sum.Write(manifest.JSON(a.Object))
	sum.Write(manifest.JSON(a.Manifest.Body))
	sum.Write(a.Manifest.appendPlacement(nil))
	fmt.Fprintf(sum, "%t %q %q %q %q", a.IsRoot(), a.Namespace, a.Host, a.Cluster, a.Selector)
	fmt.Fprintf(sum, "%#v %#v %#v", a.StandIn, a.Guess, a.Gaps)
	for _, fault := range a.Faults {
		fmt.Fprintf(sum, "%q %#v", fault.Message, fault.Place)
	}
	for _, relatives := range [][]*App{a.Parents, a.Children} {
		fmt.Fprintf(sum, "%d", len(relatives))
		for _, relative := range relatives {
			fmt.Fprintf(sum, "%q %t", relative.Name(), relative.IsSet)
		}
	}
	for _, rendered := range a.Renders {
		sum.Write(rendered.Digest[:])
	}
	var placements []byte
	for _, object := range a.Indexed() {
		placements = object.appendPlacement(placements)
		// The others follow from the renders.
		if a.IsUnreached() || object.Presumption != nil {
			sum.Write(manifest.JSON(object.Body))
		}
	}
	sum.Write(placements)
	return source.Digest(sum.Sum(nil))
}

// appendPlacement adds what the rest of the fleet decides about an object.
func (o *Object) appendPlacement(data []byte) []byte {
	data = strconv.AppendQuote(data, o.Namespace)
	for _, flag := range []bool{o.Namespaced, o.ScopeKnown, o.Timing.Hook, o.IsApplied(), o.Excluded, o.Superseded} {
		data = strconv.AppendBool(data, flag)
	}
	return data
}
