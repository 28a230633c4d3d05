package secret

import (
	"regexp"
	"strings"
)

var (
	// In these schemes a user's name may be a token.
	credentials = regexp.MustCompile(`(?i)\b(?:(https?|oci)://[^/\s]+|(ssh)://[^/:\s]*:[^/\s]*)@`)
	password    = regexp.MustCompile(`(://[^/\s@:]*:)[^/\s]+@`)
	signature   = regexp.MustCompile(`(?i)([?&][\w-]*(token|sig|key|password|secret)[\w-]*=)[^&\s]+`)
)

// Text returns text without the passwords and tokens of its URLs. It suits any sentence that may quote the repository.
func Text(text string) string {
	if !strings.ContainsAny(text, "@?&") {
		return text
	}
	text = credentials.ReplaceAllString(text, "$1$2://")
	text = password.ReplaceAllString(text, "$1"+Mask+"@")
	return signature.ReplaceAllString(text, "$1"+Mask)
}

// secretInURL returns the offset of the first password or token of a URL in a line, or -1.
func secretInURL(line string) int {
	if !strings.Contains(line, "://") {
		return -1
	}
	if span := login.FindStringSubmatchIndex(line); span != nil {
		return span[2]
	}
	if span := signature.FindStringSubmatchIndex(line); span != nil {
		return span[3]
	}
	return -1
}
