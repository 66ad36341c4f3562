//go:build unix

package main

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/modhost/modhost/internal/bots"
	"github.com/modhost/modhost/internal/testkit"
)

func runBots(t *testing.T, args ...string) (report bots.Report, status int, log string) {
	var stderr strings.Builder
	cmd := exec.Command("modhost", append([]string{"bots", "--json"}, args...)...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output() // the status is returned
	testkit.Must(t, json.Unmarshal(out, &report))
	return report, cmd.ProcessState.ExitCode(), stderr.String()
}

func TestBotsJoinAServedWorld(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/modhost.json", `{"ViewRadius": 1, "Network": {"Players": 3}}`)
	server := start(t, dir, "run", "mods", "--listen", "127.0.0.1:0", "--json")
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(server.await("running"))

	report, status, log := runBots(t, "ws://"+address, "--count", "5", "--for", "2s")
	if report.Connected != 3 || report.Disconnected != 0 || report.Bytes == 0 || status != 1 || !strings.Contains(log, "2 of the bots: cannot join") || !strings.Contains(log, "is full") {
		t.Errorf("status %d, %+v, and:\n%s", status, report, log)
	}
	server.await("online=0")

	crew := start(t, t.TempDir(), "bots", "ws://"+address, "--count", "2", "--for", "1h", "--json")
	server.await("joined", "online=2")
	if result := crew.finish(syscall.SIGINT, 0); result["Disconnected"] != 0.0 {
		t.Errorf("interrupted bots report %v", result)
	}

	taken := start(t, t.TempDir(), "run", dir+"/mods", "--listen", address, "--json")
	taken.await("--listen", "give a free address")
	server.finish(syscall.SIGTERM, 0)
	if _, status, log := runBots(t, address); status != 2 || !strings.Contains(log, "no server's URL") {
		t.Errorf("status %d, and:\n%s", status, log)
	}
}
