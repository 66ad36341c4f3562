//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/modhost/modhost/internal/testkit"
)

// sure is for calls that fail only if the test is wrong.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// guardedNATS starts a server that demands TLS, a client certificate and a credentials file, and leaves those in dir.
func guardedNATS(t *testing.T, dir string) (url string) {
	public, private, err := ed25519.GenerateKey(nil)
	testkit.Must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	save(t, dir, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sure(x509.CreateCertificate(rand.Reader, template, template, public, private))})))
	save(t, dir, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(private))})))

	operator, system, account, user := sure(nkeys.CreateOperator()), sure(nkeys.CreateAccount()), sure(nkeys.CreateAccount()), sure(nkeys.CreateUser())
	systemClaims, accountClaims := jwt.NewAccountClaims(sure(system.PublicKey())), jwt.NewAccountClaims(sure(account.PublicKey()))
	accountClaims.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: -1, DiskStorage: -1, Streams: -1, Consumer: -1}
	save(t, dir, "host.creds", string(sure(jwt.FormatUserConfig(sure(jwt.NewUserClaims(sure(user.PublicKey())).Encode(account)), sure(user.Seed())))))
	save(t, dir, "nats.conf", fmt.Sprintf(`
		listen: "127.0.0.1:-1"
		jetstream { store_dir: "%[1]s/nats" }
		tls { cert_file: "%[1]s/cert.pem", key_file: "%[1]s/key.pem", ca_file: "%[1]s/cert.pem", verify: true, timeout: 60 }
		operator: %[2]q
		system_account: %[3]q
		resolver: MEMORY
		resolver_preload { %[3]s: %[4]q, %[5]s: %[6]q }
		`, dir, sure(jwt.NewOperatorClaims(sure(operator.PublicKey())).Encode(operator)),
		systemClaims.Subject, sure(systemClaims.Encode(operator)), accountClaims.Subject, sure(accountClaims.Encode(operator))))
	options := sure(server.ProcessConfigFile(filepath.Join(dir, "nats.conf")))
	options.NoSigs = true
	nats := sure(server.NewServer(options))
	nats.Start()
	t.Cleanup(nats.Shutdown)
	if !nats.ReadyForConnections(giveUp) {
		t.Fatal("NATS did not start")
	}
	return nats.ClientURL()
}

func TestAHostJoinsNATSWithTLSAndCredentials(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/modhost.json", `{}`)
	run := []string{"run", "mods", "--json", "--world", "lobby", "--listen", "127.0.0.1:0", "--nats", guardedNATS(t, dir)}
	authority, certificate, credentials := []string{"--nats-ca=cert.pem"}, []string{"--nats-cert=cert.pem", "--nats-key=key.pem"}, []string{"--nats-creds=host.creds"}

	host := start(t, dir, slices.Concat(run, authority, certificate, credentials)...)
	host.await("running")
	host.finish(syscall.SIGTERM, 0)

	for lacking, flags := range map[string][]string{
		"authority": slices.Concat(certificate, credentials), "certificate": slices.Concat(authority, credentials), "credentials": slices.Concat(authority, certificate),
	} {
		cmd := exec.Command("modhost", slices.Concat(run, flags)...)
		cmd.Dir = dir
		if log, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(log), "NATS") {
			t.Errorf("with no %s it gave %v, and:\n%s", lacking, err, log)
		}
	}
}
