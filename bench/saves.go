package main

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
)

// Each of these has a world in which every entity has a position and a velocity, is living, and has three effects that
// hit once a second. The figures are how long a save keeps ticks waiting, how long it takes until it is on
// the disk, and how long the world takes to open. The subject first is a host's first save, which has no buffers yet.
var (
	savePause = saveWorkload("save-pause", func(s host.Saved, _ time.Duration) time.Duration { return s.Pause }, "native", "first")
	saveWhole = saveWorkload("save", func(s host.Saved, _ time.Duration) time.Duration { return s.Took }, "native")
	load      = saveWorkload("load", func(_ host.Saved, opening time.Duration) time.Duration { return opening }, "first")
)

func saveWorkload(name string, figure func(saved host.Saved, opening time.Duration) time.Duration, subjects ...string) workload {
	w := workload{name: name, size: 100_000, unit: waited, maxRounds: 5}
	for _, subjectName := range subjects {
		w.subjects = append(w.subjects, subject{name: subjectName, start: func(t *trial) error {
			world, err := newSavedWorld(t)
			t.gauge = func() (float64, error) {
				var opening time.Duration
				var err error
				if subjectName == "first" {
					if opening, err = world.reopen(); err != nil {
						return 0, err
					}
				}
				world.Step()
				saved, err := world.Save()
				return milliseconds(figure(saved, opening)), errors.Join(err, world.wantEffects(3*t.size))
			}
			return err
		}})
	}
	return w
}

type savedWorld struct {
	game
	options host.Options
}

func newSavedWorld(t *trial) (w *savedWorld, err error) {
	files, ids := aches(1)
	w = &savedWorld{options: host.Options{Logger: slog.New(slog.DiscardHandler)}}
	w.options.Setup = func(h *host.Host) error {
		w.kinds = nil
		return setup{}.prepare(&w.game, h, t.archetypes)
	}
	if w.dir, err = (setup{assets: files}).writeMods(t); err != nil {
		return nil, err
	}
	if w.options.Save, err = t.tempDir(); err != nil {
		return nil, err
	}
	if _, err := host.Open(w.dir, w.options); err != nil {
		return nil, err
	}
	t.cleanup(func() { w.Close() })
	b := newBodies(t.size, 0)
	entities := w.spawnEach(t, func(i int) []ecs.Value {
		return []ecs.Value{w.Position.Value(b.positions[i]), w.Velocity.Value(b.velocities[i]), w.Living.Value(abi.Living{})}
	})
	if err := errors.Join(w.applyAll(entities, ids[:3]...), w.idle(tickRate)); err != nil {
		return nil, err
	}
	_, err = w.Save()
	return w, err
}

func (w *savedWorld) reopen() (time.Duration, error) {
	want := w.Hash()
	if err := w.SaveAndClose(); err != nil {
		return 0, err
	}
	began := time.Now()
	_, err := host.Open(w.dir, w.options)
	took := time.Since(began)
	if err == nil && w.Hash() != want {
		err = fmt.Errorf("the world was saved with the hash %s, and came back with %s", want, w.Hash())
	}
	return took, err
}
