// Package apiserver answers for kube-apiserver, with its own code: what it makes of an object, and why it refuses one.
//
// It is the only package that imports k8s.io/kubernetes, whose signatures change with each minor version.
package apiserver

import (
	"crypto/sha256"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/synclint/synclint/lint/internal/memo"
)

// Server stands for the API servers of one version of Kubernetes. It is safe for concurrent use.
type Server struct {
	// minor is the cluster's minor version, or 0 if that is not known.
	minor int
	// These are by the digest of the CRD or of its version.
	definitions memo.Table[digest, Verdict]
	schemas     memo.Table[digest, *Schema]
}

// New returns the server of a version of Kubernetes, such as "1.33". An empty version is one that is not known.
func New(kubernetesVersion string) *Server {
	server := &Server{}
	if parsed, err := version.ParseMajorMinor(kubernetesVersion); err == nil {
		server.minor = int(parsed.Minor())
	}
	return server
}

// emulated returns the minor version whose feature gates the server has.
func (s *Server) emulated() int {
	if s.minor == 0 {
		return assumedMinor
	}
	return min(s.minor, LibraryMinor)
}

// Sweep forgets the CRDs that have gone out of use, as memo.Table does.
func (s *Server) Sweep() {
	s.definitions.Sweep()
	s.schemas.Sweep()
}

type digest = [sha256.Size]byte
