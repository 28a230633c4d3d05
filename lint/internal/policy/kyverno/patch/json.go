package patch

import (
	"errors"
	"fmt"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// maxCopied bounds what the copy operations of one patch may add, in bytes.
const maxCopied = 1 << 20

// JSON applies a patchesJson6902. Like Kyverno, it makes the parents that an addition lacks, and passes over a removal
// of what is not there.
func JSON(object policy.Object, text string, budget *value.Budget) (manifest.Object, error) {
	if !budget.Spend(len(text)) {
		return nil, value.ErrSpent
	}
	parsed, err := manifest.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("patchesJson6902 is not YAML: %w", err)
	}
	if parsed == nil {
		return object.Body, nil
	}
	if err := checkOperations(parsed, object, budget); err != nil {
		return nil, err
	}
	operations, err := jsonpatch.DecodePatch(manifest.JSON(parsed))
	if err != nil {
		return nil, fmt.Errorf("failed to decode patches: %w", err)
	}
	document := manifest.JSON(manifest.Map(object.Body))
	if !budget.SpendText(len(document) * (1 + len(operations))) {
		return nil, value.ErrSpent
	}
	patched, err := apply(operations, document)
	if _, isTooLarge := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); isTooLarge {
		return nil, value.ErrSpent
	}
	if err != nil {
		return nil, err
	}
	result, err := manifest.FromJSON(patched)
	entries, isMap := result.(manifest.Map)
	if err != nil || !isMap {
		return nil, errors.New("the patch leaves no object")
	}
	return entries, nil
}

func apply(operations jsonpatch.Patch, document []byte) (patched []byte, err error) {
	defer func() {
		if recover() != nil {
			err = value.Unsupported("a patch on which Kyverno panics")
		}
	}()
	return operations.ApplyWithOptions(document, &jsonpatch.ApplyOptions{
		SupportNegativeIndices:   true,
		AllowMissingPathOnRemove: true,
		EnsurePathExistsOnAdd:    true,
		AccumulatedCopySizeLimit: maxCopied,
	})
}

// checkOperations returns an unknown that an operation reads, and pays for the lists that it may fill up to an index.
func checkOperations(parsed any, object policy.Object, budget *value.Budget) error {
	if err := budget.Known(parsed); err != nil {
		return err
	}
	for _, operation := range manifest.Maps(manifest.Map{"": parsed}, "") {
		path := manifest.String(operation, "path")
		for _, key := range manifest.Keys(path) {
			index, _ := strconv.Atoi(key)
			if !budget.Spend(1 + max(0, index)) {
				return value.ErrSpent
			}
		}
		read, reads := operation["from"].(string)
		if operation["op"] == "test" {
			read = path
		} else if !reads {
			continue
		}
		found, _ := manifest.Lookup(value.Mask(object), read)
		if err := budget.Known(found); err != nil {
			return err
		}
	}
	return nil
}
