package verdict

import (
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"github.com/synclint/synclint/lint/internal/manifest"
)

var (
	encoding, _ = cbor.EncOptions{}.EncMode()
	decoding, _ = cbor.DecOptions{
		DefaultMapType:   reflect.TypeFor[manifest.Map](),
		IntDec:           cbor.IntDecConvertSignedOrFail,
		MaxArrayElements: 1 << 30,
		MaxMapPairs:      1 << 30,
		UTF8:             cbor.UTF8DecodeInvalid,
	}.DecMode()
)

// decode returns nil if the data is no verdict.
func decode(data []byte) *Verdict {
	v := &Verdict{}
	if decoding.Unmarshal(data, v) != nil {
		return nil
	}
	// JSON values have their whole numbers as ints.
	for _, drift := range v.Drift {
		for field, value := range drift.Values {
			drift.Values[field] = manifest.Normalize(value)
		}
	}
	for i, refusal := range v.Refusals {
		v.Refusals[i].Value = manifest.Normalize(refusal.Value)
	}
	return v
}
