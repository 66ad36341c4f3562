//go:build unix

package main

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/testkit"
)

// ctl returns the answer of the host on a port.
func ctl[Answer any](t *testing.T, port string, args ...string) (answer Answer) {
	t.Helper()
	cmd := exec.Command("modhost", append([]string{"ctl", "--json", "--at", port}, args...)...)
	cmd.Env = append(os.Environ(), testEnv...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	testkit.Must(t, json.Unmarshal(out, &answer))
	return answer
}

func TestDevShowsABuildErrorBeforeAnyWorldHasLoaded(t *testing.T) {
	dir := t.TempDir()
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	testkit.Must(t, err)
	save(t, dir, "tls.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	save(t, dir, "mods/frost/manifest.json", manifest("frost", `"Wasm": "mod.wasm", "Build": "echo it melted; exit 1"`))

	p := start(t, dir, "dev", "mods", "--listen", "127.0.0.1:0", "--tls-cert", "tls.pem", "--tls-key", "tls.pem")
	port := regexp.MustCompile(`https://127.0.0.1:(\d+)/inspector/`).FindStringSubmatch(p.await("no world is running"))[1]
	if report := ctl[inspector.ProblemReport](t, port, "problems"); len(report.Errors) != 1 || !strings.Contains(report.Output, "it melted") {
		t.Errorf("got %+v", report)
	}
	link := ctl[struct{ Link string }](t, port, "link")

	save(t, dir, "mods/frost/manifest.json", manifest("frost", `"Description": "Fixed"`))
	p.await("INF running")
	if status := ctl[inspector.Status](t, port, "status"); !status.Running || status.Errors != 0 || ctl[struct{ Link string }](t, port, "link") != link {
		t.Errorf("got %+v, want a world behind the same link", status)
	}
}
