package source

import "regexp"

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*(.*?)\s*$`)

// Submodules returns the folders that .gitmodules lists.
func (t *Tree) Submodules() []string {
	text, _ := t.Read(".gitmodules") // Most repositories have none.
	var dirs []string
	for _, match := range submodulePath.FindAllSubmatch(text, -1) {
		dirs = append(dirs, string(match[1]))
	}
	return dirs
}
