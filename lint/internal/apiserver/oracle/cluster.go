//go:build tools

package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/keyutil"
)

// cluster is an etcd and a kube-apiserver that listen on loopback.
type cluster struct {
	folder    string
	processes []*exec.Cmd
	client    *discovery.DiscoveryClient
	version   string
}

func startCluster(ctx context.Context) (*cluster, error) {
	folder, err := os.MkdirTemp("", "synclint-oracle-")
	if err != nil {
		return nil, err
	}
	c := &cluster{folder: folder}
	if err := c.start(ctx); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *cluster) start(ctx context.Context) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	token := rand.Text()
	if err := c.writeCredentials(token); err != nil {
		return err
	}
	etcd := "http://127.0.0.1:" + ports[0]
	err = c.launch("etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls="+etcd,
		"--advertise-client-urls="+etcd, "--listen-peer-urls=http://127.0.0.1:"+ports[1])
	if err != nil {
		return err
	}
	err = c.launch("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--secure-port="+ports[2],
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--cert-dir=certs",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--allow-privileged",
		"--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem",
		"--service-account-issuer=https://oracle.invalid", "--service-cluster-ip-range=10.96.0.0/16,fd00::/112",
		"--enable-priority-and-fairness=false",
		// These judge an object by what else the cluster has.
		"--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass,MutatingAdmissionWebhook,ValidatingAdmissionWebhook")
	if err != nil {
		return err
	}
	c.client, err = discovery.NewDiscoveryClientForConfig(&rest.Config{
		Host:            "https://127.0.0.1:" + ports[2],
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{Insecure: true},
		QPS:             -1,
		Timeout:         2 * time.Minute,
		WarningHandler:  rest.NoWarnings{},
	})
	if err != nil {
		return err
	}
	return c.awaitReady(ctx)
}

func (c *cluster) awaitReady(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, time.Second/2, 2*time.Minute, false, func(ctx context.Context) (bool, error) {
		answers := func(path string) bool { return c.client.RESTClient().Get().AbsPath(path).Do(ctx).Error() == nil }
		return answers("/readyz") && answers("/api/v1/namespaces/default"), nil
	})
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(c.folder, "kube-apiserver.log"))
		return fmt.Errorf("kube-apiserver is not ready: %w\n%s", err, log[max(0, len(log)-2000):])
	}
	version, err := c.client.ServerVersion()
	if err != nil {
		return err
	}
	c.version = version.GitVersion
	return nil
}

func (c *cluster) writeCredentials(token string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	pem, err := keyutil.MarshalPrivateKeyToPEM(key)
	return errors.Join(err,
		os.WriteFile(filepath.Join(c.folder, "key.pem"), pem, 0o600),
		os.WriteFile(filepath.Join(c.folder, "tokens.csv"), []byte(token+",admin,1,system:masters\n"), 0o600))
}

func (c *cluster) launch(program string, arguments ...string) error {
	log, err := os.Create(filepath.Join(c.folder, program+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.Command(program, arguments...)
	process.Dir = c.folder
	process.Stdout = log
	process.Stderr = log
	if err := process.Start(); err != nil {
		return err
	}
	c.processes = append(c.processes, process)
	return nil
}

// stop ends the processes, whose state is of no use to anyone, and removes it.
func (c *cluster) stop() {
	for _, process := range c.processes {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
	_ = os.RemoveAll(c.folder)
}

func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // Not sooner, so that the ports differ.
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
