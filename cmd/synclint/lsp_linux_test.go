package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/lsptest"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
)

// childrenOf returns the folders that /proc has for the children of a process.
func childrenOf(parent *os.Process) (children []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range files {
		status, _ := os.ReadFile(file) // It may have ended.
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", parent.Pid)) {
			children = append(children, filepath.Dir(file))
		}
	}
	return children
}

func TestNoWorkerOutlivesTheLanguageServer(t *testing.T) {
	for way, end := range map[string]func(*lsptest.Client, *os.Process){
		"exit": func(client *lsptest.Client, _ *os.Process) {
			client.Call("shutdown", nil, nil)
			client.Notify("exit", nil)
		},
		"the editor goes away": func(client *lsptest.Client, _ *os.Process) { _ = client.Wire.Close() },
		"SIGTERM":              func(_ *lsptest.Client, server *os.Process) { _ = server.Signal(syscall.SIGTERM) },
	} {
		t.Run(way, func(t *testing.T) {
			repository := fleetOf(t, 3)
			client, server := startServer(t, repository)
			client.Settled(protocol.URIOf(repository.Dir))
			workers := childrenOf(server.Process)
			if len(workers) == 0 {
				t.Fatal("there are no workers")
			}
			end(client, server.Process)
			if err := client.Ended(); err != nil {
				t.Error(err)
			}
			for _, worker := range workers {
				if _, err := os.Stat(worker); err == nil {
					t.Errorf("%s is left", worker)
				}
			}
		})
	}
}
