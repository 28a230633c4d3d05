package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// How much of an entry the text format shows, unless everything is asked for.
const (
	textRelated       = 3
	textRelatedFolded = 1
	textPlaces        = 3
	textCauses        = 5
)

// entryWriter writes one entry.
type entryWriter struct {
	textWriter
	// gutter is as wide as the entry's line numbers.
	gutter string
	colour style
}

func (w textWriter) forEntry(e entry) entryWriter {
	lastLine := max(e.first().Location.Line, 0)
	if traced := e.traced(); traced != nil {
		lastLine = max(lastLine, traced.Gist.Change.Line)
	}
	return entryWriter{w, strings.Repeat(" ", len(strconv.Itoa(lastLine))), severityStyles[e.first().Severity]}
}

func (w textWriter) entry(e entry) {
	if len(e) > 1 {
		w.forEntry(e).change(e)
	} else {
		w.forEntry(e).cause(e[0])
	}
	w.line("")
}

// briefEntry writes no excerpt or remedy, and only the first place.
func (w textWriter) briefEntry(e entry, hasDetail bool) {
	own, at := w.forEntry(e), e.first().Location
	own.gutter = "  "
	if len(e) > 1 {
		own.changeHeadline(e)
		at = e.traced().Gist.Change
	} else {
		own.headline("", e[0])
	}
	if hasDetail {
		own.prose("  ", e.first().Gist.Detail)
	}
	own.arrow(at)
	if e.first().Gist.FirstInstall {
		own.aside("note", runningAdvice)
	}
}

func (w entryWriter) cause(c cause) {
	f := c[0]
	named := w.headline("", c)
	w.prose("  ", f.Gist.Detail)
	if f.Gist.Change.Path != "" {
		w.source(f.Gist.Change, f.Gist.ChangeSnippet, changeLabel)
	}
	w.source(f.Location, f.Snippet, f.Label)
	w.related(c)
	wantsNames := named == 0 || w.showsAll()
	if len(c) == 1 && len(f.Applications) > max(named, 1) && wantsNames {
		w.aside(phrase.Count(len(f.Applications), "Application"), nameList(f.Applications, w.limit(namesShown)))
	}
	others, rest := firstFew(c[1:], textPlaces)
	for _, other := range others {
		w.line(w.asideStart("also"), position(other.Location), "  ", c.difference(other))
	}
	if rest > 0 {
		w.aside("also", phrase.Count(rest, "more place")+"; "+seeAll)
	}
	if advice, yaml := remedy(f); advice != "" || len(yaml) > 0 {
		w.aside(c.fixTitle(), advice)
		w.toPaste(yaml)
	}
	if f.Gist.FirstInstall {
		w.aside("note", runningAdvice)
	}
}

// change writes a changed line, and under it each of its causes without their excerpts.
func (w entryWriter) change(e entry) {
	w.changeHeadline(e)
	traced := e.traced()
	w.source(traced.Gist.Change, traced.Gist.ChangeSnippet, changeLabel)
	shown := e[:min(len(e), w.limit(textCauses))]
	inner := w
	inner.gutter += "    "
	for _, c := range shown {
		inner.colour = severityStyles[c[0].Severity]
		inner.headline(w.gutter+" * ", c)
		inner.prose(inner.gutter+" ", c[0].Gist.Detail)
		places := position(c[0].Location)
		if len(c) > 1 {
			places += " and " + phrase.Count(len(c)-1, "more place")
		}
		inner.aside("at", places)
		if advice, yaml := remedy(c[0]); advice != "" || len(yaml) > 0 {
			inner.aside(c.fixTitle(), advice)
			inner.toPaste(yaml)
		}
	}
	if rest := e[len(shown):]; len(rest) > 0 {
		causes := phrase.Count(len(rest), "more cause")
		w.line(w.gutter, " * and ", causes, ", in ", phrase.Count(len(rest.findings()), "place"))
	}
	w.aside("note", seeAll)
}

func (w entryWriter) changeHeadline(e entry) {
	title := tag(e.first())
	if slices.ContainsFunc(e, func(c cause) bool { return c[0].Rule != e.first().Rule }) {
		title = Printable(string(e.first().Severity))
	}
	w.line(w.paint(w.colour, title), w.paint(bold, ": "+e.changeHeadline()))
}

// tag returns such as "error[ttl-job]", printable.
func tag(f *lint.Finding) string { return Printable(fmt.Sprintf("%s[%s]", f.Severity, f.Rule)) }

// headline returns how many Applications it names. What does not fit, as a rule gives no headline, goes under it.
func (w entryWriter) headline(indent string, c cause) (named int) {
	title := tag(c[0])
	room := terminalCells - cells(indent+title+": ")
	text, named := c.headline(room)
	hanging := strings.Repeat(" ", len(indent)+2)
	lines := wrap(text, room, terminalCells-len(hanging))
	w.line(indent, w.paint(w.colour, title), w.paint(bold, ": "+lines[0]))
	for _, line := range lines[1:] {
		w.line(hanging, line)
	}
	return named
}

func (w entryWriter) prose(indent, text string) {
	if text != "" {
		w.wrapped(indent, len(indent), Printable(text))
	}
}

func (w entryWriter) arrow(at lint.Location) {
	if at.Path != "" {
		w.line(w.gutter, w.paint(blue, "-->"), " ", position(at))
	}
}

// source writes a place, its line, and a label under the part that is meant.
func (w entryWriter) source(at lint.Location, snippet, label string) {
	w.arrow(at)
	var source excerpt
	if snippet != "" && at.Line > 0 {
		source = newExcerpt(snippet, at)
		w.line(w.paint(blue, fmt.Sprintf("%*d |", len(w.gutter), at.Line)), " ", source.line)
	}
	if source.carets > 0 {
		w.line(w.gutter, " ", w.paint(blue, "|"), " ", w.paint(w.colour, source.labelled(label)))
	} else if label != "" {
		w.aside("here", Printable(label))
	}
}

func (w entryWriter) related(c cause) {
	all := c.related()
	limit := textRelated
	if len(c) > 1 {
		limit = textRelatedFolded
	}
	shown, rest := firstFew(all, w.limit(limit))
	for _, place := range shown {
		w.line(w.asideStart("see"), relatedLine(place))
	}
	if rest > 0 && len(c) == 1 {
		w.aside("see", phrase.Count(rest, "more place")+" with --all")
	}
}

func (w entryWriter) asideStart(name string) string {
	return w.gutter + " " + w.paint(blue, "=") + " " + w.paint(bold, name+":") + " "
}

// aside writes printable text under an excerpt.
func (w entryWriter) aside(name, text string) {
	hanging := w.gutter + "   "
	lines := wrap(text, terminalCells-len(hanging+name+": "), terminalCells-len(hanging))
	w.line(w.asideStart(name), lines[0])
	for _, line := range lines[1:] {
		w.line(hanging, line)
	}
}

// toPaste has no bar in the gutter, so that the lines can be copied as they are.
func (w entryWriter) toPaste(lines []string) {
	for _, line := range lines {
		w.line(w.gutter, "     ", line)
	}
}
