//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

func TestDevReloadsOnlyModsThatLoad(t *testing.T) {
	t.Parallel()
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		dir := t.TempDir()
		save(t, dir, "a/manifest.json", "{")
		p := start(t, dir, "dev", ".", "--json", "--engine", engine.Name())
		p.await("a/manifest.json:1:", "no world is running")

		save(t, dir, "a/manifest.json", manifest("a", ""))
		p.await("running mods=1 rate=30")

		save(t, dir, "a/Server/Entity/Effects/New/Bad.json", `{"Duration": "long"}`)
		if log := p.await("Bad.json:1:", "the old mods keep running"); strings.Contains(log, "stopped") {
			t.Errorf("a failed load stopped the world:\n%s", log)
		}
		save(t, dir, "a/Server/Entity/Effects/New/Bad.json", `{"Duration": 1}`)
		p.await("reloaded mods=1")

		save(t, dir, "b/manifest.json", manifest("b", ""))
		p.await("reloaded mods=2")
		save(t, dir, "modhost.json", `{"Disable": ["test:a"]}`)
		p.await("reloaded mods=1")
		testkit.Must(t, os.RemoveAll(filepath.Join(dir, "b")))
		p.await("reloaded mods=0")

		p.finish(syscall.SIGINT, 0)
		p.await("stopped")
	})
}

func TestDevWatchesDependenciesAndTheConfigFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/a/manifest.json", manifest("a", `"Dependencies": {"test:b": "*"}`))
	save(t, dir, "mods/b/manifest.json", manifest("b", ""))
	save(t, dir, "etc/host.json", "{}")
	p := start(t, dir, "dev", "mods/a", "--json", "--config", "etc/host.json")
	p.await("running mods=2")
	save(t, dir, "mods/b/Server/Entity/Effects/Good.json", `{"Duration": 1}`)
	p.await("changed file=mods/b/Server/Entity/Effects/Good.json", "reloaded mods=2")
	save(t, dir, "etc/host.json", `{"TickRate": 10}`)
	p.await("etc/host.json: TickRate cannot change")
	p.finish(syscall.SIGTERM, 0)
}

func TestDevRebuildsAGoMod(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	<-start(t, dir, "new", "camp", "--lang", "go").exited
	source, err := os.ReadFile(filepath.Join(dir, "camp/main.go"))
	testkit.Must(t, err)
	p := start(t, dir, "dev", ".", "--json")
	p.await("built", "[local:camp] three castaways wash ashore")

	// Each step takes the next change to be its own: neither the Wasm nor the log may count as one.
	save(t, dir, "camp/main.go", string(source)+"var _ = nonsense\n")
	log := p.await("undefined: nonsense", "the old mods keep running")
	save(t, dir, "camp/main.go", strings.NewReplacer("wash ashore", "swim ashore", `"strand"`, `"rescue"`).Replace(string(source)))
	log += p.await("built", "three castaways swim ashore")
	if strings.Count(log, "changed file=") != 2 || strings.Count(log, "changed file=camp/main.go\n") != 2 || strings.Contains(log, "stopped") {
		t.Errorf("want two changes and no restart:\n%s", log)
	}
	p.finish(syscall.SIGINT, 0)
}
