package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/kevinburke/ssh_config"
	"github.com/skeema/knownhosts"
	sshagent "github.com/xanzy/ssh-agent"
	"golang.org/x/crypto/ssh"
)

// sshHost is a server as the user's ~/.ssh/config describes it.
type sshHost struct {
	name, port, user          string
	keyFiles, knownHostsFiles []string
}

func sshHostFor(endpoint *transport.Endpoint) sshHost {
	alias := strings.Trim(endpoint.Host, "[]")
	config, err := ssh_config.DecodeBytes([]byte(readOptional(inHome(".ssh", "config"))))
	if err != nil { // The parser does not know all that OpenSSH does, and most hosts need no settings.
		config = &ssh_config.Config{}
	}
	setting := func(key string) string {
		value, _ := config.Get(alias, key)
		return value
	}
	host := sshHost{
		name: strings.ReplaceAll(cmp.Or(setting("HostName"), alias), "%h", alias),
		port: cmp.Or(setting("Port"), "22"),
		user: cmp.Or(endpoint.User, setting("User"), "git"),
	}
	if endpoint.Port != 0 && endpoint.Port != 22 { // go-git fills in 22 for "host:path".
		host.port = strconv.Itoa(endpoint.Port)
	}
	host.keyFiles, _ = config.GetAll(alias, "IdentityFile")
	host.keyFiles = append(host.keyFiles, "~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa")
	if host.knownHostsFiles = filepath.SplitList(os.Getenv("SSH_KNOWN_HOSTS")); len(host.knownHostsFiles) == 0 {
		host.knownHostsFiles = append(strings.Fields(setting("UserKnownHostsFile")), "~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts")
	}
	return host
}

func (h sshHost) address() string { return net.JoinHostPort(h.name, h.port) }

func expandHome(name string) string {
	name = strings.Trim(name, `"`)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return inHome(rest)
	}
	return name
}

func (h sshHost) knownHosts() (*knownhosts.HostKeyDB, error) {
	var files []string
	for _, name := range h.knownHostsFiles {
		if _, err := os.Stat(expandHome(name)); err == nil {
			files = append(files, expandHome(name))
		}
	}
	if len(files) == 0 {
		return nil, h.unknownError()
	}
	return knownhosts.NewDB(files...)
}

func (h sshHost) unknownError() error {
	return fmt.Errorf("the host key of %s is not in known_hosts; check it and add it, as \"ssh -p %s %s\" offers to", h.address(), h.port, h.name)
}

// signers returns the agent's keys, then those in files that need no passphrase. They work until ctx ends.
func (h sshHost) signers(ctx context.Context) []ssh.Signer {
	var signers []ssh.Signer
	if agent, conn, err := sshagent.New(); err == nil {
		if conn != nil {
			context.AfterFunc(ctx, func() { conn.Close() })
		}
		signers, _ = agent.Signers() // The files may still do.
	}
	for _, name := range h.keyFiles {
		signer, err := ssh.ParsePrivateKey([]byte(readOptional(expandHome(name))))
		if err != nil {
			continue
		}
		// Servers hang up after a few keys, so none is offered twice.
		if !slices.ContainsFunc(signers, func(known ssh.Signer) bool {
			return slices.Equal(known.PublicKey().Marshal(), signer.PublicKey().Marshal())
		}) {
			signers = append(signers, signer)
		}
	}
	return signers
}
