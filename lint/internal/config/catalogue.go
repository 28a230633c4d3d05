package config

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
)

// Products returns the user's products, and then the built-in ones.
func (c *Config) Products() []catalogue.Product {
	return slices.Concat(c.Catalogue.Products, catalogue.Products())
}

// Mutators returns the built-in mutators and the user's.
func (c *Config) Mutators() []mutator.Mutator {
	return extend(mutator.BuiltIn().Mutators, c.Catalogue.Mutators, func(m mutator.Mutator) string { return m.ID })
}

// Hazards returns the built-in hazards and the user's.
func (c *Config) Hazards() []mutator.Hazard {
	return extend(mutator.BuiltIn().Hazards, c.Catalogue.Hazards, func(h mutator.Hazard) string { return h.ID })
}

// extend adds the user's entries to the built-in ones. One with the same id replaces the built-in one.
func extend[T any](builtIn, own []T, id func(T) string) []T {
	kept := slices.DeleteFunc(slices.Clone(builtIn), func(entry T) bool {
		return slices.ContainsFunc(own, func(other T) bool { return id(other) == id(entry) })
	})
	return append(kept, own...)
}
