package integration_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// census is an engine that counts its open modules and instances.
type census struct {
	sandbox.Engine
	lock sync.Mutex
	open int
}

func (c *census) add(n int) int {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.open += n
	return c.open
}

type countedCode struct {
	sandbox.Code
	census *census
}

type countedGuest struct {
	sandbox.Guest
	census *census
}

func (c *census) Compile(wasm []byte, dir string) (sandbox.Code, error) {
	code, err := c.Engine.Compile(wasm, dir)
	c.add(1)
	return countedCode{code, c}, err
}

func (c countedCode) Instantiate(host func([]uint64)) (sandbox.Guest, error) {
	guest, err := c.Code.Instantiate(host)
	c.census.add(1)
	return countedGuest{guest, c.census}, err
}

func (c countedCode) Close()  { c.Code.Close(); c.census.add(-1) }
func (g countedGuest) Close() { g.Guest.Close(); g.census.add(-1) }

func TestReloadsAndFaultsLeaveNoModuleOrInstance(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		counted, dir := &census{Engine: engine}, writeMods(t, "", arena(1, "(unreachable)"))
		s := open(t, dir, host.Options{Engine: counted, FaultDir: t.TempDir()})
		s.spawnScores(10)
		file := filepath.Join(dir, "arena", "mod.wasm")
		wasm, err := os.ReadFile(file)
		testkit.Must(t, err)
		for round := range byte(8) {
			s.step(int(round)) // five are enough for quarantine
			// A custom section makes it a new module.
			testkit.Must(t, os.WriteFile(file, append(wasm, 0, 2, 1, 'a'+round), 0o600))
			testkit.Must(t, s.Reload())
		}
		if s.Close(); counted.add(0) != 0 || len(s.Faults()) < 20 {
			t.Errorf("after %d faults, %d are open", len(s.Faults()), counted.add(0))
		}
	})
}

func TestAServedWorldCollectsTheGarbageOfAReload(t *testing.T) {
	forced := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/cycles/forced:gc-cycles"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	s := open(t, writeMods(t, "", honest), host.Options{})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { s.Run(ctx) })
	for now := uint64(0); now == 0; runtime.Gosched() {
		s.Between(func() { now = s.World().Now() })
	}
	before := forced()
	if testkit.Must(t, s.Reload()); forced() == before {
		t.Error("there was no collection")
	}
}
