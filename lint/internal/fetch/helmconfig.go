package fetch

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v3/pkg/helmpath"
)

// helmRepository is an entry of the user's repositories.yaml.
type helmRepository struct {
	Name               string `yaml:"name"`
	URL                string `yaml:"url"`
	Username           string `yaml:"username"`
	Password           string `yaml:"password"`
	CertFile           string `yaml:"certFile"`
	KeyFile            string `yaml:"keyFile"`
	CAFile             string `yaml:"caFile"`
	Insecure           bool   `yaml:"insecure_skip_tls_verify"`
	PassCredentialsAll bool   `yaml:"pass_credentials_all"`
}

func loadHelmRepositories() ([]helmRepository, error) {
	name := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read Helm's repositories: %w", err)
	}
	var file struct {
		Repositories []helmRepository `yaml:"repositories"`
	}
	if yaml.Unmarshal(text, &file) != nil { // The parser's error may quote a password.
		return nil, fmt.Errorf("%s is not a valid list of Helm repositories; \"helm repo list\" shows why", name)
	}
	return file.Repositories, nil
}

// aliasOf returns the name in "@name" or "alias:name".
func aliasOf(repository string) (string, bool) {
	if name, ok := strings.CutPrefix(repository, "@"); ok {
		return name, true
	}
	return strings.CutPrefix(repository, "alias:")
}

func (f *Fetcher) repositoryNamed(alias string) (helmRepository, error) {
	repositories, err := f.repositories()
	if err != nil {
		return helmRepository{}, err
	}
	for _, repository := range repositories {
		if repository.Name == alias {
			return repository, nil
		}
	}
	return helmRepository{}, fmt.Errorf("no Helm repository is named %q here; run \"helm repo add %s URL\", or write the URL in Chart.yaml", alias, alias)
}

// repositoryAt returns the user's settings for a URL, or none. Of several entries, one with a login wins.
func (f *Fetcher) repositoryAt(address *url.URL) (helmRepository, error) {
	repositories, err := f.repositories()
	var found helmRepository
	for _, repository := range repositories {
		known, _, err := parseWebURL(repository.URL)
		if err != nil || originOf(known) != originOf(address) || strings.TrimRight(known.Path, "/") != strings.TrimRight(address.Path, "/") {
			continue
		}
		if found.URL == "" || found.login() == nil && repository.login() != nil {
			found = repository
		}
	}
	return found, err
}

func (r helmRepository) login() *url.Userinfo {
	if r.Username != "" || r.Password != "" {
		return url.UserPassword(r.Username, r.Password)
	}
	_, login, _ := parseWebURL(r.URL) // A bad URL holds no login.
	return login
}

// secure gives a site the entry's TLS settings. Other servers get its CA, but neither its certificate nor its leniency.
func (r helmRepository) secure(s site) (site, error) {
	if r.CAFile == "" && r.CertFile == "" && !r.Insecure {
		return s, nil
	}
	var roots *x509.CertPool
	if r.CAFile != "" {
		text, err := os.ReadFile(r.CAFile)
		if err != nil {
			return s, fmt.Errorf("the caFile of Helm repository %q: %w", r.Name, err)
		}
		if roots, err = x509.SystemCertPool(); err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM(text) {
			return s, fmt.Errorf("the caFile of Helm repository %q holds no certificate", r.Name)
		}
	}
	own := &tls.Config{RootCAs: roots, InsecureSkipVerify: r.Insecure}
	if r.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(r.CertFile, cmp.Or(r.KeyFile, r.CertFile))
		if err != nil {
			return s, fmt.Errorf("the client certificate of Helm repository %q: %w", r.Name, err)
		}
		own.Certificates = []tls.Certificate{certificate}
	}
	s.own, s.other = s.own.Clone(), s.other.Clone()
	s.own.TLSClientConfig, s.other.TLSClientConfig = own, &tls.Config{RootCAs: roots}
	return s, nil
}
