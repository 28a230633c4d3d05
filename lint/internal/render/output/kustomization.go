package output

// IsKustomization reports whether Kustomize reads a file of this name.
func IsKustomization(name string) bool {
	return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization"
}
