package report

import (
	"fmt"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// How much of an entry Markdown shows.
const (
	markdownRelated = 10
	markdownPlaces  = 5
	markdownCauses  = 10
)

func markdownEntry(e entry) string {
	if len(e) == 1 {
		return markdownCause("###", e[0], true)
	}
	traced := e.traced()
	text := "\n### " + markdownText(string(e.first().Severity)+": "+e.changeHeadline()) + "\n"
	text += markdownSource(traced.Gist.Change, traced.Gist.ChangeSnippet, changeLabel)
	shown := e[:min(len(e), markdownCauses)]
	for _, c := range shown {
		text += markdownCause("####", c, false)
	}
	if rest := len(e) - len(shown); rest > 0 {
		text += "\nThere are " + phrase.Count(rest, "more cause") + "; " + seeAll + ".\n"
	}
	return text
}

func markdownCause(heading string, c cause, showsChange bool) string {
	f := c[0]
	var out strings.Builder
	headline, named := c.headline(terminalCells)
	fmt.Fprintf(&out, "\n%s %s %s", heading, markdownText(string(f.Severity)), markdownCode(f.Rule))
	if f.Gist.Headline == "" { // The whole message stands in for it, and may be too long for a heading.
		out.WriteString("\n\n" + markdownText(headline) + "\n")
	} else {
		out.WriteString(": " + markdownText(headline) + "\n")
	}
	if f.Gist.Detail != "" {
		out.WriteString("\n" + markdownText(f.Gist.Detail) + "\n")
	}
	if showsChange && f.Gist.Change.Path != "" {
		out.WriteString(markdownSource(f.Gist.Change, f.Gist.ChangeSnippet, changeLabel))
	}
	out.WriteString(markdownSource(f.Location, f.Snippet, f.Label))
	if items := markdownAsides(c, named); len(items) > 0 {
		out.WriteString("\n- " + strings.Join(items, "\n- ") + "\n")
	}
	advice, yaml := remedy(f)
	out.WriteString(markdownRemedy(c.fixTitle(), advice, yaml))
	if f.Gist.FirstInstall {
		out.WriteString("\n**Note:** " + markdownText(runningAdvice) + "\n")
	}
	return out.String()
}

// markdownSource returns a place, its line, and a label for the part that is meant.
func markdownSource(at lint.Location, snippet, label string) (text string) {
	if at.Path != "" {
		text = "\nAt " + markdownCode(position(at)) + "\n"
	}
	var source excerpt
	if snippet != "" {
		source = newExcerpt(snippet, at)
		lines := []string{source.line}
		if source.carets > 0 {
			lines = append(lines, source.labelled(label))
		}
		text += markdownFence("text", lines)
	}
	if source.carets == 0 && label != "" {
		text += "\nHere: " + markdownText(label) + "\n"
	}
	return text
}

// markdownAsides returns the list under an excerpt. named is how many Applications the headline names.
func markdownAsides(c cause, named int) (items []string) {
	related := c.related()
	for _, place := range related[:min(len(related), markdownRelated)] {
		see := "See " + markdownCode(position(place.Location)) + ": " + markdownText(place.Message)
		items = append(items, strings.TrimSuffix(see, ": "))
	}
	if rest := len(related) - markdownRelated; rest > 0 {
		items = append(items, "and "+phrase.Count(rest, "more place"))
	}
	if names := c.applications(); len(names) > max(named, 1) {
		items = append(items, phrase.Count(len(names), "Application")+": "+markdownText(nameList(names, markdownNames)))
	}
	others, rest := firstFew(c[1:], markdownPlaces)
	for _, other := range others {
		item := "Also at " + markdownCode(position(other.Location))
		if difference := c.difference(other); difference != "" {
			item += ": " + markdownCode(difference)
		}
		items = append(items, item)
	}
	if rest > 0 {
		items = append(items, "Also at "+phrase.Count(rest, "more place")+"; "+seeAll)
	}
	return items
}
