package catalogue

import (
	"fmt"
	"sort"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// VersionSteps maps chart versions to product versions: pairs "chart=product" between spaces, oldest chart first. Each
// holds up to the next, and the last holds for the rest of its chart's minor version. It stays text so that hundreds of
// steps cost nothing until their chart is met.
type VersionSteps string

type step struct{ chart, product *semver.Version }

// Validate reports the first pair that cannot be read or is out of order. Such steps map no version at all.
func (s VersionSteps) Validate() error {
	_, err := s.parse()
	return err
}

func (s VersionSteps) parse() ([]step, error) {
	var steps []step
	for pair := range strings.FieldsSeq(string(s)) {
		left, right, _ := strings.Cut(pair, "=")
		chart, chartErr := semver.StrictNewVersion(left)
		product, productErr := semver.StrictNewVersion(right)
		if chartErr != nil || productErr != nil {
			return nil, fmt.Errorf("%q is not a pair of versions such as 2.6.0=1.8.0", pair)
		}
		if len(steps) > 0 && !chart.GreaterThan(steps[len(steps)-1].chart) {
			return nil, fmt.Errorf("%q is out of order: list the oldest chart first", pair)
		}
		steps = append(steps, step{chart, product})
	}
	return steps, nil
}

func (s VersionSteps) at(chart *semver.Version) *semver.Version {
	pairs := strings.Fields(string(s))
	// There may be hundreds, so only those on the way are parsed. Validate tells of an error.
	next := sort.Search(len(pairs), func(i int) bool {
		steps, err := VersionSteps(pairs[i]).parse()
		return err != nil || chart.LessThan(steps[0].chart)
	})
	if next == 0 {
		return nil
	}
	steps, err := VersionSteps(pairs[next-1]).parse()
	if err != nil || next == len(pairs) && !sameMinor(chart, steps[0].chart) {
		return nil
	}
	return steps[0].product
}
