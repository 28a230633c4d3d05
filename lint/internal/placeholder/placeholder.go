// Package placeholder recognises text that another tool fills in before Argo CD or the cluster reads it.
package placeholder

import (
	"regexp"
	"strings"
)

// Syntax is a way to write a placeholder, or a set of such ways.
type Syntax uint16

// The syntaxes.
const (
	// Template is {{ name }}, as in ApplicationSets, Helm and Jinja.
	Template Syntax = 1 << iota
	// Variable is ${NAME} or ${NAME:-default}, as envsubst reads it. Argo CD's own ${ARGOCD_*} are left out.
	Variable
	// Token is <NAME> in capitals, which a script replaces.
	Token
	// Opening is {{ or ${, whatever follows. The rest may be an expression, or on another line.
	Opening
	// VaultPath is <key> or <path:secret#key>, as argocd-vault-plugin reads it.
	VaultPath
	// Prompt is <words for the reader>.
	Prompt
	// BareVariable is $NAME.
	BareVariable
	// Command is $(...), as in a shell or a Kustomize var.
	Command
	// Encrypted is a value that SOPS has encrypted.
	Encrypted
	// ValsReference is a whole value that starts with ref+, which vals resolves.
	ValsReference
)

// The sets, by where the text stands.
const (
	// InSource is for an Application's name and source. There $name is a ref, and ${ARGOCD_*} is expanded by Argo CD.
	InSource = Template | Variable | Token | Encrypted
	// InWrittenText is for the text that a fix would overwrite.
	InWrittenText = Template | Variable | Opening
	// InProject is for the names, URLs and namespaces that a project is compared with.
	InProject = InWrittenText | Token | VaultPath | Prompt | Command | Encrypted
	// InValue is for a field of a rendered object. Nothing fills in $(NAME) where a number is due.
	InValue = InWrittenText | Token | VaultPath | BareVariable | Encrypted | ValsReference
)

const (
	variablePattern = `\$\{(\w+)(?::?[-=]([^}]*))?\}`
	tokenPattern    = `<([A-Z][A-Z0-9_]+)>`
)

// forms defines the syntaxes, the more specific first. A pattern's first group is the variable's name.
var forms = []struct {
	syntax Syntax
	// marks holds the characters without one of which the pattern cannot match.
	marks   string
	pattern *regexp.Regexp
}{
	{Template, "{", regexp.MustCompile(`(?s)\{\{.*?\}\}`)},
	{Variable, "$", regexp.MustCompile(variablePattern)},
	{Token, "<", regexp.MustCompile(tokenPattern)},
	{Opening, "{", regexp.MustCompile(`\{\{|\$\{`)},
	{VaultPath, "<", regexp.MustCompile(`<[\w-]+(?::[^>]*)?>`)},
	{Prompt, "<", regexp.MustCompile(`<[\w:/#. -]+>`)},
	{BareVariable, "$", regexp.MustCompile(`\$([A-Za-z_]\w*)`)},
	{Command, "$", regexp.MustCompile(`\$\((?:[^)]*\))?`)},
	{Encrypted, "[", regexp.MustCompile(`(?s)ENC\[AES256_GCM,[^\]]*\]|^ENC\[.*`)},
	{ValsReference, "+", regexp.MustCompile(`(?s)^ref\+.*`)},
}

// Placeholder is one stretch of text that another tool fills in.
type Placeholder struct {
	Syntax Syntax
	// Text is the placeholder as it is written.
	Text string
	// Name is the variable of a Variable, Token or BareVariable, and empty for the others.
	Name string
}

// Find returns the first placeholder in text that has one of the syntaxes. A Template comes before any other, since
// what it gives may hold the others.
func Find(text string, syntaxes Syntax) (first Placeholder, found bool) {
	start := len(text)
	for _, form := range forms {
		if syntaxes&form.syntax == 0 || !strings.ContainsAny(text, form.marks) {
			continue
		}
		for _, span := range form.pattern.FindAllStringSubmatchIndex(text, -1) {
			match := Placeholder{Syntax: form.syntax, Text: text[span[0]:span[1]]}
			if len(span) > 2 {
				match.Name = text[span[2]:span[3]]
			}
			isArgoCDs := form.syntax == Variable && strings.HasPrefix(match.Name, "ARGOCD_")
			if span[0] < start && !isArgoCDs {
				first, found = match, true
				start = span[0]
			}
		}
		if first.Syntax == Template {
			break
		}
	}
	return first, found
}

// Has reports whether text holds a placeholder of one of the syntaxes.
func Has(text string, syntaxes Syntax) bool {
	_, found := Find(text, syntaxes)
	return found
}

var fillable = regexp.MustCompile(variablePattern + "|" + tokenPattern)

// Fill replaces each Variable and Token by its value, or else by its default. One that has neither stays.
func Fill(text string, value func(name string) (string, bool)) string {
	return fillable.ReplaceAllStringFunc(text, func(match string) string {
		parts := fillable.FindSubmatch([]byte(match))
		variable, fallback, token := parts[1], parts[2], parts[3]
		if filled, ok := value(string(variable) + string(token)); ok {
			return filled
		}
		if fallback != nil {
			return string(fallback)
		}
		return match
	})
}
