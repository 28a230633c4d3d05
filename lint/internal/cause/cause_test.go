package cause

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The first release made a key by taking this out of the message. released.tsv has its messages.
var releasedPattern = regexp.MustCompile(`(?s)"[^"]*"|\S*[/\d]\S*|: .*`)

func TestKeysAreThoseOfTheRelease(t *testing.T) {
	table, err := os.ReadFile("testdata/released.tsv")
	if err != nil {
		t.Fatal(err)
	}
	subjects := []string{
		"", "web", "web2", "apps/web", "my apps/web", ">= 1.25.0-0", "{{ path }}", `{"name":"a"}`, `{"n":1}`,
		`open x: no "such" file`, "a/b: yaml: line 3: oops",
	}
	for line := range strings.Lines(string(table)) {
		kind, message, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		for _, first := range subjects {
			for _, second := range subjects {
				c := Kind(kind).Of(first, second, "Secret", "db")
				if want := releasedPattern.ReplaceAllString(c.format(message), ""); c.Key() != want {
					t.Errorf("the key of %q is %q, want %q", c, c.Key(), want)
				}
			}
		}
	}
}

func TestEveryWordingIsWellFormed(t *testing.T) {
	for kind := range wordings {
		c := kind.Of("a", "b", "c", "d")
		if c.Message() == "" || c.Key() == "" || strings.Contains(c.Message()+c.Remedy()+c.Key(), "%!") {
			t.Errorf("%s gives the message %q, the remedy %q and the key %q", kind, c.Message(), c.Remedy(), c.Key())
		}
	}
}
