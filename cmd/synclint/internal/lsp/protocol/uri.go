package protocol

import (
	"net/url"
	"path/filepath"
	"strings"
)

// URI names a document or a folder. Editors differ in what they percent-encode, so two may name one file.
type URI string

// URIOf returns the URI of an absolute path.
func URIOf(path string) URI {
	slashed := filepath.ToSlash(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(slashed, "/")}
	if share, isShare := strings.CutPrefix(slashed, "//"); isShare {
		host, rest, _ := strings.Cut(share, "/")
		address.Host = host
		address.Path = "/" + rest
	}
	return URI(address.String())
}

// Path returns the absolute path that a URI names, and whether it names a file of this machine.
func (u URI) Path() (string, bool) {
	address, err := url.Parse(string(u))
	if err != nil || address.Scheme != "file" || address.Path == "" {
		return "", false
	}
	if address.Host != "" && address.Host != "localhost" {
		share := filepath.FromSlash("//" + address.Host + address.Path)
		return share, filepath.VolumeName(share) != ""
	}
	path := address.Path
	if filepath.VolumeName(path[1:]) != "" { // As in /c:/src, on Windows.
		path = path[1:]
	}
	return filepath.Clean(filepath.FromSlash(path)), true
}
