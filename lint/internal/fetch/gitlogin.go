package fetch

import (
	"cmp"
	"context"
	"iter"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const credentialHelperTimeout = 30 * time.Second

// gitLogins yields the user's distinct logins for a repository. A user name, if given, narrows them.
func gitLogins(ctx context.Context, address *url.URL, user string) iter.Seq[*url.Userinfo] {
	return func(yield func(*url.Userinfo) bool) {
		tried := map[string]bool{}
		offer := func(login *url.Userinfo) bool {
			if login == nil || tried[login.String()] || user != "" && login.Username() != user {
				return true
			}
			tried[login.String()] = true
			return yield(login)
		}
		if offer(netrcLogin(address)) && offer(storedLogin(address, user)) {
			offer(helperLogin(ctx, address, user))
		}
	}
}

// inHome returns the path of a file in the home directory, or "" if there is none.
func inHome(elements ...string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, filepath.Join(elements...))
}

// readOptional returns the text of a file that need not exist.
func readOptional(name string) string {
	text, _ := os.ReadFile(name)
	return string(text)
}

// netrcLogin reads .netrc. Its entries name no scheme, so they are kept off plain HTTP; its "default" entry would go
// to any host that a manifest names, so it is not used.
func netrcLogin(address *url.URL) *url.Userinfo {
	if address.Scheme != "https" && !isLoopback(address.Hostname()) {
		return nil
	}
	words := netrcWords(readOptional(cmp.Or(os.Getenv("NETRC"), inHome(".netrc"))))
	var user, password string
	matched := false
	for ; len(words) > 1 && words[0] != "default"; words = words[2:] {
		if words[0] == "machine" && matched {
			break
		}
		switch value := strings.Trim(words[1], `"`); words[0] {
		case "machine":
			matched, user, password = strings.EqualFold(value, address.Hostname()), "", ""
		case "login":
			user = value
		case "password":
			password = value
		}
	}
	if !matched || user == "" && password == "" {
		return nil
	}
	return url.UserPassword(user, password)
}

// netrcWords drops comments and macros.
func netrcWords(text string) []string {
	var words []string
	inMacro := false
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
			inMacro = false
		case inMacro || strings.HasPrefix(fields[0], "#"):
		case fields[0] == "macdef":
			inMacro = true
		default:
			for i, field := range fields {
				if strings.HasPrefix(field, "#") && len(words)%2 == 0 && i > 0 { // A password may start with "#".
					break
				}
				words = append(words, field)
			}
		}
	}
	return words
}

// storedLogin reads the files of git's "store" helper.
func storedLogin(address *url.URL, user string) *url.Userinfo {
	text := readOptional(inHome(".git-credentials"))
	if config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), inHome(".config")); config != "" {
		text += "\n" + readOptional(filepath.Join(config, "git", "credentials"))
	}
	repository := func(address *url.URL) string { return strings.TrimSuffix(strings.Trim(address.Path, "/"), ".git") }
	for line := range strings.Lines(text) {
		known, login, err := parseWebURL(line)
		if err != nil || login == nil || originOf(known) != originOf(address) || user != "" && login.Username() != user {
			continue
		}
		if repository(known) == "" || repository(known) == repository(address) {
			return login
		}
	}
	return nil
}

// helperLogin asks git's credential helpers, if git is installed, and lets none of them prompt.
func helperLogin(ctx context.Context, address *url.URL, user string) *url.Userinfo {
	ctx, cancel := context.WithTimeout(ctx, credentialHelperTimeout)
	defer cancel()
	asked := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	if user != "" {
		asked.User = url.User(user)
	}
	command := exec.CommandContext(ctx, "git", "-c", "credential.interactive=false", "credential", "fill")
	command.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "GCM_INTERACTIVE=never")
	command.Stdin = strings.NewReader("url=" + asked.String() + "\n\n")
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return nil
	}
	answer := map[string]string{}
	for line := range strings.Lines(string(output)) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		answer[key] = value
	}
	return url.UserPassword(answer["username"], answer["password"])
}
