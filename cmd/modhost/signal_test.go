//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/wat"
)

func TestRunStopsCleanlyAndNeverBuilds(t *testing.T) {
	t.Parallel()
	for _, engine := range engines.All() {
		for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
			dir := t.TempDir()
			save(t, dir, "manifest.json", manifest("a", `"Build": "touch built"`))
			p := start(t, dir, "run", ".", "--json", "--engine", engine.Name())
			p.await("running")
			if result := p.finish(signal, 0); result["Hash"] == nil {
				t.Errorf("the result is %v", result)
			}
			p.await("stopped")
			if _, err := os.Stat(filepath.Join(dir, "built")); err == nil {
				t.Error("run ran a Build setting")
			}
		}
	}
}

func TestASignalDuringLoadingEndsRunAndFixesNoSeed(t *testing.T) {
	t.Parallel()
	neverStarts := wat.Compile(t, `(module (memory (export "memory") 1)
		(func (export "modhost_v1_declare") (export "modhost_v1_reserve") (export "modhost_v1_run") (param i32) (result i32) (loop (br 0)) (unreachable)))`)
	for folder, flags := range map[string][]string{"world": nil, "world/lobby": {"--world", "lobby"}} {
		dir := t.TempDir()
		save(t, dir, "mods/modhost.json", `{"Limits": {"Fuel": 1000000000000000}}`)
		save(t, dir, "mods/a/manifest.json", manifest("a", `"Wasm": "mod.wasm"`))
		save(t, dir, "mods/a/mod.wasm", string(neverStarts))
		args := append([]string{"run", "mods", "--json"}, flags...)
		p := start(t, dir, args...)
		awaitFile(t, dir, folder+"/world.db")
		p.finish(syscall.SIGINT, statusInterrupted)

		save(t, dir, "mods/a/manifest.json", manifest("a", ""))
		p = start(t, dir, append(args, "--seed", "5")...)
		p.await("running")
		p.finish(syscall.SIGINT, 0)
	}
}

func TestRunReloadsOnRequest(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "a/manifest.json", manifest("a", ""))
	p := start(t, dir, "run", ".", "--json")
	p.await("running mods=1")
	save(t, dir, "b/manifest.json", "{")
	testkit.Must(t, p.cmd.Process.Signal(syscall.SIGHUP))
	p.await("b/manifest.json:1:", "the old mods keep running")
	save(t, dir, "b/manifest.json", manifest("b", `"Build": "touch built"`))
	testkit.Must(t, p.cmd.Process.Signal(syscall.SIGHUP))
	p.await("reloaded mods=2")
	p.finish(syscall.SIGTERM, 0)
	if _, err := os.Stat(filepath.Join(dir, "b/built")); err == nil {
		t.Error("a reload ran a Build setting")
	}
}

func TestSignalInterruptsSim(t *testing.T) {
	t.Parallel()
	p := start(t, t.TempDir(), "sim", ".", "--ticks", "1000000000000", "--json")
	p.await("no mods here")
	if result := p.finish(syscall.SIGINT, statusInterrupted); result["Errors"] == nil {
		t.Errorf("the result is %v", result)
	}
}

func awaitFile(t *testing.T, dir, name string) {
	t.Helper()
	eventually(t, func() bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil }, func() string { return "no file " + name })
}

// stubborn is a mod whose build starts a child, which notes SIGTERM but lasts until its folder is gone.
func stubborn(t *testing.T) (dir string) {
	dir = t.TempDir()
	save(t, dir, "manifest.json", manifest("a", `"Wasm": "mod.wasm", "Build": "sh child.sh; true"`))
	save(t, dir, "child.sh", "trap 'touch .told' TERM\ntouch .began\nwhile [ -e child.sh ]; do sleep 0.05; done 2>/dev/null\n")
	return dir
}

func TestSignalReachesTheChildrenOfABuild(t *testing.T) {
	t.Parallel()
	dir := stubborn(t)
	p := start(t, dir, "build", ".", "--json")
	awaitFile(t, dir, ".began")
	p.finish(syscall.SIGTERM, statusInterrupted)
	awaitFile(t, dir, ".told")
}

func TestSecondSignalEndsAtOnce(t *testing.T) {
	t.Parallel()
	dir := stubborn(t)
	p := start(t, dir, "dev", ".", "--json")
	awaitFile(t, dir, ".began")
	testkit.Must(t, p.cmd.Process.Signal(syscall.SIGINT))
	// Left to itself, dev would wait for the child and then exit with 0.
	p.finish(syscall.SIGTERM, statusInterrupted)
	if !strings.Contains(p.logged(), "interrupted") {
		t.Errorf("the log is:\n%s", p.logged())
	}
}
