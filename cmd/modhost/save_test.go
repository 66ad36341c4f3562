//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/modhost/modhost/host"
	store "github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

var kills = flag.Int("kills", 6, "how many times to kill a server that is saving")

// sim runs it to its end in a process of its own.
func sim(t *testing.T, dir string, args ...string) (result summary) {
	t.Helper()
	p := start(t, dir, append([]string{"sim", "mods", "--json"}, args...)...)
	if <-p.exited; !p.cmd.ProcessState.Success() {
		t.Fatal(p.logged())
	}
	testkit.Must(t, json.Unmarshal(p.stdout.Bytes(), &result))
	return result
}

func TestTheShippedGameIsNeverLost(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the game")
	}
	t.Parallel()
	dir, all := t.TempDir(), engines.All()
	mods, err := filepath.Glob("../../mods/*/manifest.json")
	for i := range mods {
		mods[i] = filepath.Dir(mods[i])
	}
	testkit.Must(t, errors.Join(err, modtest.Install(filepath.Join(dir, "mods"), mods...)))
	first, last := all[0], all[len(all)-1]

	t.Run("half on each engine", func(t *testing.T) {
		want := sim(t, dir, "--ticks=600", "--seed=7", "--engine", last.Name())
		sim(t, dir, "--ticks=300", "--seed=7", "--save=halves", "--engine", last.Name())
		if got := sim(t, dir, "--ticks=300", "--save=halves", "--engine", first.Name()); got.Hash != want.Hash || got.Tick != 600 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})

	t.Run("killed at random", func(t *testing.T) {
		// It saves without a break, so that most kills fall within a save.
		save(t, dir, "mods/modhost.json", `{"SaveSeconds": 0.001, "Limits": {"DeadlineSeconds": 3600}}`)
		options := host.Options{Engine: last, CacheDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler)}
		control, err := host.Open(filepath.Join(dir, "mods"), options)
		testkit.Must(t, err)
		defer control.Close()
		options.StartFrom = filepath.Join(dir, "world")
		random, startUp, advances := rand.New(rand.NewPCG(1, 2)), time.Duration(0), 0
		for kill := range *kills {
			began, p := time.Now(), start(t, dir, "run", "mods", "--seed=0", "--listen=127.0.0.1:0", "--engine", last.Name())
			if wait := random.Float64(); kill%4 == 3 {
				time.Sleep(time.Duration(wait * float64(startUp)))
			} else {
				p.await("running")
				startUp = time.Since(began)
				eventually(t, func() bool { backups, _ := store.Backups(options.StartFrom); return len(backups) > 0 }, p.logged)
				time.Sleep(time.Duration(wait * float64(300*time.Millisecond)))
			}
			testkit.Must(t, p.cmd.Process.Signal(syscall.SIGKILL))
			<-p.exited

			left, err := host.Open(filepath.Join(dir, "mods"), options)
			testkit.Must(t, err)
			if control.World().Now() < left.World().Now() {
				advances++
			}
			for control.World().Now() < left.World().Now() {
				control.Step()
			}
			if left.Hash() != control.Hash() {
				t.Fatalf("kill %d left tick %d with the hash %s, and tick %d has %s", kill, left.World().Now(), left.Hash(), control.World().Now(), control.Hash())
			}
			left.Close()
		}
		t.Logf("%d kills, of which %d left a later tick; the last is %d", *kills, advances, control.World().Now())
	})
}

func TestRunSavesWhenItIsStopped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/a/manifest.json", manifest("a", ""))
	p := start(t, dir, "run", "mods", "--json", "--listen=127.0.0.1:0")
	p.await("running")
	second := start(t, t.TempDir(), "sim", filepath.Join(dir, "mods"), "--ticks=1", "--save", filepath.Join(dir, "world"))
	second.await("the save is in use by another process")
	result := p.finish(syscall.SIGTERM, 0)
	testkit.Must(t, os.Remove(p.log))
	if got := sim(t, dir, "--ticks=0", "--save=world"); got.Hash != result["Hash"] || got.Tick == 0 {
		t.Errorf("it stopped at %v, and resumed at %+v", result, got)
	}
}
