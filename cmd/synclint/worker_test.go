package main

import (
	"os"
	"testing"
)

// The commands start their own program as a render worker, and here that is the test binary. Editors start it too.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && (os.Args[1] == workerArgument || os.Args[1] == "lsp") {
		main()
		return
	}
	m.Run()
}
