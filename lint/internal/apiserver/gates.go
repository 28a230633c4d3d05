package apiserver

import (
	"sync"

	"github.com/go-logr/logr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
)

const (
	// LibraryMinor is the minor version of the Kubernetes that is linked in.
	LibraryMinor = 37
	// assumedMinor stands for a version that is not known. It is the oldest that the library promises to emulate.
	assumedMinor = LibraryMinor - 3
)

// gates guards Kubernetes' feature gates, which belong to the whole process.
var gates struct {
	sync.RWMutex
	minor int
}

// emulating runs work with the feature gates of a minor version. Work for one version runs in parallel.
// Calls must not nest.
func emulating(minor int, work func()) {
	gates.RLock()
	if gates.minor == minor {
		defer gates.RUnlock()
		work()
		return
	}
	gates.RUnlock()

	gates.Lock()
	defer gates.Unlock()
	gate := feature.DefaultMutableFeatureGate.(featuregate.MutableVersionedFeatureGateWithLogger)
	// It fails only for a gate that was set by hand, and none is.
	utilruntime.Must(gate.SetEmulationVersionWithLogger(logr.Discard(), version.MajorMinor(1, uint(minor))))
	gates.minor = minor
	work()
}
