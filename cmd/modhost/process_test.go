//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modhost/modhost/internal/testkit"
)

// giveUp only bounds a test that has already gone wrong.
const giveUp = 3 * time.Minute

// process is a modhost that runs in the background, with its log in a file.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdout bytes.Buffer
	log    string
	read   int // how much of the log await has passed
	exited chan struct{}
}

// start runs modhost in dir. The log is in dir too, where dev must not take it for a change.
func start(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	p := &process{t: t, cmd: exec.Command("modhost", args...), log: filepath.Join(dir, "output.txt"), exited: make(chan struct{})}
	log, err := os.Create(p.log)
	testkit.Must(t, err)
	defer log.Close()
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = dir, append(os.Environ(), testEnv...), &p.stdout, log
	testkit.Must(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // finish reads the status
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill() // most have exited
		<-p.exited
	})
	return p
}

// await waits for each text in turn to be logged, and returns all that was logged up to the last.
func (p *process) await(texts ...string) string {
	p.t.Helper()
	from := p.read
	for _, text := range texts {
		eventually(p.t, func() bool { return strings.Contains(p.logged()[p.read:], text) },
			func() string { return "no " + text + " in:\n" + p.logged()[from:] })
		p.read += strings.Index(p.logged()[p.read:], text) + len(text)
	}
	return p.logged()[from:p.read]
}

func (p *process) logged() string {
	log, err := os.ReadFile(p.log)
	testkit.Must(p.t, err)
	return string(log)
}

// finish sends a signal, checks the exit status, and returns the JSON result.
func (p *process) finish(signal os.Signal, status int) (result map[string]any) {
	p.t.Helper()
	testkit.Must(p.t, p.cmd.Process.Signal(signal))
	select {
	case <-p.exited:
	case <-time.After(giveUp):
		p.t.Fatalf("it does not stop:\n%s", p.logged())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d:\n%s", got, status, p.logged())
	}
	testkit.Must(p.t, json.Unmarshal(p.stdout.Bytes(), &result))
	return result
}

func eventually(t *testing.T, holds func() bool, failure func() string) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > giveUp {
			t.Fatal(failure())
		}
	}
}

// save writes a file as many editors do: under another name, and then renamed.
func save(t *testing.T, dir, name, text string) {
	t.Helper()
	file := filepath.Join(dir, name)
	testkit.Must(t, os.MkdirAll(filepath.Dir(file), 0o777))
	testkit.Must(t, os.WriteFile(file+"~", []byte(text), 0o666))
	testkit.Must(t, os.Rename(file+"~", file))
}

// manifest returns that of the mod test:NAME, with further keys.
func manifest(name, more string) string {
	return `{"Group": "test", "Name": "` + name + `", "Version": "1.0.0", ` + more + `}`
}
