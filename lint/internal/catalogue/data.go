// Package catalogue holds what synclint knows about products whose CRDs are usually not in the repository: the scope
// and schemas of their kinds in each release, and which charts, manifests and OLM packages install them. It also
// holds what platforms have from the start, what objects need and make, and which kinds have a health check.
//
// Nothing is parsed until it is asked for, and every function is safe for concurrent use. What they return is shared:
// never change it.
package catalogue

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	yaml "go.yaml.in/yaml/v2"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
)

//go:embed data
var data embed.FS

var kinds = sync.OnceValue(func() store.Kinds { return must(store.ReadKinds(readData(store.KindsFile))) })

// histories and validations open each product's file on first use.
var (
	histories   = lazyHistories(store.HistoryFile)
	validations = lazyHistories(store.ValidationFile)
)

// Kinds returns the catalogued kinds, in no order.
func Kinds() []manifest.GroupKind { return slices.Collect(maps.Keys(kinds())) }

type historyByProduct map[string]func() *store.History

func lazyHistories(fileOf func(product string) string) func() historyByProduct {
	return sync.OnceValue(func() historyByProduct {
		open := historyByProduct{}
		for _, kind := range kinds() {
			if open[kind.Product] == nil {
				open[kind.Product] = sync.OnceValue(func() *store.History { return readHistory(fileOf(kind.Product)) })
			}
		}
		return open
	})
}

func readHistory(file string) *store.History { return must(store.ReadHistory(readData(file))) }

func readData(name string) string { return string(must(data.ReadFile("data/" + name))) }

// lazyYAML decodes an embedded file on first use.
func lazyYAML[T any](text []byte) func() *T {
	return sync.OnceValue(func() *T {
		value := new(T)
		return must(value, yaml.UnmarshalStrict(text, value))
	})
}

// must is for embedded data only. The tests read all of it, so no input can make this panic.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("the embedded catalogue is damaged: %v", err))
	}
	return value
}
