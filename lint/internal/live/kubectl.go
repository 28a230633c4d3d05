package live

import (
	"regexp"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

const managedFieldsFlag = "--show-managed-fields"

// Commands returns the kubectl commands that export some objects: one for each namespace.
func Commands(objects []Wanted) (commands []string) {
	byNamespace := map[string][]string{}
	for _, object := range objects {
		resource := object.Key.Kind
		// Without a version kubectl takes the server's preferred one, which may have other fields than the manifest's.
		if object.Key.Group != "" {
			resource += "." + strings.TrimPrefix(object.Version+"."+object.Key.Group, ".")
		}
		namespace := object.Key.Namespace
		byNamespace[namespace] = append(byNamespace[namespace], shellWord(resource+"/"+object.Key.Name))
	}
	for _, namespace := range manifest.SortedKeys(byNamespace) {
		command := "kubectl get"
		if namespace != "" {
			command += " -n " + shellWord(namespace)
		}
		commands = append(commands, command+" "+strings.Join(byNamespace[namespace], " ")+" -o yaml "+managedFieldsFlag)
	}
	return commands
}

var plainWord = regexp.MustCompile(`^\w[\w./:-]*$`)

// shellWord quotes a name that a shell would read more into. No kind or namespace starts with a dash, as a flag does.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(strings.TrimLeft(text, "-"), "'", `'\''`) + "'"
}
