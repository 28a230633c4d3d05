//go:build tools

// Generate adds the CRDs of one release of a product, or the health checks of one of Argo CD, to the catalogue.
// See docs/catalogue-schemas.md.
package main

import (
	"fmt"
	"os"

	"github.com/synclint/synclint/lint/internal/catalogue/derive"
)

func main() {
	if err := derive.Run(os.Args[1:], os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(2)
	}
}
