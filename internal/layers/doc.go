// Package layers has only a test, which holds the imports between the project's packages to one direction.
package layers
