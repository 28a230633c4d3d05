package value

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/synclint/synclint/internal/quantity"
)

// maxNumeral is the length of the longest text that is read as a quantity. Arithmetic on longer ones is not linear.
const maxNumeral = 100

// Quantity reads a text such as "500Mi".
func Quantity(text string) (resource.Quantity, bool) {
	if !startsLikeNumber(text) || len(text) > maxNumeral || strings.TrimSpace(text) != text {
		return resource.Quantity{}, false
	}
	return quantity.Parse(text)
}

// Duration reads a text such as "1h30m".
func Duration(text string) (time.Duration, bool) {
	if !startsLikeNumber(text) {
		return 0, false
	}
	duration, err := time.ParseDuration(text)
	return duration, err == nil
}

func startsLikeNumber(text string) bool {
	return text != "" && strings.IndexByte("0123456789+-.", text[0]) >= 0
}
