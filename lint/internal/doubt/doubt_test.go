package doubt

import (
	"strings"
	"testing"
)

func TestEveryKindHasAWordingOfItsOwn(t *testing.T) {
	seen := map[string]Kind{}
	for kind := Kind(1); kind < kindCount; kind++ {
		d := kind.Of("a").With("b")
		if d.Statement() == "" || strings.ContainsAny(d.String(), "{}") {
			t.Errorf("kind %d reads %q", kind, d)
		}
		if other, taken := seen[d.String()]; taken {
			t.Errorf("kinds %d and %d both read %q", other, kind, d)
		}
		seen[d.String()] = kind
	}
}

func TestASubjectIsNoTemplate(t *testing.T) {
	if got := ProductInRange.Of("{detail}").With("<2").String(); got != "if {detail} is <2" {
		t.Errorf("got %q", got)
	}
	if got := None.String(); got != "" {
		t.Errorf("no doubt reads %q", got)
	}
}
