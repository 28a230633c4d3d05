package placeholder

import "testing"

func TestFind(t *testing.T) {
	for _, test := range []struct {
		text     string
		syntaxes Syntax
		want     Placeholder
	}{
		{"apps/${ENV}/<APP>", InSource, Placeholder{Variable, "${ENV}", "ENV"}},
		{"<APP>/${ENV:-dev}", InSource, Placeholder{Token, "<APP>", "APP"}},
		{"${ENV}/{{ .path }}", InSource, Placeholder{Template, "{{ .path }}", ""}},
		{"${ARGOCD_APP_NAME}-${ENV=a}", InSource, Placeholder{Variable, "${ENV=a}", "ENV"}},
		{"${ARGOCD_APP_NAME}", InSource, Placeholder{}},
		{"$values/web.yaml", InSource, Placeholder{}},
		{"{{path}", InSource, Placeholder{}},
		{"name: {{ include", InWrittenText, Placeholder{Opening, "{{", ""}},
		{"<APP>", InWrittenText, Placeholder{}},
		{"https://<your host>/x", InProject, Placeholder{Prompt, "<your host>", ""}},
		{"$(NAMESPACE)", InProject, Placeholder{Command, "$(NAMESPACE)", ""}},
		{"$(PORT)", InValue, Placeholder{}},
		{"$PORT", InValue, Placeholder{BareVariable, "$PORT", "PORT"}},
		{"<path:kv/web#port>", InValue, Placeholder{VaultPath, "<path:kv/web#port>", ""}},
		{"ENC[AES256_GCM,data:x]", InValue, Placeholder{Encrypted, "ENC[AES256_GCM,data:x]", ""}},
		{"ref+vault://a", InValue, Placeholder{ValsReference, "ref+vault://a", ""}},
		{"see ENC[ and ref+", InValue, Placeholder{}},
	} {
		got, found := Find(test.text, test.syntaxes)
		if got != test.want || found != (test.want != Placeholder{}) {
			t.Errorf("Find(%q) = %+v, %v; want %+v", test.text, got, found, test.want)
		}
	}
}

func TestFill(t *testing.T) {
	got := Fill("${A} <AB> ${B:-b} ${C:-} ${D} <DE>", func(name string) (string, bool) { return "1", name[0] == 'A' })
	if want := "1 1 b  ${D} <DE>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
