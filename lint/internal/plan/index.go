package plan

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
)

// maxProviders bounds the work for one need. What more Applications than this provide is taken to be there.
const maxProviders = 50

// providerIndex is all that some Applications bring.
type providerIndex struct {
	providers  map[providerKey][]*provider
	installers []installer
	// unrendered holds the Applications that may bring anything.
	unrendered []*fleet.App
}

type providerKey struct {
	need Need
	name string
}

// indexIn returns the index under a key, which it adds if need be.
func indexIn[K comparable](all map[K]*providerIndex, key K) *providerIndex {
	if all[key] == nil {
		all[key] = &providerIndex{providers: map[providerKey][]*provider{}}
	}
	return all[key]
}

func (x *providerIndex) add(providers []provider) {
	for i, added := range providers {
		key := providerKey{added.need, added.name}
		x.providers[key] = append(x.providers[key], &providers[i])
	}
}

// matching returns the providers that meet a consumer's need, or more than maxProviders of them.
func (x *providerIndex) matching(c *consumer, need Need) []*provider {
	named := func(name string) []*provider {
		providers := x.providers[providerKey{need, name}]
		return providers[:min(len(providers), maxProviders+1)]
	}
	switch need {
	case Namespace:
		return named(c.namespace)
	case Kind:
		return slices.Concat(named(c.kind.String()), named(c.kind.Group))
	}
	webhooks := slices.Concat(named(c.kind.String()), named(c.kind.Group), named("*"))
	return slices.DeleteFunc(webhooks, func(candidate *provider) bool {
		return candidate.webhook != nil && !candidate.webhook.matches(c.kind.Kind, c.namespace)
	})
}
