package live

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/managed"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// candidate is a rendered object that an exported one may be, and the diff between the two.
type candidate struct {
	object *fleet.Object
	live   *exported

	expected verdict.Expectation
	options  diff.Options
	sides    diff.Observed
	result   diff.Result
	groups   []group
	notes    []NoteKind
	// failure is set if they could not be compared.
	failure Reason
}

// group is the fields that have one cause.
type group struct {
	Cause
	fields []string
	ignore []string
}

// maxFields bounds the fields that are named in one object, as explaining them is quadratic.
const maxFields = 200

func (c *candidate) compare(sites *site.Sites, live *exported) {
	// Kubernetes' patch libraries panic on some shapes that no API server would hold, such as a map for a merge key.
	defer func() {
		if recover() != nil {
			c.failure = Unmergeable
		}
	}()
	c.live = live
	if live.body.APIVersion() != c.object.Body.APIVersion() {
		c.failure = OtherAPI
		return
	}
	c.expected = verdict.Expect(sites, c.object)
	c.options = diff.OptionsFor(c.object.Owner, c.object)
	c.sides = c.expected.Against(target(c.object, live), live.body)
	c.sides.Managed = managed.Of(live.body)
	var err error
	if c.result, err = c.sides.Compare(c.options); err != nil {
		c.failure = Unmergeable
		return
	}
	c.result.Fields = coarsened(c.result.Fields, maxFields)
	c.note(NoManagedFields, len(c.sides.Managed.Entries) == 0)
	c.note(Untracked, live.mark.instance == "" && len(c.object.Marks()) > 0 && !c.object.Owner.StandIn.Exists())
	if len(c.result.Fields) == 0 {
		// An export may have thousands of objects, and nothing more is asked of this one.
		c.sides = diff.Observed{}
		c.result = diff.Result{}
		return
	}
	c.groups = c.explain(c.judgedFields())
	for i, g := range c.groups {
		if g.mayBeIgnored() {
			c.groups[i].ignore = c.narrowestIgnore(g)
		}
	}
}

func (c *candidate) note(kind NoteKind, applies bool) {
	if applies && !slices.Contains(c.notes, kind) {
		c.notes = append(c.notes, kind)
	}
}

// coarsened puts the deepest fields' parents in their place, until at most limit are left.
func coarsened(fields []string, limit int) []string {
	for len(fields) > limit {
		deepest := 0
		for _, field := range fields {
			deepest = max(deepest, strings.Count(field, "/"))
		}
		fields = slices.Clone(fields)
		for i, field := range fields {
			if strings.Count(field, "/") == deepest {
				fields[i] = manifest.Parent(field)
			}
		}
		fields = phrase.Distinct(fields)
	}
	return fields
}

// judgedFields returns the differing fields, without those whose desired value cannot be known or that Argo CD would
// not show.
func (c *candidate) judgedFields() []string {
	madeUp := slices.Concat(c.object.Unknown, c.object.MadeUp())
	return slices.DeleteFunc(slices.Clone(c.result.Fields), func(field string) bool {
		declared := c.declaredAt(field)
		isMadeUp := slices.ContainsFunc(madeUp, func(unknown string) bool { return manifest.Within(declared, unknown) })
		isUnknown := isMadeUp || c.isPlaceholder(declared)
		isDefault := !isUnknown && c.mayBeUnknownDefault(field)
		c.note(UnknownValues, isUnknown)
		c.note(UnknownDefaults, isDefault)
		// The dry run of server-side diff drops it again.
		isDropped := c.options.Mode == diff.ServerSide && c.wasDropped(field)
		return isUnknown || isDefault || isDropped
	})
}

// isPlaceholder reports whether a field of the manifest holds text that is replaced before Argo CD compares it.
func (c *candidate) isPlaceholder(declared string) bool {
	value, _ := manifest.Lookup(c.object.Body, declared)
	text, _ := value.(string)
	syntaxes := placeholder.Encrypted | placeholder.ValsReference
	if c.object.Body.GroupKind() == manifest.Secret {
		decoded, _ := base64.StdEncoding.DecodeString(text) // What is not base64 counts as it stands.
		text += "\n" + string(decoded)
		syntaxes |= placeholder.VaultPath
	}
	hasPlugin := func(source argocd.Source) bool { return source.Spec["plugin"] != nil }
	if slices.ContainsFunc(c.object.Owner.Sources(), hasPlugin) {
		syntaxes |= placeholder.VaultPath | placeholder.Variable | placeholder.Token
	}
	return placeholder.Has(text, syntaxes)
}

// mayBeUnknownDefault reports whether a field may be a default that the dry run of server-side diff would add too: only
// the cluster has it, inside a list of Argo CD's, in a kind whose schema is not at hand.
func (c *candidate) mayBeUnknownDefault(field string) bool {
	keys := manifest.Keys(field)
	if c.options.Mode != diff.ServerSide || c.sides.Schema != nil || manifest.Has(c.result.Desired, field) {
		return false
	}
	isInItem := slices.ContainsFunc(keys, manifest.IsIndex) && !manifest.IsIndex(keys[len(keys)-1])
	return isInItem && len(othersThanArgoCD(c.sides.Managed.Owners(c.result.Live, field))) == 0
}

// wasLastApplied reports whether the live object records this manifest, its metadata aside, as the last that was applied.
func (c *candidate) wasLastApplied() bool {
	last := diff.LastApplied(c.live.body)
	return last != nil && manifest.Equal(manifest.Remove(last, "/metadata"), manifest.Remove(c.object.Body, "/metadata"))
}

// mayHaveBeenApplied reports whether the live object can have come from this manifest: all that differs was written by
// others than Argo CD.
func (c *candidate) mayHaveBeenApplied() bool {
	isArgoCDs := func(g group) bool { return g.Kind == Unsynced || g.Kind == UnsyncedOrAdmitted || g.Kind == Shared }
	return c.failure == "" && !slices.ContainsFunc(c.groups, isArgoCDs)
}

// agreesWith reports whether two candidates differ from the live object in the same way.
func (c *candidate) agreesWith(other *candidate) bool {
	return c.failure == other.failure && manifest.Equal(c.result.Desired, other.result.Desired)
}

// differences returns the groups as a report has them.
func (c *candidate) differences(secrets *secrets) (differences []Difference) {
	if len(c.groups) == 0 {
		return nil
	}
	shown := secrets.mask(c)
	for _, g := range c.groups {
		d := Difference{
			App: c.object.Owner, Key: c.live.key, Object: c.object, File: c.live.file, Mode: c.options.Mode,
			Cause: g.Cause, Doubts: c.doubts(g), Ignore: g.ignore,
		}
		for _, field := range g.fields {
			live, desired := shown.values(field)
			d.Fields = append(d.Fields, Field{Pointer: field, Declared: c.declaredAt(field), Live: live, Desired: desired})
		}
		if g.Kind == UnknownController || g.Kind == UnknownWebhook {
			d.Change = c.change(g, shown)
		}
		differences = append(differences, d)
	}
	return differences
}

func (c *candidate) doubts(g group) (doubts []Doubt) {
	namesManagers := slices.ContainsFunc(c.options.Ignores, func(ignore argocd.Ignore) bool { return len(ignore.Managers) > 0 })
	if namesManagers && len(c.sides.Managed.Entries) == 0 {
		doubts = append(doubts, TrustedManager)
	}
	if c.options.Mode == diff.ServerSide && g.Kind == UnsyncedOrAdmitted {
		doubts = append(doubts, SameInDryRun)
	}
	if c.live.isTentative {
		doubts = append(doubts, OtherCluster)
	}
	return doubts
}
