package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/modhost/modhost/abi"
)

// reload swaps in new code for a mod that has a component on every entity, each of which is
// living and has three effects. Where it is migrating, its fields move, and one comes or goes.
// The figure is how long ticks were kept waiting, as the host logs it, or for a subject
// that ends in whole, how long the call took, with compiling.
var reload = workload{
	name: "reload", size: 100_000, unit: waited, maxRounds: 5,
	subjects: slices.Concat(
		variant("same", onEngines("rust", rustGuest("reload"), startReload(rustGuest("reload"), false))),
		variant("migrating", onEngines("rust", rustGuest("reload"), startReload(rustGuest("reload_reordered"), false))),
		variant("whole", onEngines("rust", rustGuest("reload"), startReload(rustGuest("reload_reordered"), true))),
	),
}

// startReload goes back and forth between the subject's guest and another.
func startReload(other guest, whole bool) starter {
	return func(s setup) func(*trial) error {
		return func(t *trial) (err error) {
			var pause time.Duration
			files, ids := aches(1)
			s.assets, s.logger = files, pauseLogger(&pause)
			if s.cacheDir, err = t.tempDir(); err != nil {
				return err
			}
			return s.then(func(t *trial, g *game) error {
				age := g.world.Type(modType("Age"))
				entities := g.spawnTallies(t, g.Living.Value(abi.Living{}), age.ValueBytes(make([]byte, age.Schema().Size)))
				first, firstErr := s.guest()
				second, secondErr := other()
				t.gauge = func() (float64, error) {
					first, second, pause = second, first, 0
					took, err := g.timeReload(first)
					if err = errors.Join(err, g.tick(), g.wantEffects(3*t.size)); err != nil {
						return 0, err
					}
					// The mod counts ticks in its component, and copies the count to the tally.
					_, err = g.tallies(entities, func(int) int { return int(g.world.Now()) })
					if whole {
						return milliseconds(took), err
					}
					return milliseconds(pause), err
				}
				return errors.Join(firstErr, secondErr, g.applyAll(entities, ids[:3]...), g.idle(tickRate))
			})(t)
		}
	}
}

func pauseLogger(pause *time.Duration) *slog.Logger {
	return slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == "pause" {
			*pause = a.Value.Duration()
		}
		return a
	}}))
}

func (g *game) timeReload(module []byte) (time.Duration, error) {
	// A custom section, named after the tick, makes it a module that no cache has seen.
	name := fmt.Sprint("tick", g.world.Now())
	module = slices.Concat(module, []byte{0, byte(1 + len(name)), byte(len(name))}, []byte(name))
	if err := os.WriteFile(filepath.Join(g.dir, modName(0), "mod.wasm"), module, 0o600); err != nil {
		return 0, err
	}
	began := time.Now()
	err := g.Reload()
	return time.Since(began), err
}
