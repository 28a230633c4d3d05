package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"
	"golang.org/x/net/proxy"
)

const maxComplaintSize = 1 << 10

// sshSession runs git-upload-pack over SSH.
type sshSession struct {
	conn       net.Conn
	input      io.Writer
	output     io.Reader
	advertised *packp.AdvRefs
}

func (f *Fetcher) connectSSH(ctx context.Context, endpoint *transport.Endpoint) (gitSession, error) {
	if strings.HasPrefix(endpoint.Path, "-") {
		return nil, errors.New("a repository's path cannot start with a dash")
	}
	host := sshHostFor(endpoint)
	known, err := host.knownHosts()
	if err != nil {
		return nil, err
	}
	conn, err := f.dialSSH(ctx, host)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	session := &sshSession{conn: conn}
	client, err := logIn(ctx, conn, host, known)
	if err == nil {
		err = f.startUploadPack(client, session, endpoint.Path)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return session, nil
}

// dialSSH honours ALL_PROXY.
func (f *Fetcher) dialSSH(ctx context.Context, host sshHost) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, f.options.StallTimeout)
	defer cancel()
	dial := proxy.Dial
	if isLoopback(host.name) {
		dial = proxy.Direct.DialContext
	}
	conn, err := dial(ctx, "tcp", host.address())
	if err != nil {
		return nil, err
	}
	return impatientConn{conn, f.options.StallTimeout}, nil
}

func logIn(ctx context.Context, conn net.Conn, host sshHost, known *knownhosts.HostKeyDB) (*ssh.Client, error) {
	secured, channels, requests, err := ssh.NewClientConn(conn, host.address(), &ssh.ClientConfig{
		User:              host.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeysCallback(func() ([]ssh.Signer, error) { return host.signers(ctx), nil })},
		HostKeyCallback:   known.HostKeyCallback(),
		HostKeyAlgorithms: known.HostKeyAlgorithms(host.address()),
	})
	switch {
	case err == nil:
		return ssh.NewClient(secured, channels, requests), nil
	case knownhosts.IsHostUnknown(err):
		return nil, host.unknownError()
	case knownhosts.IsHostKeyChanged(err):
		return nil, fmt.Errorf("the host key of %s differs from the one in known_hosts; find out why before you replace it", host.address())
	case strings.Contains(err.Error(), "unable to authenticate"):
		return nil, fmt.Errorf("%s accepted none of your SSH keys; load one that may read the repository with \"ssh-add\"", host.address())
	}
	return nil, fmt.Errorf("%s: %w", host.address(), err)
}

func (f *Fetcher) startUploadPack(client *ssh.Client, session *sshSession, path string) error {
	command, err := client.NewSession()
	if err != nil {
		return err
	}
	var inputErr, outputErr error
	session.input, inputErr = command.StdinPipe()
	session.output, outputErr = command.StdoutPipe()
	complaints, err := command.StderrPipe()
	if err := errors.Join(inputErr, outputErr, err); err != nil {
		return err
	}
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	if err := command.Start("git-upload-pack '" + strings.ReplaceAll(path, "'", `'\''`) + "'"); err != nil {
		return err
	}
	if session.advertised, err = f.readRefs(session.output); errors.Is(err, packp.ErrEmptyInput) {
		complaint, _ := io.ReadAll(io.LimitReader(complaints, maxComplaintSize)) // Whatever came is of use.
		if text := strings.TrimSpace(string(complaint)); text != "" {
			return fmt.Errorf("the server said %q; check the URL, and that your key may read the repository", text)
		}
		return fmt.Errorf("the server sent no refs: %w", io.ErrUnexpectedEOF)
	}
	return err
}

func (s *sshSession) refs() *packp.AdvRefs { return s.advertised }

func (s *sshSession) exchange(_ context.Context, request []byte) (io.Reader, error) {
	_, err := s.input.Write(request)
	return s.output, err
}

func (s *sshSession) close() { s.conn.Close() }
