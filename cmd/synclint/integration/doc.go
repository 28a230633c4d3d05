// Package integration tests the GitHub Action and the pre-commit hooks. It runs their real scripts against stand-ins
// for the runner, for GitHub and for synclint itself.
package integration
