package rego

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/synclint/synclint/lint"
)

// loadData gives the run its store, and adds what is in it to the cache's key.
func (r *run) loadData() error {
	var data map[string]any
	if r.reads.packages != nil {
		all, err := r.repository.Data()
		if err != nil {
			return err
		}
		if err := r.reads.checkData(all); err != nil {
			return err
		}
		data = r.reads.partOf(all)
	}
	if len(data) > 0 {
		sum := sha256.Sum256(fmt.Appendf(nil, "%#v", data))
		r.key = append(r.key, sum[:]...)
	}
	r.store = newStore(data)
	return nil
}

// checkData refuses a key that a package would shadow, and a reference to a key that no file has, with which a policy
// would never fire. data is nil if the configuration names no files.
func (r reads) checkData(data map[string]any) error {
	if data == nil {
		return nil
	}
	keys := slices.Sorted(maps.Keys(data))
	for _, key := range keys {
		if r.packages[key] {
			return fmt.Errorf("data: the key %q is also the name of a Rego package; rename one of them", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.dataKeys)) {
		if !slices.Contains(keys, key) {
			hint := cmp.Or(lint.DidYouMean(key, keys), "; they have "+cmp.Or(strings.Join(keys, ", "), "none"))
			return fmt.Errorf("%s: the data files have no key %q%s", r.dataKeys[key], key, hint)
		}
	}
	return nil
}

// partOf returns the keys that are read, so that a change to another leaves the cache as it is.
func (r reads) partOf(data map[string]any) map[string]any {
	part := maps.Clone(data)
	maps.DeleteFunc(part, func(key string, _ any) bool { return !r.anyData && r.dataKeys[key] == "" })
	return part
}

func newStore(data map[string]any) storage.Store {
	return inmem.NewFromASTObject(newEncoder().object(data).Value.(ast.Object))
}
