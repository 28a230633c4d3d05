package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"
	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// Read parses a configuration strictly. Each line of the error starts with name and a line number.
func Read(name string, data []byte) (*Config, error) {
	text, _ := manifest.DecodeText(data)
	// This parser has the limits on aliases and nesting, and the better line numbers.
	if _, err := manifest.Parse(text); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, manifest.LineOfError(err), err)
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s:1: %w", name, err)
	}
	for len(document.Content) > 0 && document.Content[0].ShortTag() != "!!str" {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil || next.Content[0].ShortTag() != "!!null" {
			return nil, fmt.Errorf("%s:%d: the configuration must be one YAML document", name, max(next.Line, 1))
		}
	}
	config := &Config{Version: Version}
	if len(document.Content) == 0 {
		return config, nil
	}
	r := &reader{name: name}
	if top := document.Content[0]; r.checkVersion(top) {
		r.decode(top, reflect.ValueOf(config).Elem(), "", "")
	}
	return config, errors.Join(r.errors...)
}

type reader struct {
	name   string
	errors []error
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	r.errors = append(r.errors, fmt.Errorf("%s:%d:%d: %s", r.name, node.Line, node.Column, fmt.Sprintf(format, args...)))
}

// entriesOf lets a map's own keys win over merged ones, wherever the merge key stands.
func entriesOf(node *yaml.Node) []manifest.Entry {
	all := manifest.Entries(node)
	return slices.DeleteFunc(slices.Clone(all), func(merged manifest.Entry) bool {
		return merged.Merged && slices.ContainsFunc(all, func(own manifest.Entry) bool { return !own.Merged && own.Key.Value == merged.Key.Value })
	})
}

// checkVersion comes first, since the keys of a later format would all look misspelt.
func (r *reader) checkVersion(top *yaml.Node) bool {
	for _, entry := range entriesOf(top) {
		switch given := entry.Value.Value; {
		case entry.Key.Value != "version" || given == strconv.Itoa(Version):
			continue
		case given == "":
			r.fail(entry.Value, "version is empty; write version: %d", Version)
		default:
			r.fail(entry.Value, "version %s is not a format that this synclint reads; it reads version %d", given, Version)
		}
		return false
	}
	return true
}

func (r *reader) decode(node *yaml.Node, into reflect.Value, path string, tag reflect.StructTag) {
	if node = manifest.Dealias(node); node.ShortTag() == "!!null" {
		return
	}
	expect := func(kind yaml.Kind, description string) bool {
		if node.Kind != kind {
			r.fail(node, "%s must be %s", strings.TrimPrefix(cmp.Or(path, "the file"), "."), description)
		}
		return node.Kind == kind
	}
	switch kind := into.Kind(); {
	case into.Type() == reflect.TypeFor[manifest.Map]():
		if expect(yaml.MappingNode, "a map") {
			into.Set(reflect.ValueOf(r.free(node, path)))
		}
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		r.decode(node, into.Elem(), path, tag)
	case kind == reflect.Struct && expect(yaml.MappingNode, "a map"):
		r.decodeStruct(node, into, path)
	case kind == reflect.Map && expect(yaml.MappingNode, "a map"):
		into.Set(reflect.MakeMap(into.Type()))
		for _, entry := range r.distinct(node, path) {
			value := reflect.New(into.Type().Elem()).Elem()
			r.decode(entry.Value, value, path+"."+entry.Key.Value, "")
			into.SetMapIndex(reflect.ValueOf(entry.Key.Value), value)
		}
	case kind == reflect.Slice && expect(yaml.SequenceNode, "a list"):
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			// An entry of ignore without keys would match every finding.
			if item.ShortTag() == "!!null" {
				r.fail(item, "%s[%d] is empty", path[1:], i)
			}
			r.decode(item, into.Index(i), fmt.Sprintf("%s[%d]", path, i), "")
		}
	case kind == reflect.String && expect(yaml.ScalarNode, "a string"):
		if choices := enum(into.Type(), tag); choices != nil && !slices.Contains(choices, node.Value) {
			r.fail(node, "%s must be one of %s%s", path[1:], strings.Join(choices, ", "), suggest.Hint(node.Value, choices))
		}
		into.SetString(node.Value)
	case kind == reflect.Bool && node.Decode(into.Addr().Interface()) != nil:
		r.fail(node, "%s must be true or false", path[1:])
	case kind == reflect.Int && node.Decode(into.Addr().Interface()) != nil:
		r.fail(node, "%s must be a whole number", path[1:])
	}
}

// distinct returns a map's entries, and refuses a key that is repeated.
func (r *reader) distinct(node *yaml.Node, path string) []manifest.Entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(entriesOf(node), func(entry manifest.Entry) bool {
		isRepeated := seen[entry.Key.Value] && !entry.Merged
		if seen[entry.Key.Value] = true; isRepeated {
			r.fail(entry.Key, "%q is given twice", (path + "." + entry.Key.Value)[1:])
		}
		return isRepeated
	})
}

// free reads a value of any shape.
func (r *reader) free(node *yaml.Node, path string) any {
	switch node = manifest.Dealias(node); node.Kind {
	case yaml.MappingNode:
		entries := manifest.Map{}
		for _, entry := range r.distinct(node, path) {
			entries[entry.Key.Value] = r.free(entry.Value, path+"."+entry.Key.Value)
		}
		return entries
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = r.free(item, fmt.Sprintf("%s[%d]", path, i))
		}
		return items
	}
	var scalar any
	if tag := node.ShortTag(); tag == "!!timestamp" || tag == "!!str" || node.Decode(&scalar) != nil {
		return node.Value
	}
	return manifest.Normalize(scalar)
}

func enum(goType reflect.Type, tag reflect.StructTag) []string {
	if goType == reflect.TypeFor[Level]() {
		return []string{"error", "warning", "note", string(Off)}
	}
	if choices := tag.Get("enum"); choices != "" {
		return strings.Split(choices, ",")
	}
	return nil
}

func (r *reader) decodeStruct(node *yaml.Node, into reflect.Value, path string) {
	fields, before := reflect.VisibleFields(into.Type()), len(r.errors)
	var keys []string
	for _, field := range fields {
		keys = append(keys, field.Tag.Get("json"))
	}
	entries := r.distinct(node, path)
	for _, entry := range entries {
		key := entry.Key.Value
		if i := slices.Index(keys, key); i < 0 {
			hint := cmp.Or(suggest.Hint(key, keys), "; the keys here are "+strings.Join(keys, ", "))
			r.fail(entry.Key, "unknown key %q%s", (path + "." + key)[1:], hint)
		} else {
			r.decode(entry.Value, into.Field(i), path+"."+key, fields[i].Tag)
		}
	}
	for i, field := range fields {
		isGiven := slices.ContainsFunc(entries, func(e manifest.Entry) bool { return e.Key.Value == keys[i] && e.Value.ShortTag() != "!!null" })
		if len(r.errors) == before && field.Tag.Get("required") != "" && !isGiven {
			r.fail(node, "%q is missing", (path + "." + keys[i])[1:])
		}
	}
	if checked, ok := into.Interface().(interface{ Validate() error }); ok && len(r.errors) == before {
		if err := checked.Validate(); err != nil {
			r.fail(node, "%s%v", strings.TrimLeft(path+": ", ".: "), err)
		}
	}
}

func (c Config) pathGlobs() []string {
	globs := slices.Concat(c.Exclude, c.CRDPaths())
	for _, root := range c.Roots {
		globs = append(globs, root.Path)
	}
	for _, installation := range c.Installations {
		globs = append(globs, installation.Paths...)
	}
	for _, ignore := range c.Ignore {
		globs = append(globs, ignore.Path)
	}
	return globs
}

// maxAlternatives bounds the patterns that a glob's braces stand for, as each is tried on every path.
const maxAlternatives = 1000

// alternatives errs on the high side for braces within braces.
func alternatives(pattern string) float64 {
	product := 1.0
	for group := range strings.SplitSeq(pattern, "{") {
		product *= float64(strings.Count(group, ",") + 1)
	}
	return product
}

// Validate checks what the tags cannot say.
func (c Config) Validate() error {
	if _, err := semver.NewVersion(c.KubernetesVersion); c.KubernetesVersion != "" && err != nil {
		return fmt.Errorf("kubernetesVersion %q is not a version", c.KubernetesVersion)
	}
	for _, product := range manifest.SortedKeys(c.Operators) {
		if _, err := semver.NewVersion(c.Operators[product]); err != nil {
			return fmt.Errorf("operators.%s: %q is not a version", product, c.Operators[product])
		}
	}
	for _, product := range c.Catalogue.Products {
		for _, chart := range product.Charts {
			if err := chart.Versions.Validate(); err != nil {
				return fmt.Errorf("catalogue.products: chart %s: %w", chart.Name, err)
			}
		}
	}
	for _, id := range c.Enforce {
		if c.Rules[id] == Off {
			return fmt.Errorf("the rule %s is under enforce, so rules cannot turn it off", id)
		}
	}
	for _, root := range c.Roots {
		if root.Installation != "" && c.Installation(root.Installation) == nil {
			return fmt.Errorf("root %s names the installation %q, which is not under installations", root.Path, root.Installation)
		}
	}
	for _, pattern := range slices.Concat(c.Exclude, c.CRDPaths()) {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid glob", pattern)
		}
	}
	for _, pattern := range c.pathGlobs() {
		if alternatives(pattern) > maxAlternatives {
			return fmt.Errorf("the glob %.40q is over the limit of %d alternatives", pattern, maxAlternatives)
		}
	}
	return nil
}

// Validate checks the version.
func (a ArgoCD) Validate() (err error) {
	if a.Version != "" {
		_, err = argocd.ParseVersion(a.Version)
	}
	return err
}

// Validate checks that the URL goes to one place.
func (s Source) Validate() error {
	if (s.Folder == "") == (s.Mirror == "") {
		return errors.New("give either folder or mirror")
	}
	return nil
}

// Installation returns the installation of that name, or nil.
func (c Config) Installation(name string) *Installation {
	if i := slices.IndexFunc(c.Installations, func(i Installation) bool { return i.Name == name }); i >= 0 {
		return &c.Installations[i]
	}
	return nil
}

// MatchesPath reports whether a glob matches a path, or a folder above it.
func MatchesPath(pattern, name string) bool {
	pattern = path.Clean(strings.TrimPrefix(pattern, "/"))
	return source.Holds(pattern, name) || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}
