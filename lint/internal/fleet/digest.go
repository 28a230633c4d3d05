package fleet

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"reflect"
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
	data := append(make([]byte, 0, 2048), settings[:]...)
	data = appendBody(data, a.Object)
	// The two differ only where variables were filled in.
	if reflect.ValueOf(a.Object).UnsafePointer() != reflect.ValueOf(a.Manifest.Body).UnsafePointer() {
		data = appendBody(data, a.Manifest.Body)
	}
	data = strconv.AppendBool(a.Manifest.appendPlacement(data), a.IsRoot())
	data = a.Cluster.appendTo(a.Host.appendTo(appendTexts(data, a.Namespace, a.Selector)))
	if a.StandIn.Exists() || a.Guess.Exists() || len(a.Gaps) > 0 {
		data = fmt.Appendf(data, "%#v %#v %q %#v", a.StandIn, a.Guess, a.Unfilled, a.Gaps)
	}
	for _, fault := range a.Faults {
		data = fmt.Appendf(data, "%q %#v", fault.Message, fault.Place)
	}
	for _, relatives := range [][]*App{a.Parents, a.Children} {
		data = binary.AppendUvarint(data, uint64(len(relatives)))
		for _, relative := range relatives {
			data = strconv.AppendBool(appendTexts(data, relative.Name()), relative.IsSet)
		}
	}
	for _, rendered := range a.Renders {
		data = append(data, rendered.Digest[:]...)
	}
	for _, object := range a.Indexed() {
		data = object.appendPlacement(data)
		// The others follow from the renders.
		if a.IsUnreached() || object.Presumption != nil {
			data = appendBody(data, object.Body)
		}
	}
	return sha256.Sum256(data)
}

func appendBody(data []byte, body manifest.Object) []byte {
	appended, err := body.AppendBinary(data)
	if err != nil { // It holds a Go value that no parser makes.
		return append(data, manifest.JSON(body)...)
	}
	return appended
}

func appendTexts(data []byte, texts ...string) []byte {
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	return data
}

func (c Cluster) appendTo(data []byte) []byte {
	data = appendTexts(data, c.Key, c.Name, c.Server, c.Platform)
	if c.PodSecurity != nil {
		data = appendTexts(data, c.PodSecurity.String())
	}
	return strconv.AppendBool(data, c.PodSecurity != nil)
}

// appendPlacement adds what the rest of the fleet decides about an object.
func (o *Object) appendPlacement(data []byte) []byte {
	data = appendTexts(data, o.Namespace)
	for _, flag := range []bool{o.Namespaced, o.ScopeKnown, o.Timing.Hook, o.IsApplied(), o.Excluded, o.Superseded} {
		data = strconv.AppendBool(data, flag)
	}
	return data
}
