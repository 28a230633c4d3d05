//go:build unix

package integration

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const linuxArchive = "synclint_1.2.3_linux_amd64.tar.gz"

// publish makes the release v1.2.3, named as GoReleaser names it, and returns its directory.
func (r *runner) publish(archive string) string {
	r.t.Helper()
	needPrograms(r.t, "curl", "awk")
	program := []byte(read(r.t, "testdata/synclint.sh"))
	var packed bytes.Buffer
	if strings.HasSuffix(archive, ".zip") {
		needPrograms(r.t, "unzip")
		header, w := &zip.FileHeader{Name: "synclint.exe"}, zip.NewWriter(&packed)
		header.SetMode(0o755)
		file, err := w.CreateHeader(header)
		must(r.t, err)
		_, err = file.Write(program)
		must(r.t, errors.Join(err, w.Close()))
	} else {
		needPrograms(r.t, "tar", "gzip")
		compressor := gzip.NewWriter(&packed)
		w := tar.NewWriter(compressor)
		must(r.t, w.WriteHeader(&tar.Header{Name: "synclint", Mode: 0o755, Size: int64(len(program))}))
		_, err := w.Write(program)
		must(r.t, errors.Join(err, w.Close(), compressor.Close()))
	}
	r.actionRepository, r.actionRef = "owner/synclint", "v1.2.3"
	dir := filepath.Join(r.github.files, "owner/synclint/releases/download/v1.2.3")
	write(r.t, filepath.Join(dir, archive), packed.String())
	write(r.t, filepath.Join(dir, "checksums.txt"),
		fmt.Sprintf("%064d  %s.sbom\n%x  %s\n", 0, archive, sha256.Sum256(packed.Bytes()), archive))
	return dir
}

func TestTheReleaseForTheRunnerIsInstalled(t *testing.T) {
	for archive, platform := range map[string][2]string{
		linuxArchive:                         {"Linux", "X64"},
		"synclint_1.2.3_darwin_arm64.tar.gz": {"macOS", "ARM64"},
		"synclint_1.2.3_windows_amd64.zip":   {"Windows", "X64"},
	} {
		t.Run(platform[0], func(t *testing.T) {
			r := newRunner(t)
			r.publish(archive)
			r.env["RUNNER_OS"], r.env["RUNNER_ARCH"] = platform[0], platform[1]
			j := r.runExpecting("")
			if slices.Contains(j.ran, "setup-go") || len(j.synclint) != 2 || read(t, j.outputs["binary"]) != read(t, "testdata/synclint.sh") {
				t.Errorf("the steps were %q, and the calls %q", j.ran, j.synclint)
			}
		})
	}
}

func TestTheVersionInputNamesARelease(t *testing.T) {
	r := newRunner(t)
	r.publish(linuxArchive)
	r.actionRef, r.inputs["version"] = strings.Repeat("a", 40), "v1.2.3"
	if j := r.runExpecting(""); len(j.builds) > 0 {
		t.Errorf("built with %q", j.builds)
	}
	// A build would be another version than the one asked for.
	r.inputs["version"] = "v9.9.9"
	r.runExpecting("install").wantAnnotation(t, "error", "Cannot download synclint v9.9.9")
}

func TestADownloadThatDoesNotMatchEndsTheJob(t *testing.T) {
	for name, checksums := range map[string]string{"wrong": fmt.Sprintf("%064d  %s\n", 0, linuxArchive), "missing": ""} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			write(t, filepath.Join(r.publish(linuxArchive), "checksums.txt"), checksums)
			j := r.runExpecting("install")
			j.wantAnnotation(t, "error", "does not match its checksum")
			if j.outputs["binary"] != "" {
				t.Errorf("installed %s", j.outputs["binary"])
			}
		})
	}
}

func TestWithoutAReleaseTheSourceIsBuilt(t *testing.T) {
	for name, change := range map[string]func(*runner){
		"a branch":              func(r *runner) { r.actionRepository, r.actionRef = "owner/synclint", "main" },
		"a tag with no release": func(r *runner) { r.actionRepository, r.actionRef = "owner/synclint", "v1.2.3" },
		"another platform":      func(r *runner) { r.publish(linuxArchive); r.env["RUNNER_ARCH"] = "ARM" },
		"on request":            func(r *runner) { r.publish(linuxArchive); r.inputs["version"] = "source" },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			change(r)
			r.env["GOOS"] = "plan9"
			j := r.runExpecting("")
			if len(j.builds) != 1 || !slices.Equal(j.builds[0][:3], []string{"GOOS=", "CGO_ENABLED=0", "build"}) || len(j.synclint) != 2 {
				t.Errorf("built with %q, and called %q", j.builds, j.synclint)
			}
		})
	}
}

func TestABuildIsKeptUntilTheSourceChanges(t *testing.T) {
	r := newRunner(t)
	for _, want := range []struct {
		edited string
		built  bool
	}{{"go.sum", true}, {"lint/lint_test.go", false}, {"rego/policy.rego", true}} {
		write(t, filepath.Join(r.actionPath, want.edited), "edited")
		j := r.runExpecting("")
		if slices.Contains(j.ran, "setup-go") != want.built || (len(j.builds) > 0) != want.built {
			t.Errorf("after an edit of %s the steps were %q", want.edited, j.ran)
		}
	}
}
