package report

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/synclint/synclint/lint"
)

// lineHasher computes GitHub's primaryLocationLineHash, and reads each file once.
type lineHasher struct {
	read  func(path string) ([]byte, error)
	files map[string][]string
}

// at returns the hash of a line, or "" if the line cannot be read. GitHub's upload action then tries for itself.
func (h *lineHasher) at(location lint.Location) string {
	if h.read == nil || location.Path == "" {
		return ""
	}
	hashes, ok := h.files[location.Path]
	if !ok {
		if data, err := h.read(location.Path); err == nil {
			hashes = lineHashes(string(data))
		}
		if h.files == nil {
			h.files = map[string][]string{}
		}
		h.files[location.Path] = hashes
	}
	if line := max(location.Line, 1); line <= len(hashes) {
		return hashes[line-1]
	}
	return ""
}

var hashedText = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "")

// lineHashes must agree exactly with github/codeql-action, which logs a warning for each result where it does not.
func lineHashes(text string) []string {
	const window, multiplier, endOfFile = 100, 37, 0xffff
	units := append(utf16.Encode([]rune(hashedText.Replace(text))), endOfFile)
	var hashes []string
	occurrences := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for i := start; i < start+window; i++ {
			hash *= multiplier
			if i < len(units) {
				hash += uint64(units[i])
			}
		}
		occurrences[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, occurrences[hash]))
	}
	return hashes
}
