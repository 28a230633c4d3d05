package suggest

import (
	"strings"
	"testing"
)

func TestClosest(t *testing.T) {
	candidates := []string{"path", "paths", "targetPort", "automountServiceAccountToken"}
	for word, want := range map[string]string{
		"TARGETPORT": "targetPort", "tagretPort": "targetPort", "pat": "path", "pathx": "path", "autoMountSvcAccountToken": "automountServiceAccountToken",
		"port": "", "": "", strings.Repeat("x", 1<<20): "",
	} {
		if got := Closest(word, candidates); got != want {
			t.Errorf("%.30q: got %q, want %q", word, got, want)
		}
	}
	if got := Hint("pat", candidates) + Hint("zzz", candidates); got != `; did you mean "path"?` {
		t.Error(got)
	}
}
