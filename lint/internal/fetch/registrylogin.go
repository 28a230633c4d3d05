package fetch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"helm.sh/helm/v3/pkg/helmpath"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// registryLogins are the user's logins to OCI registries, and the tokens that they have earned.
type registryLogins struct {
	stores []loginStore
	tokens auth.Cache
	logins memo[auth.Credential]
	// problems maps a registry to why a store could not be asked about it.
	problems sync.Map
}

type loginStore struct {
	owner string
	store credentials.Store
	err   error
}

func loadRegistryLogins() *registryLogins {
	helmConfig := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))
	// "helm registry login" uses the system's key chain when its file names no other place.
	_, missing := os.Stat(helmConfig)
	helm, helmErr := credentials.NewStore(helmConfig, credentials.StoreOptions{DetectDefaultNativeStore: missing == nil})
	docker, dockerErr := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	return &registryLogins{
		stores: []loginStore{{"Helm's", helm, helmErr}, {"Docker's", docker, dockerErr}},
		tokens: auth.NewCache(),
	}
}

// credential never fails over a broken store or helper: public charts need neither.
func (l *registryLogins) credential(ctx context.Context, registry string) (auth.Credential, error) {
	return l.logins.get(ctx, registry, func() (auth.Credential, error) {
		for _, candidate := range l.stores {
			login, err := auth.EmptyCredential, candidate.err
			if err == nil {
				login, err = credentials.Credential(candidate.store)(ctx, registry)
			}
			if err != nil { // Its text may quote the login.
				l.problems.Store(registry, candidate.owner+" registry configuration or its credential helper does not work")
			} else if login != auth.EmptyCredential {
				return login, nil
			}
		}
		return auth.EmptyCredential, ctx.Err()
	})
}

// advice says what to do when a registry refuses.
func (l *registryLogins) advice(registry string) string {
	advice := fmt.Sprintf("check the name, and log in with \"helm registry login %s\" or \"docker login %s\"", registry, registry)
	if problem, ok := l.problems.Load(registry); ok {
		return fmt.Sprintf("%s (%s)", advice, problem)
	}
	return advice
}
