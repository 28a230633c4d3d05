package fetch

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	sshserver "github.com/gliderlabs/ssh"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/synclint/synclint/lint/internal/source"
)

type keyPair struct {
	ssh.Signer
	private ed25519.PrivateKey
	file    string
}

func newKeyPair(t *testing.T) keyPair {
	_, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	must(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	must(t, err)
	return keyPair{signer, private, string(pem.EncodeToMemory(block))}
}

func listen(t *testing.T, network, address string) net.Listener {
	listener, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// serveSSH runs git-upload-pack beside repo for the user "git" with one key. It returns the address.
func serveSSH(repo *upstream, hostKey, userKey keyPair) string {
	listener := listen(repo.t, "tcp", "127.0.0.1:0")
	daemon := &sshserver.Server{
		HostSigners: []sshserver.Signer{hostKey},
		PublicKeyHandler: func(ctx sshserver.Context, key sshserver.PublicKey) bool {
			return ctx.User() == "git" && sshserver.KeysEqual(key, userKey.PublicKey())
		},
		Handler: func(session sshserver.Session) {
			command := exec.Command("git", "upload-pack", filepath.Join(filepath.Dir(repo.dir), session.Command()[1]))
			command.Stdout, command.Stderr = session, session.Stderr()
			input, _ := command.StdinPipe()
			go func() {
				_, _ = io.Copy(input, session)
				input.Close()
			}()
			_ = command.Run()
		},
	}
	go func() { _ = daemon.Serve(listener) }()
	repo.t.Cleanup(func() { daemon.Close() })
	return listener.Addr().String()
}

func (m *machine) trust(address string, key keyPair) {
	m.write(".ssh/known_hosts", knownhosts.Line([]string{address}, key.PublicKey())+"\n")
}

func TestSSH(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	old, tip := repo.commit("old"), repo.commit("tip")
	hostKey, userKey := newKeyPair(t), newKeyPair(t)
	address := serveSSH(repo, hostKey, userKey)
	remote := source.Repository("ssh://git@"+address+"/repo", "main")

	m.fails(remote, "is not in known_hosts")
	m.write(".ssh/known_hosts", "")
	m.fails(remote, "is not in known_hosts")
	m.trust(address, newKeyPair(t))
	m.fails(remote, "differs from the one in known_hosts")
	m.trust(address, hostKey)
	m.fails(remote, "accepted none of your SSH keys")
	m.write(".ssh/id_ed25519", userKey.file)
	m.fetches(remote, tip)
	m.holds(remote, "apps/app.yaml", "tip")
	m.fetches(source.Repository(remote.URL, old), old)
	m.fails(source.Repository(remote.URL+"-gone", "main"), "the server said", "repo-gone")

	// The short form, with the port and the key from the user's settings.
	_, port, _ := net.SplitHostPort(address)
	m.write(".ssh/id_ed25519", newKeyPair(t).file)
	m.write(".ssh/deploy", userKey.file)
	m.write(".ssh/config", fmt.Sprintf("Host localhost\n  HostName 127.0.0.1\n  Port %s\n  IdentityFile ~/.ssh/deploy\n", port))
	m.fetches(source.Repository("git@localhost:team/../repo", "main"), tip)
}

func TestSSHAgent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the agent listens on a Unix socket")
	}
	m := newMachine(t)
	repo := newUpstream(m)
	commit := repo.commit("first")
	hostKey, userKey := newKeyPair(t), newKeyPair(t)
	address := serveSSH(repo, hostKey, userKey)
	m.trust(address, hostKey)

	keys := agent.NewKeyring()
	must(t, keys.Add(agent.AddedKey{PrivateKey: userKey.private}))
	dir, err := os.MkdirTemp("", "agent") // t.TempDir can be too long for a socket.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := listen(t, "unix", filepath.Join(dir, "socket"))
	go func() {
		if conn, err := socket.Accept(); err == nil {
			_ = agent.ServeAgent(keys, conn)
		}
	}()
	t.Setenv("SSH_AUTH_SOCK", socket.Addr().String())
	m.fetches(source.Repository("ssh://"+address+"/repo", "HEAD"), commit)
}

func TestSSHTimeLimit(t *testing.T) {
	m := newMachine(t)
	silent := listen(t, "tcp", "127.0.0.1:0").Addr().String()
	m.trust(silent, newKeyPair(t))
	m.options.Timeout = 20 * time.Millisecond
	m.fails(source.Repository("ssh://git:"+testPassword+"@"+silent+"/repo", "main"), "time limit")
}
