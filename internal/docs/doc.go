// Package docs holds the tests that keep the manual true: its generated files are current, and its links resolve.
//
// To regenerate every generated page:
//
//	go test ./internal/docs ./lint/internal/catalogue/mutator -update
package docs
