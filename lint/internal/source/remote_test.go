package source

import "testing"

func TestCanonicalURL(t *testing.T) {
	for _, url := range []string{
		"https://example.com/org/repo", "https://Example.com/Org/Repo.git", " http://example.com/org/repo.git/ ",
		"https://user:p@ss@example.com:443/org/repo/", "git@example.com:org/repo.git", "example.com:org/repo", "git@example.com:/org/repo",
		"ssh://git@example.com/org/repo.git", "ssh://git@example.com:2222/org/repo", "ssh://git@example.com:org/repo", "example.com/org/repo",
	} {
		if got := CanonicalURL(url); got != "example.com/org/repo" {
			t.Errorf("%q gives %q", url, got)
		}
	}
	for url, want := range map[string]string{
		"git@example.com:repo.git": "example.com/repo", "git@example.com:1234/repo": "example.com/1234/repo",
		"https://example.com/org/repo.github.io": "example.com/org/repo.github.io",
	} {
		if got := CanonicalURL(url); got != want {
			t.Errorf("%q gives %q, want %q", url, got, want)
		}
	}
}

func TestWithoutCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"get https://me:secret@a.test/x and HTTP://secret@b.test": "get https://a.test/x and HTTP://b.test",
		"oci://me:secret@a.test/chart@sha256:00":                  "oci://a.test/chart@sha256:00",
		"https://me@mail.test:sec@ret@a.test/x":                   "https://a.test/x",
		"ssh://git:secret@a.test/x":                               "ssh://a.test/x",
		"https://a.test/x?ref=v1&private_token=secret&sig=secret": "https://a.test/x?ref=v1&private_token=***&sig=***",
		"git@a.test:org/repo ssh://git@a.test/repo":               "git@a.test:org/repo ssh://git@a.test/repo",
		"https://a.test/@scope/x":                                 "https://a.test/@scope/x",
	} {
		if got := WithoutCredentials(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestRemoteSpellings(t *testing.T) {
	for remote, want := range map[Remote]string{
		Chart("registry.test/charts/", "demo", "1.x"):         "chart demo 1.x from oci://registry.test/charts",
		Chart("https://me:secret@charts.test/", "demo", ""):   "chart demo from https://charts.test",
		Repository("https://me:secret@git.test/repo", ""):     "https://git.test/repo at HEAD",
		Repository("oci://registry.test/manifests/", "1.0.0"): "oci://registry.test/manifests at 1.0.0",
	} {
		if got := remote.String(); got != want || remote.IsLocal() {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if kind := Repository("oci://registry.test/manifests", "1.0.0").Kind; kind != OCIRemote {
		t.Errorf("an oci:// URL is of kind %s", kind)
	}
}

func TestMirrored(t *testing.T) {
	mappings := []Mapping{
		{URL: "https://local.test", Folder: "charts"},
		{URL: "https://charts.test/stable/", Mirror: "https://mirror.test/stable/"},
		{URL: "registry.test:5000/team", Mirror: "oci://mirror.test/team"},
		{URL: "https://git.test/org/repo", Mirror: "https://mirror.test/repo"},
	}
	for url, want := range map[string]string{
		"https://charts.test/stable":           "https://mirror.test/stable",
		"https://charts.test/stable/demo.tgz":  "https://mirror.test/stable/demo.tgz",
		"https://charts.test/stable-old":       "https://charts.test/stable-old",
		"oci://registry.test:5000/team":        "oci://mirror.test/team",
		"oci://registry.test:5000/team/charts": "oci://mirror.test/team/charts",
		"git@git.test:org/repo.git":            "https://mirror.test/repo",
		"https://local.test":                   "https://local.test",
	} {
		if got := Mirrored(mappings, url); got != want {
			t.Errorf("%s gives %s, want %s", url, got, want)
		}
	}
}
