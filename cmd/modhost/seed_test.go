//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
)

func TestOnlyANewServedWorldDrawsASeed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/empty/manifest.json", manifest("empty", `"Description": "Nothing"`))
	// serve returns the seed in the save, once a player has been.
	serve := func(world string, args ...string) uint64 {
		p := start(t, dir, append([]string{"run", "mods", "--json", "--listen=127.0.0.1:0", "--save", world}, args...)...)
		c, err := client.Dial(t.Context(), regexp.MustCompile(`ws://[0-9.:]+`).FindString(p.await("listening", "\n")), client.Options{Name: client.NewSecret()[:8]})
		testkit.Must(t, err)
		c.Close()
		p.finish(os.Interrupt, 0)
		view, err := game.LookAt(filepath.Join(dir, world))
		testkit.Must(t, err)
		defer view.Close()
		summary, err := view.Summary()
		if testkit.Must(t, err); c.Welcome.EffectsSeed == summary.Seed {
			t.Error("the client was told the world's seed")
		}
		return summary.Seed
	}
	first, second := serve("first", "--record=recording"), serve("second")
	if first == 0 || second == 0 || first == second || serve("first") != first {
		t.Errorf("two new worlds have the seeds %d and %d, or the first has not kept its own", first, second)
	}
	sim(t, dir, "--ticks=1", "--save=simulated")
	if simulated, asked := serve("simulated"), serve("asked", "--seed=0"); simulated != 0 || asked != 0 {
		t.Errorf("a world from sim has the seed %d, and one that asked for 0 has %d", simulated, asked)
	}
	replay := start(t, dir, "replay", "recording", "mods")
	if <-replay.exited; !replay.cmd.ProcessState.Success() {
		t.Error(replay.logged())
	}
}
