// Package gather groups the items of a list by a key.
package gather

// By returns the items that share a key, in the order in which the keys first appear.
func By[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, isKnown := index[k]
		if !isKnown {
			i = len(groups)
			index[k] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
