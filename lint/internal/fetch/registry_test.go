package fetch

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/synclint/synclint/lint/internal/source"
)

// testRegistry is a real registry with one repository, charts/demo. It pages its tags by two.
type testRegistry struct {
	t       *testing.T
	backend http.Handler
	tags    []string
}

func newRegistry(t *testing.T, chartVersions ...string) *testRegistry {
	r := &testRegistry{t: t, backend: registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
	for _, version := range chartVersions {
		r.pushChart(version)
	}
	return r
}

func (r *testRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if strings.HasSuffix(request.URL.Path, "/tags/list") {
		last := request.URL.Query().Get("last")
		request.URL.RawQuery = "n=2&last=" + last
		if next := slices.Index(r.tags, last) + 2; next < len(r.tags)-1 {
			w.Header().Set("Link", fmt.Sprintf(`<%s?last=%s>; rel="next"`, request.URL.Path, r.tags[next]))
		}
	}
	r.backend.ServeHTTP(w, request)
}

func (r *testRegistry) upload(method, path, mediaType string, data []byte) {
	request, answer := httptest.NewRequest(method, "/v2/charts/demo/"+path, bytes.NewReader(data)), httptest.NewRecorder()
	request.Header.Set("Content-Type", mediaType)
	if r.backend.ServeHTTP(answer, request); answer.Code != http.StatusCreated {
		r.t.Fatalf("upload to %s: %d %s", path, answer.Code, answer.Body)
	}
}

func (r *testRegistry) blob(mediaType string, data []byte) oci.Descriptor {
	r.upload(http.MethodPost, "blobs/uploads/?digest="+digestOf(data), "application/octet-stream", data)
	return oci.Descriptor{MediaType: mediaType, Digest: digest.FromBytes(data), Size: int64(len(data))}
}

// push returns the manifest's digest.
func (r *testRegistry) push(tag, configType string, layers ...oci.Descriptor) string {
	manifest := oci.Manifest{MediaType: oci.MediaTypeImageManifest, Config: r.blob(configType, []byte("{}")), Layers: layers}
	manifest.SchemaVersion = 2
	text, err := json.Marshal(manifest)
	must(r.t, err)
	r.upload(http.MethodPut, "manifests/"+tag, manifest.MediaType, text)
	r.tags = slices.Compact(slices.Sorted(slices.Values(append(r.tags, tag))))
	return digestOf(text)
}

func (r *testRegistry) pushChart(version string) string {
	return r.push(strings.ReplaceAll(version, "+", "_"), helmConfigType,
		r.blob("application/vnd.cncf.helm.chart.provenance.v1.prov", []byte("signed")), r.blob(helmChartType, chartOf(r.t, version)))
}

// bearerAuth hands out a token at /token to those whom mayPull accepts, and asks for it everywhere else.
func bearerAuth(mayPull func(*http.Request) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token" && mayPull(r) && r.URL.Query().Get("scope") == "repository:charts/demo:pull":
			_, _ = io.WriteString(w, `{"token": "s3cret-token"}`)
		case r.Header.Get("Authorization") == "Bearer s3cret-token":
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token",service="test",scope="repository:charts/demo:pull"`, r.Host))
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
}

func anyone(*http.Request) bool { return true }

func dockerConfig(host, password string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(testUser+":"+password)))
}

func TestRegistryChartVersions(t *testing.T) {
	m := newMachine(t)
	charts := newRegistry(t, "1.0.0", "1.2", "1.3.0+build.7", "1.4.0-rc.1", "2.0.0", "20240101", "v2.1.0")
	pinned := charts.pushChart("0.5.0")
	host := serve(t, bearerAuth(anyone, charts))
	address := host.host() + "/charts"
	for asked, want := range map[string]string{
		"1.0.0": "1.0.0", "1.2": "1.2", "1.3.0+build.7": "1.3.0+build.7", "1.x": "1.3.0+build.7", "": "v2.1.0", "~2.0": "2.0.0",
	} {
		m.fetches(demo(address, asked), want)
		m.holds(demo(address, asked), "Chart.yaml", "version: "+want)
	}
	for _, version := range []string{pinned, "0.5.0@" + pinned} {
		m.fetches(demo(address, version), pinned)
		m.holds(demo(address, version), "Chart.yaml", "0.5.0")
	}
	host.expect(t, "/blobs/", 8)
	if !m.fetches(demo(address, pinned), pinned).Cached || !m.fetches(demo(address, "1.2"), "1.2").Cached || !m.fetches(demo(address, "1.x"), "1.3.0+build.7").Unchanged {
		t.Error("a stored chart was not recognised")
	}
	host.expect(t, "/blobs/", 8)
	m.fails(demo(address, "9.0.0"), "no 9.0.0 in it", "check the version")
	m.fails(demo(address, "9.x"), `no version matches "9.x"`)
	m.fails(demo(address, "a/b c"), "not a tag, a range or a digest")
}

func TestArtifacts(t *testing.T) {
	m := newMachine(t)
	artifacts := newRegistry(t)
	manifests := func(text string) oci.Descriptor {
		return artifacts.blob(oci.MediaTypeImageLayerGzip, tgzOf(t, map[string]string{"./base/app.yaml": text}))
	}
	host := serve(t, artifacts)
	at := func(version string) source.Remote {
		return source.Repository("oci://"+host.host()+"/charts/demo", version)
	}

	m.fetches(at("1.0.0"), artifacts.pushChart("1.0.0"))
	m.holds(at("1.0.0"), "Chart.yaml", "1.0.0")
	m.fetches(at("legacy"), artifacts.push("legacy", helmConfigType, artifacts.blob(legacyHelmChartType, chartOf(t, "0.1.0"))))
	m.holds(at("legacy"), "Chart.yaml", "0.1.0")
	m.fetches(at("tar"), artifacts.push("tar", oci.MediaTypeEmptyJSON, artifacts.blob(oci.MediaTypeImageLayer, tarOf(t, map[string]string{"a.yaml": "plain"}))))
	m.holds(at("tar"), "a.yaml", "plain")
	for _, text := range []string{"first", "second"} {
		pushed := artifacts.push("latest", oci.MediaTypeEmptyJSON, manifests(text))
		if m.fetches(at("latest"), pushed).Unchanged || !m.fetches(at("latest"), pushed).Unchanged {
			t.Error("only the second run should find the tag unchanged")
		}
		m.holds(at("latest"), "base/app.yaml", text)
	}
	host.expect(t, "/blobs/", 5)

	artifacts.push("image", oci.MediaTypeImageConfig, manifests("a"), manifests("b"))
	m.fails(at("image"), "exactly one tar archive")
	m.fails(demo(host.host()+"/charts", "latest"), "not a Helm chart")
	artifacts.push("odd", helmConfigType, oci.Descriptor{MediaType: helmChartType, Digest: "md5:00"})
	m.fails(at("odd"), "the manifest is damaged")
	artifacts.push("huge", helmConfigType, artifacts.blob(helmChartType, make([]byte, 6000)))
	m.options.MaxDownload = 5000
	m.fails(at("huge"), "size limit of 5000 bytes")
}

func TestIndexThatPointsToARegistry(t *testing.T) {
	m := newMachine(t)
	charts := newRegistry(t, "1.0.0", "2.0.0+a", "4.0.0")
	manifestDigest := charts.pushChart("3.0.0")
	second := serve(t, charts)
	name := "oci://" + second.host() + "/charts/demo"
	folder := newChartFolder(t)
	folder.list("1.0.0", name+":1.0.0", digestOf(chartOf(t, "1.0.0")))
	folder.list("2.0.0+a", name, "")
	folder.list("3.0.0", name+":3.0.0", manifestDigest)
	folder.list("4.0.0", name+":4.0.0", digestOf([]byte("other")))
	repository := serve(t, basicAuth(folder))
	m.addRepository(repository.URL, repositoryLogin)
	for _, version := range []string{"1.0.0", "2.0.0+a", "3.0.0"} {
		m.fetches(demo(repository.URL, version), version)
		m.holds(demo(repository.URL, version), "Chart.yaml", version)
	}
	m.fails(demo(repository.URL, "4.0.0"), "does not have the digest")
	second.expectNoCredentials(t)
}

func TestRegistryLogins(t *testing.T) {
	for name, guard := range map[string]func(http.Handler) http.Handler{
		"basic":  basicAuth,
		"bearer": func(next http.Handler) http.Handler { return bearerAuth(loggedIn, next) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			host := serve(t, guard(newRegistry(t, "1.0.0"))).host()
			m.fails(demo(host+"/charts", "1.0.0"), "helm registry login "+host)
			m.fetches(demo(testUser+":"+testPassword+"@"+host+"/charts", "1.0.0"), "1.0.0")
			m.write("docker/config.json", dockerConfig(host, testPassword))
			m.fetches(demo(host+"/charts", "1.x"), "1.0.0")
			m.write("docker/config.json", dockerConfig(host, "s3cret-wrong"))
			m.fails(demo(host+"/charts", "1.0.0"), "401", "docker login")
			m.write("helm/registry/config.json", dockerConfig(host, testPassword))
			m.fetches(demo(host+"/charts", "1.0.0"), "1.0.0")
		})
	}
}

func TestDockerCredentialHelper(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the helper is a shell script")
	}
	m := newMachine(t)
	private, public := serve(t, bearerAuth(loggedIn, newRegistry(t, "1.0.0"))), serve(t, bearerAuth(anyone, newRegistry(t, "1.0.0")))
	m.write("docker/config.json", fmt.Sprintf(`{"credsStore": "synclint-absent", "credHelpers": {%q: "synclint-test"}}`, private.host()))
	m.fetches(demo(public.host()+"/charts", "1.0.0"), "1.0.0")
	m.fails(demo(private.host()+"/charts", "1.0.0"), "credential helper does not work")
	helper := m.write("bin/docker-credential-synclint-test", fmt.Sprintf("#!/bin/sh\necho '{\"Username\": %q, \"Secret\": %q}'\n", testUser, testPassword))
	t.Setenv("PATH", filepath.Dir(helper)+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.fetches(demo(private.host()+"/charts", "1.0.0"), "1.0.0")
}

func TestRegistryLoginStaysWithItsServer(t *testing.T) {
	m := newMachine(t)
	charts := newRegistry(t, "1.0.0")
	storage, other := serve(t, charts), serve(t, basicAuth(charts))
	routes := http.NewServeMux()
	routes.Handle("/", charts)
	routes.Handle("/v2/charts/demo/blobs/", redirectTo(storage))
	first := serve(t, bearerAuth(loggedIn, routes))
	m.write("docker/config.json", dockerConfig(first.host(), testPassword))
	m.fetches(demo(first.host()+"/charts", "1.0.0"), "1.0.0")
	m.fails(demo(other.host()+"/charts", "1.0.0"), "asks for a login")
	storage.expectNoCredentials(t)
	other.expectNoCredentials(t)
}

func TestRegistryRetriesAndVerifies(t *testing.T) {
	m := newMachine(t)
	charts := newRegistry(t, "1.0.0")
	flaky := serve(t, failingAtFirst(1, "/manifests/", answering(http.StatusBadGateway), failingAtFirst(1, "/blobs/", answering(http.StatusTooManyRequests), charts)))
	m.fetches(demo(flaky.host()+"/charts", "1.0.0"), "1.0.0")
	flaky.expect(t, "/manifests/", 3)
	lying := serve(t, failingAtFirst(1, "/blobs/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, len(chartOf(t, "1.0.0"))))
	}, charts))
	m.fails(demo(lying.host()+"/charts", "1.0.0"), "sent content with the digest")
}

func TestRegistryMirrorNeedsNoScheme(t *testing.T) {
	m := newMachine(t)
	original, mirror := serve(t, http.NotFoundHandler()), serve(t, newRegistry(t, "1.0.0"))
	m.options.Mappings = []source.Mapping{{URL: original.host() + "/upstream", Mirror: mirror.host() + "/charts"}}
	m.fetches(demo(original.host()+"/upstream", "1.0.0"), "1.0.0")
	original.expect(t, "/", 0)
}

type noNetwork struct{}

var errNoNetwork = errors.New("no network")

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) { return nil, errNoNetwork }

func TestPlainRegistriesOnlyOnLoopback(t *testing.T) {
	for address, want := range map[string]error{
		"http://registry.invalid/v2/": errPlainRegistry, "http://localhost.invalid/v2/": errPlainRegistry,
		"https://registry.invalid/v2/": errNoNetwork, "http://localhost:5000/v2/": errNoNetwork, "http://[::1]:5000/v2/": errNoNetwork,
	} {
		_, err := registryTransport{noNetwork{}}.RoundTrip(httptest.NewRequest(http.MethodGet, address, nil)) //nolint:bodyclose // There is never a response.
		if !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", address, err, want)
		}
	}
}
