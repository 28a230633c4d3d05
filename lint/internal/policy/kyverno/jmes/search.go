// Package jmes runs Kyverno's dialect of JMESPath.
//
// The parser and the standard functions are those of kyverno/go-jmespath. Its interpreter cannot be stopped, goes through
// maps in a random order, sorts its input in place and knows no unknown values, so the tree is walked here.
package jmes

import (
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/kyverno/go-jmespath"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

const (
	// maxQuery bounds the parser's recursion.
	maxQuery  = 16 << 10
	cacheSize = 256
)

// NotFoundError is a key that a map lacks. Unlike standard JMESPath, the dialect takes that for null only within an
// operator, a projection or a function call.
type NotFoundError struct{ Key string }

func (e NotFoundError) Error() string { return fmt.Sprintf("Unknown key %q in path", e.Key) }

// Variables is a document whose entries are computed when they are read.
type Variables interface {
	// Variable returns a NotFoundError for a name that it does not have.
	Variable(name string) (any, error)
}

// Read is a look at an entry of a map, which may lack it.
type Read struct {
	In  manifest.Map
	Key string
}

// Cache holds the parsed queries and regular expressions of one policy. It is safe for concurrent use.
type Cache struct {
	queries *lru.Cache[string, *jmespath.ASTNode]
	regexps *lru.Cache[string, *expression]
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	// Only a size below 1 is an error.
	queries, _ := lru.New[string, *jmespath.ASTNode](cacheSize)
	regexps, _ := lru.New[string, *expression](cacheSize)
	return &Cache{queries: queries, regexps: regexps}
}

// Searcher runs queries.
type Searcher struct {
	Cache    *Cache
	Budget   *value.Budget
	Registry Registry
	// Reads grows with each entry that a query looks at.
	Reads []Read
}

// Search returns what a query selects from a JSON value or from Variables. The result may be, or hold, a value.Unknown.
func (s *Searcher) Search(query string, document any) (any, error) {
	if !s.Budget.SpendText(len(query)) {
		return nil, value.ErrSpent
	}
	tree, isCached := s.Cache.queries.Get(query)
	if !isCached {
		var err error
		if tree, err = parse(query); err != nil {
			return nil, err
		}
		s.Cache.queries.Add(query, tree)
	}
	result, err := s.evaluate(tree, document)
	if s.Budget.IsSpent() {
		return nil, value.ErrSpent
	}
	if unknown, isUnknown := errors.AsType[value.Unknown](err); isUnknown {
		unknown.Opaque = true
		return unknown, nil
	}
	return result, err
}

// Check returns a query's syntax error.
func Check(query string) error {
	_, err := parse(query)
	return err
}

func parse(query string) (_ *jmespath.ASTNode, err error) {
	if len(query) > maxQuery {
		return nil, value.ErrSpent
	}
	defer func() {
		// The lexer reads past the end of some malformed queries.
		if recover() != nil {
			err = fmt.Errorf("incorrect query %s: it is malformed", query)
		}
	}()
	tree, err := jmespath.NewParser().Parse(query)
	if err != nil {
		return nil, fmt.Errorf("incorrect query %s: %w", query, err)
	}
	return &tree, nil
}
