package jmes

import (
	"crypto/md5"  //nolint:gosec // Policies ask for it by name.
	"crypto/sha1" //nolint:gosec // Likewise.
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blang/semver/v4"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

var functions = map[string]function{
	"length":            {takes: "slm", run: length, shallow: true},
	"keys":              {takes: "m", run: keys, shallow: true},
	"values":            {takes: "m", run: values, shallow: true},
	"items":             {takes: "ml s s", run: items, shallow: true},
	"lookup":            {takes: "ml sn", run: lookup, shallow: true},
	"contains":          {takes: "ls ?", run: contains},
	"label_match":       {takes: "m m", run: labelMatch},
	"object_from_lists": {takes: "l l", run: objectFromLists},

	"compare":           ofTwoTexts(strings.Compare),
	"equal_fold":        ofTwoTexts(strings.EqualFold),
	"trim_prefix":       ofTwoTexts(strings.TrimPrefix),
	"to_upper":          ofText(strings.ToUpper),
	"to_lower":          ofText(strings.ToLower),
	"path_canonicalize": ofText(func(text string) string { return path.Join(text) }),
	"base64_encode":     ofText(func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }),
	"sha256":            ofText(func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }),
	"sha1":              ofText(func(text string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(text))) }), //nolint:gosec // See the import.
	"md5":               ofText(func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }),  //nolint:gosec // See the import.
	"base64_decode":     {takes: "s", run: base64Decode},
	"trim":              {takes: "s s", run: trim},
	"join":              {takes: "s l", run: join},
	"split":             {takes: "s s", run: split},
	"replace":           {takes: "s s s n", run: replace},
	"replace_all":       {takes: "s s s", run: replace},
	"truncate":          {takes: "s n", run: truncate},
	"to_boolean":        {takes: "s", run: toBoolean},
	"parse_json":        {takes: "s", run: parseWith(manifest.FromJSON)},
	"parse_yaml":        {takes: "s", run: parseWith(manifest.Parse)},
	"pattern_match":     {takes: "s sn", run: patternMatch},
	"semver_compare":    {takes: "s s", run: semverCompare},
	"image_normalize":   {takes: "s", run: imageNormalize},
	"is_external_url":   {takes: "s", run: isExternalURL},

	"regex_match":               {takes: "s sn", run: regexMatch},
	"regex_replace_all":         {takes: "s sn sn", run: regexReplace(false)},
	"regex_replace_all_literal": {takes: "s sn sn", run: regexReplace(true)},

	"add":      arithmetic(add),
	"subtract": arithmetic(subtract),
	"multiply": arithmetic(multiply),
	"divide":   arithmetic(divide),
	"modulo":   arithmetic(modulo),
	"sum":      {takes: "l", run: sum},
	"round":    {takes: "n n", run: round},

	"time_since":    {takes: "s s s", run: timeSince},
	"time_parse":    {takes: "s s", run: timeParse},
	"time_add":      ofTimeAndDuration(timeAdd),
	"time_truncate": ofTimeAndDuration(timeTruncate),
	"time_utc":      ofTimes("s", timeUTC),
	"time_to_cron":  ofTimes("s", timeToCron),
	"time_diff":     ofTimes("s s", timeDiff),
	"time_before":   ofTimes("s s", timeBefore),
	"time_after":    ofTimes("s s", timeAfter),
	"time_between":  ofTimes("s s s", timeBetween),

	"time_now":     needing("", policy.MissingClock),
	"time_now_utc": needing("", policy.MissingClock),
	"random":       needing("s", policy.MissingValue),
}

func ofText(f func(string) string) function {
	return function{takes: "s", run: func(_ *Searcher, a arguments) (any, error) { return f(a.text(0)), nil }}
}

func ofTwoTexts[T any](f func(a, b string) T) function {
	return function{takes: "s s", run: func(_ *Searcher, a arguments) (any, error) { return f(a.text(0), a.text(1)), nil }}
}

func needing(takes string, kind policy.MissingKind) function {
	return function{takes: takes, run: func(*Searcher, arguments) (any, error) { return nil, value.Lacking(kind, "") }}
}

func length(_ *Searcher, a arguments) (any, error) {
	text, _ := a[0].(string)
	return utf8.RuneCountInString(text) + len(a.list(0)) + len(a.entries(0)), nil
}

func keys(_ *Searcher, a arguments) (any, error) {
	return asList(manifest.SortedKeys(a.entries(0))), nil
}

func values(_ *Searcher, a arguments) (any, error) { return valuesOf(a.entries(0)), nil }

func asList(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

func items(_ *Searcher, a arguments) (any, error) {
	pairs := []any{}
	for _, key := range manifest.SortedKeys(a.entries(0)) {
		pairs = append(pairs, manifest.Map{a.text(1): key, a.text(2): a.entries(0)[key]})
	}
	for i, item := range a.list(0) {
		pairs = append(pairs, manifest.Map{a.text(1): i, a.text(2): item})
	}
	return pairs, nil
}

func lookup(_ *Searcher, a arguments) (any, error) {
	_, inMap := a[0].(manifest.Map)
	_, byName := a[1].(string)
	if inMap != byName {
		return nil, errors.New("a map takes a string, and a list a number")
	}
	found, _ := manifest.Child(a[0], a.text(1))
	return found, nil
}

func contains(_ *Searcher, a arguments) (any, error) {
	if text, inText := a[0].(string); inText {
		part, isText := a[1].(string)
		return isText && strings.Contains(text, part), nil
	}
	return slices.ContainsFunc(a.list(0), func(item any) bool { return value.Equal(item, a[1]) }), nil
}

func labelMatch(_ *Searcher, a arguments) (any, error) {
	for key, wanted := range a.entries(0) {
		if label, exists := a.entries(1)[key]; !exists || !value.Equal(label, wanted) {
			return false, nil
		}
	}
	return true, nil
}

func objectFromLists(_ *Searcher, a arguments) (any, error) {
	entries := manifest.Map{}
	for i, key := range a.list(0) {
		if !slices.Contains([]string{"string", "number", "boolean"}, typeOf(key)) {
			return nil, errors.New("a key is no scalar")
		}
		entries[manifest.Text(key)] = nil
		if i < len(a.list(1)) {
			entries[manifest.Text(key)] = a.list(1)[i]
		}
	}
	return entries, nil
}

func base64Decode(_ *Searcher, a arguments) (any, error) {
	decoded, err := base64.StdEncoding.DecodeString(a.text(0))
	return string(decoded), err
}

func trim(s *Searcher, a arguments) (any, error) {
	if !s.Budget.SpendText(len(a.text(0)) * len(a.text(1))) {
		return nil, value.ErrSpent
	}
	return strings.Trim(a.text(0), a.text(1)), nil
}

func join(s *Searcher, a arguments) (any, error) {
	if !s.Budget.SpendText(len(a.text(0)) * len(a.list(1))) {
		return nil, value.ErrSpent
	}
	return callStandard("join", a)
}

func split(s *Searcher, a arguments) (any, error) {
	if !s.Budget.Spend(strings.Count(a.text(0), a.text(1))) {
		return nil, value.ErrSpent
	}
	return asList(strings.Split(a.text(0), a.text(1))), nil
}

func replace(s *Searcher, a arguments) (any, error) {
	count := strings.Count(a.text(0), a.text(1))
	if len(a) > 3 && a.number(3) >= 0 {
		count = int(min(a.number(3), float64(count)))
	}
	if !s.Budget.SpendText(count * len(a.text(2))) {
		return nil, value.ErrSpent
	}
	return strings.Replace(a.text(0), a.text(1), a.text(2), count), nil
}

func truncate(_ *Searcher, a arguments) (any, error) {
	runes := []rune(a.text(0))
	return string(runes[:int(math.Max(0, math.Min(a.number(1), float64(len(runes)))))]), nil
}

func toBoolean(_ *Searcher, a arguments) (any, error) {
	word := strings.ToLower(a.text(0))
	if word != "true" && word != "false" {
		return nil, fmt.Errorf("%q is neither true nor false", a.text(0))
	}
	return word == "true", nil
}

func parseWith(parse func([]byte) (any, error)) func(*Searcher, arguments) (any, error) {
	return func(s *Searcher, a arguments) (any, error) {
		if !s.Budget.Spend(len(a.text(0))) {
			return nil, value.ErrSpent
		}
		parsed, err := parse([]byte(a.text(0)))
		if err != nil {
			return nil, err
		}
		return parsed, s.Budget.Known(parsed)
	}
}

func patternMatch(s *Searcher, a arguments) (any, error) {
	return s.Budget.Matches(a.text(0), a.text(1)), nil
}

func semverCompare(s *Searcher, a arguments) (any, error) {
	if !s.Budget.Spend(len(a.text(1))) {
		return nil, value.ErrSpent
	}
	version, _ := semver.Parse(a.text(0)) // Kyverno goes on with 0.0.0.
	return guarded(func() (any, error) {
		inRange, err := semver.ParseRange(a.text(1))
		return err == nil && inRange(version), err
	})
}

func imageNormalize(s *Searcher, a arguments) (any, error) {
	image, err := s.Registry.Parse(a.text(0))
	return image.String(), err
}

func isExternalURL(_ *Searcher, a arguments) (any, error) {
	parsed, err := url.Parse(a.text(0))
	if err != nil {
		return nil, err
	}
	address := net.ParseIP(parsed.Hostname())
	if address == nil {
		return nil, value.Lacking(policy.MissingCall, "DNS")
	}
	return !address.IsLoopback() && !address.IsPrivate(), nil
}
