package lint

import "github.com/synclint/synclint/lint/internal/argocd"

// Options returns the items of a comma-separated annotation, such as argocd.argoproj.io/sync-options, as Argo CD reads
// them.
func (o *Object) Options(annotation string) []string { return argocd.Items(o.Body, annotation) }
