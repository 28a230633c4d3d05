package live

import (
	"strings"
	"unicode/utf8"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/secret"
)

// secrets knows the values of the exported and the rendered Secrets, as someone may have pasted one into another object.
type secrets struct {
	exported map[string]*secret.Values
	rendered map[*fleet.App]*secret.Values
}

func newSecrets(objects []*exported) *secrets {
	s := &secrets{exported: map[string]*secret.Values{}, rendered: map[*fleet.App]*secret.Values{}}
	for _, object := range objects {
		if object.key.GroupKind == manifest.Secret {
			s.inNamespace(object.key.Namespace).AddObject(object.body)
		}
	}
	return s
}

func (s *secrets) inNamespace(namespace string) *secret.Values {
	if s.exported[namespace] == nil {
		s.exported[namespace] = &secret.Values{}
	}
	return s.exported[namespace]
}

func (s *secrets) of(app *fleet.App) *secret.Values {
	if s.rendered[app] == nil {
		s.rendered[app] = &secret.Values{}
		for _, object := range app.Objects {
			if object.Body.GroupKind() == manifest.Secret {
				s.rendered[app].AddObject(object.Body)
			}
		}
	}
	return s.rendered[app]
}

// masked is the two sides of a diff, as far as they may be shown.
type masked struct {
	live, desired manifest.Map
	known         []*secret.Values
}

func (s *secrets) mask(c *candidate) masked {
	live, desired := secret.MaskDiff(c.result.Live, c.result.Desired, c.expected.Secrets())
	return masked{live, desired, []*secret.Values{s.inNamespace(c.live.key.Namespace), s.of(c.object.Owner)}}
}

// at returns a field of one side.
func (m masked) at(side manifest.Map, field string) (any, bool) {
	value, has := manifest.Lookup(side, field)
	return manifest.Transform(value, func(leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return leaf
		}
		for _, known := range m.known {
			text = known.Redact(text)
		}
		return text
	}), has
}

// maxShown is how many characters of a value are shown, and maxLead how many of them may come before what differs.
const (
	maxShown = 100
	maxLead  = 30
)

// values returns the two values of a field for a reader. Of a long text it shows where the two part.
func (m masked) values(field string) (live, desired string) {
	liveValue, isLive := m.at(m.live, field)
	desiredValue, isDesired := m.at(m.desired, field)
	liveText, isLiveText := liveValue.(string)
	desiredText, isDesiredText := desiredValue.(string)
	if isLiveText && isDesiredText {
		liveValue, desiredValue = fromDifference(liveText, desiredText)
	}
	if isLive {
		live = clipped(manifest.Inline(liveValue))
	}
	if isDesired {
		desired = clipped(manifest.Inline(desiredValue))
	}
	return live, desired
}

// fromDifference leaves out the start that two long texts share.
func fromDifference(a, b string) (string, string) {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	start := max(shared-maxLead, strings.LastIndexByte(a[:shared], '\n')+1)
	if start == 0 || max(len(a), len(b)) <= maxShown {
		return a, b
	}
	for start < shared && !utf8.RuneStart(a[start]) {
		start++
	}
	return "…" + a[start:], "…" + b[start:]
}

func clipped(text string) string {
	if utf8.RuneCountInString(text) <= maxShown {
		return text
	}
	return string([]rune(text)[:maxShown]) + "…"
}

// quotable returns the live value of a field for a catalogue entry, with a stand-in for each text that is masked or long.
func (m masked) quotable(field string) any {
	value, _ := m.at(m.live, field)
	return manifest.Transform(value, func(leaf any) any {
		text, _ := leaf.(string)
		if strings.Contains(text, secret.Mask) || len(text) > maxShown {
			return standIn
		}
		return leaf
	})
}
