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
	fleet    *fleet.Fleet
	exported map[string]*secret.Values
	rendered map[*fleet.App]*secret.Values
}

func newSecrets(all *fleet.Fleet, objects []*exported) *secrets {
	s := &secrets{fleet: all, exported: map[string]*secret.Values{}, rendered: map[*fleet.App]*secret.Values{}}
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
	live, desired := secret.MaskDiff(c.live.key.GroupKind, c.result.Live, c.result.Desired, nil)
	if c.live.key.GroupKind == manifest.Secret {
		return masked{live: live, desired: desired} // Nothing of it is left to redact.
	}
	known := []*secret.Values{s.inNamespace(c.live.key.Namespace), s.of(c.object.Owner)}
	// An Application's values may hold what its chart puts into a Secret.
	if child := s.fleet.DefinedBy(c.object); child != nil {
		known = append(known, s.of(child))
	}
	return masked{live, desired, known}
}

// at returns a field of one side.
func (m masked) at(side manifest.Map, field string) (any, bool) {
	value, has := manifest.Lookup(side, field)
	parent, _ := manifest.Lookup(side, manifest.Parent(field))
	if _, isItem := parent.([]any); isItem && value == nil {
		return nil, false // It keeps the place of an item that only the other side has.
	}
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

// values returns the two values of a field for a reader. Of long ones it shows where the two part.
func (m masked) values(field string) (live, desired string) {
	liveValue, isLive := m.at(m.live, field)
	desiredValue, isDesired := m.at(m.desired, field)
	liveText, isLiveText := liveValue.(string)
	desiredText, isDesiredText := desiredValue.(string)
	if isLiveText && isDesiredText {
		liveText, desiredText = fromDifference(liveText, desiredText)
		return clipped(manifest.Inline(liveText)), clipped(manifest.Inline(desiredText))
	}
	if isLive {
		live = manifest.Inline(liveValue)
	}
	if isDesired {
		desired = manifest.Inline(desiredValue)
	}
	live, desired = fromDifference(live, desired)
	return clipped(live), clipped(desired)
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
