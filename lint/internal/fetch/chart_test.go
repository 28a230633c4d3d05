package fetch

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/lint/internal/source"
)

// chartFolder is a Helm repository on disk, with versions of the chart "demo".
type chartFolder struct {
	http.Handler
	t       *testing.T
	dir     string
	entries string
}

func newChartFolder(t *testing.T, versions ...string) *chartFolder {
	dir := t.TempDir()
	folder := &chartFolder{Handler: http.FileServer(http.Dir(dir)), t: t, dir: dir}
	for _, version := range versions {
		folder.publish(version)
	}
	return folder
}

func (c *chartFolder) write(name, text string) { writeFile(c.t, filepath.Join(c.dir, name), text) }

func (c *chartFolder) publish(version string) {
	archive := chartOf(c.t, version)
	c.write("demo-"+version+".tgz", string(archive))
	c.list(version, "demo-"+version+".tgz", strings.TrimPrefix(digestOf(archive), "sha256:"))
}

func (c *chartFolder) list(version, location, digest string) {
	c.entries += fmt.Sprintf("  - {name: demo, version: %s, urls: [%q], digest: %q}\n", version, location, digest)
	c.write("index.yaml", "apiVersion: v1\nentries:\n  demo:\n"+c.entries)
}

func demo(repository, version string) source.Remote { return source.Chart(repository, "demo", version) }

func (m *machine) addRepository(url, settings string) {
	m.write("helm/repositories.yaml", fmt.Sprintf("repositories:\n- {name: private, url: %q, %s}\n", url, settings))
}

const repositoryLogin = "username: " + testUser + ", password: " + testPassword

func TestChartVersions(t *testing.T) {
	m := newMachine(t)
	repository := serve(t, newChartFolder(t, "1.2.0", "1.10.0", "1.2.5", "v2.0.0", "2.1.0-rc.1", "0.10", "0.10.3", "1.3.0+build.7"))
	for asked, want := range map[string]string{
		"1.2.0": "1.2.0", "v1.2.0": "1.2.0", "2.0.0": "v2.0.0", "0.10": "0.10", "1.2": "1.2.5", "1.3.0": "1.3.0+build.7",
		"1.x": "1.10.0", "~1.2.0": "1.2.5", ">=1.0.0 <1.3.0": "1.2.5", "": "v2.0.0", "*": "v2.0.0", ">=2.0.0-0": "2.1.0-rc.1",
	} {
		m.fetches(demo(repository.URL, asked), want)
		m.holds(demo(repository.URL, asked), "Chart.yaml", "version: "+want)
	}
	m.fails(demo(repository.URL, "9.9.9"), `no version matches "9.9.9"`, "2.1.0-rc.1")
	m.fails(demo(repository.URL, "main"), "neither a version nor a range")
	m.fails(source.Chart(repository.URL, "other", "1.2.0"), `no chart named "other"`)
	m.fails(demo(repository.URL+"/wrong", "1.2.0"), "404", "check that this is a Helm repository")
	m.fails(demo("s3://bucket/charts", "1.2.0"), "not http or https")
}

func TestExactVersionsAreSkippedAndRangesResolvedAgain(t *testing.T) {
	m := newMachine(t)
	folder := newChartFolder(t, "1.2.0")
	repository := serve(t, folder)
	if m.fetches(demo(repository.URL, "1.2.0"), "1.2.0").Cached || !m.fetches(demo(repository.URL, "1.2.0"), "1.2.0").Cached {
		t.Error("only the second run should find the chart cached")
	}
	repository.expect(t, "/", 2)
	for _, version := range []string{"1.x", "1.2"} {
		m.fetches(demo(repository.URL, version), "1.2.0")
		if again := m.fetches(demo(repository.URL, version), "1.2.0"); again.Cached || !again.Unchanged {
			t.Errorf("%s: %+v, want only Unchanged", version, again)
		}
	}
	repository.expect(t, ".tgz", 3)
	folder.publish("1.2.1")
	m.fetches(demo(repository.URL, "1.2"), "1.2.1")
	m.fetches(demo(repository.URL, "1.x"), "1.2.1")
	m.holds(demo(repository.URL, "1.x"), "Chart.yaml", "1.2.1")
}

func TestIndexIsDownloadedOncePerFetcher(t *testing.T) {
	m := newMachine(t)
	repository := serve(t, newChartFolder(t, "1.0.0", "2.0.0", "3.0.0"))
	fetcher := New(m.options)
	for _, remotes := range [][]source.Remote{{demo(repository.URL, "1.0.0"), demo(repository.URL, "2.0.0")}, {demo(repository.URL+"/", "3.x")}} {
		for _, result := range fetcher.Fetch(t.Context(), remotes) {
			must(t, result.Err)
		}
	}
	repository.expect(t, "index.yaml", 1)
}

func TestIndexForms(t *testing.T) {
	var large strings.Builder
	large.WriteString("apiVersion: v1\nentries:\n  demo:\n  - {version: 1.0.0, urls: [demo-1.0.0.tgz]}\n  other:\n")
	for i := range 20000 {
		fmt.Fprintf(&large, "  - {version: 1.0.%d, urls: [other.tgz], description: %s}\n", i, strings.Repeat("x", 300))
	}
	for name, text := range map[string]string{
		"JSON":        "{\n\t\"apiVersion\": \"v1\", \"entries\": {\"demo\": [null, {\"version\": 3}, {\"version\": \"1.0.0\", \"urls\": [\"demo-1.0.0.tgz\"]}]}}",
		"bad entries": "apiVersion: v1\nentries:\n  odd: 1\n  demo:\n  - null\n  - {version: 2.0.0}\n  - {version: [3], urls: x}\n  - {version: 1.0.0, urls: [/demo-1.0.0.tgz]}\n",
		"large":       large.String(),
	} {
		t.Run(name, func(t *testing.T) {
			folder := newChartFolder(t, "1.0.0")
			folder.write("index.yaml", text)
			newMachine(t).fetches(demo(serve(t, folder).URL, "*"), "1.0.0")
		})
	}
	for _, text := range []string{"<html>Sign in</html>", "entries: {}", "a: [b"} {
		folder := newChartFolder(t)
		folder.write("index.yaml", text)
		newMachine(t).fails(demo(serve(t, folder).URL, "*"), "is not a Helm repository's index")
	}
}

func TestRelativeURLKeepsPathAndQuery(t *testing.T) {
	m := newMachine(t)
	repository := serve(t, http.StripPrefix("/team/charts", newChartFolder(t, "1.0.0")))
	m.fetches(demo(repository.URL+"/team/charts?auth=s3cret", "1.0.0"), "1.0.0")
	if got := repository.seen()[1].RequestURI; got != "/team/charts/demo-1.0.0.tgz?auth=s3cret" {
		t.Errorf("asked for %s", got)
	}
	m.fails(demo(repository.URL+"/gone?auth=s3cret", "1.0.0"), "404")
}

func TestArchiveLabelledAsGzipEncoded(t *testing.T) {
	folder := newChartFolder(t, "1.0.0")
	repository := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		folder.ServeHTTP(w, r)
	}))
	newMachine(t).fetches(demo(repository.URL, "1.0.0"), "1.0.0")
}

func TestBadArchivesAreNotStored(t *testing.T) {
	m := newMachine(t)
	folder := newChartFolder(t, "1.0.0")
	folder.write("demo-1.0.0.tgz", string(chartOf(t, "6.6.6")))
	for version, content := range map[string]string{
		"2.0.0": "<html>",
		"3.0.0": string(tgzOf(t, map[string]string{"demo/README": ""})),
		"4.0.0": string(tgzOf(t, map[string]string{"../Chart.yaml": ""})),
	} {
		folder.write(version, content)
		folder.list(version, version, "")
	}
	folder.list("5.0.0", "file:///demo.tgz", "")
	repository := serve(t, folder)
	m.fails(demo(repository.URL, "1.0.0"), "but the index gives sha256:")
	repository.expect(t, "demo-1.0.0.tgz", 1)
	m.fails(demo(repository.URL, "2.0.0"), "not a gzipped archive")
	m.fails(demo(repository.URL, "3.0.0"), "no Chart.yaml")
	m.fails(demo(repository.URL, "4.0.0"), "outside the archive")
	m.fails(demo(repository.URL, "5.0.0"), "not http or https")
	if files := m.cacheFiles(); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}
}

func TestRepositoryLogin(t *testing.T) {
	m := newMachine(t)
	repository := serve(t, basicAuth(newChartFolder(t, "1.0.0")))
	m.fails(demo(repository.URL, "1.0.0"), "401", "helm repo add")
	repository.expect(t, "index.yaml", 1)
	m.fails(demo(repository.withLogin("s3cret-wrong"), "1.0.0"), "401", "check the login")
	m.fails(demo(repository.withLogin("s3cret/unescaped"), "1.0.0"), "percent-encoded")
	m.fetches(demo(repository.withLogin(testPassword), "1.0.0"), "1.0.0")

	m.write("helm/repositories.yaml", "repositories: "+testPassword)
	m.fails(demo(repository.URL, "1.0.0"), "not a valid list")
	m.addRepository(repository.URL+"/", repositoryLogin)
	m.fetches(demo(repository.URL, "1.0.0"), "1.0.0")
	for _, alias := range []string{"@private", "alias:private"} {
		remote := source.Remote{Kind: source.ChartRemote, URL: alias, Chart: "demo", Version: "^1"}
		m.fetches(remote, "1.0.0")
		m.holds(remote, "Chart.yaml", "1.0.0")
	}
	m.fails(source.Remote{Kind: source.ChartRemote, URL: "@unknown", Chart: "demo"}, "helm repo add unknown")
}

func TestRepositoryLoginStaysWithItsServer(t *testing.T) {
	m := newMachine(t)
	second := serve(t, newChartFolder(t, "1.0.0", "2.0.0"))
	folder := newChartFolder(t)
	folder.list("1.0.0", second.URL+"/demo-1.0.0.tgz", "")
	folder.list("2.0.0", "demo-2.0.0.tgz", "")
	routes := http.NewServeMux()
	routes.Handle("/index.yaml", folder)
	routes.Handle("/", redirectTo(second))
	first := serve(t, basicAuth(routes))
	m.addRepository(first.URL, repositoryLogin)
	for _, address := range []string{first.URL, first.withLogin(testPassword) + "?token=s3cret"} {
		m.fetches(demo(address, "1.0.0"), "1.0.0")
		m.fetches(demo(address, "2.0.0"), "2.0.0")
	}
	m.fetches(demo(second.URL, "1.0.0"), "1.0.0")
	second.expectNoCredentials(t)
}

func TestPassCredentialsAll(t *testing.T) {
	m := newMachine(t)
	third := serve(t, newChartFolder(t, "1.0.0"))
	folder := newChartFolder(t)
	folder.list("1.0.0", serve(t, basicAuth(redirectTo(third))).URL+"/demo-1.0.0.tgz", "")
	first := serve(t, basicAuth(folder))
	m.addRepository(first.URL, repositoryLogin)
	m.fails(demo(first.URL, "1.0.0"), "401", "--pass-credentials")
	m.addRepository(first.URL, repositoryLogin+", pass_credentials_all: true")
	m.fetches(demo(first.URL, "1.0.0"), "1.0.0")
	third.expectNoCredentials(t)
}

func TestMirror(t *testing.T) {
	m := newMachine(t)
	original := serve(t, http.NotFoundHandler())
	folder := newChartFolder(t, "1.0.0")
	folder.write("releases/demo.tgz", string(chartOf(t, "2.0.0")))
	folder.list("2.0.0", original.URL+"/charts/releases/demo.tgz", "")
	mirror := serve(t, http.StripPrefix("/proxy", folder))
	m.options.Mappings = []source.Mapping{{URL: original.URL + "/charts", Mirror: mirror.URL + "/proxy"}}
	for _, version := range []string{"1.0.0", "2.0.0"} {
		remote := demo(original.withLogin(testPassword)+"/charts", version)
		m.fetches(remote, version)
		m.holds(remote, "Chart.yaml", version)
	}
	original.expect(t, "/", 0)
	mirror.expectNoCredentials(t)
}

func pemOf(kind string, data []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
}

func serveTLS(t *testing.T, handler http.Handler, config *tls.Config) *server {
	s := unstarted(t, handler)
	s.TLS, s.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	s.StartTLS()
	return s
}

func TestRepositoryCertificates(t *testing.T) {
	m := newMachine(t)
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)

	second := serveTLS(t, newChartFolder(t, "2.0.0"), &tls.Config{ClientAuth: tls.RequestClientCert})
	folder := newChartFolder(t, "1.0.0")
	folder.list("2.0.0", second.URL+"/demo-2.0.0.tgz", "")
	first := serveTLS(t, folder, &tls.Config{ClientAuth: tls.RequireAnyClientCert})
	authority := fmt.Sprintf("caFile: %q", m.write("ca.pem", pemOf("CERTIFICATE", first.Certificate().Raw)))
	identity := fmt.Sprintf("certFile: %q, keyFile: %q", m.write("cert.pem", pemOf("CERTIFICATE", certificate)), m.write("key.pem", pemOf("PRIVATE KEY", key)))

	m.fails(demo(first.URL, "1.0.0"), "certificate", "--ca-file")
	m.addRepository(first.URL, authority)
	m.fails(demo(first.URL, "1.0.0"), "/index.yaml")
	m.addRepository(first.URL, identity+", insecure_skip_tls_verify: true")
	m.fetches(demo(first.URL, "1.x"), "1.0.0")
	m.fails(demo(first.URL, "2.0.0"), "--ca-file")
	m.addRepository(first.URL, identity+", "+authority)
	m.fetches(demo(first.URL, "2.0.0"), "2.0.0")
	if len(second.seen()[0].TLS.PeerCertificates) > 0 {
		t.Error("the second server saw the client certificate")
	}
}

func TestRedirectToPlainHTTPIsRefused(t *testing.T) {
	m := newMachine(t)
	plain := serve(t, newChartFolder(t, "1.0.0"))
	secure := serveTLS(t, redirectTo(plain), nil)
	m.addRepository(secure.URL, "insecure_skip_tls_verify: true")
	m.fails(demo(secure.URL, "1.0.0"), "from HTTPS to plain HTTP")
	plain.expect(t, "/", 0)
}
