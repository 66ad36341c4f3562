package main

import (
	"errors"
	"slices"
	"time"
)

// start opens a host with the mod of move, with an empty cache of compiled code and with a
// filled one. Its size is that of the world in which the mod must then work.
var start = workload{
	name: "start", size: 1, unit: waited, maxRounds: 3,
	subjects: slices.Concat(
		variant("cold", onEngines("rust", rustGuest("move"), startOpening(true))),
		variant("warm", onEngines("rust", rustGuest("move"), startOpening(false))),
		variant("cold", onEngines("go", goGuest("move"), startOpening(true))),
		variant("warm", onEngines("go", goGuest("move"), startOpening(false))),
	),
}

// variant adds a last part to the subjects' names.
func variant(name string, subjects []subject) []subject {
	for i := range subjects {
		subjects[i].name += "/" + name
	}
	return subjects
}

func startOpening(cold bool) starter {
	return func(s setup) func(*trial) error {
		// This first opening fills the user's own cache.
		return s.then(func(t *trial, first *game) error {
			t.gauge = func() (_ float64, err error) {
				if cold {
					if s.cacheDir, err = t.tempDir(); err != nil {
						return 0, err
					}
				}
				return s.timeOpening(first.dir, func(g *game) error { return checkMoves(g, t.size) })
			}
			return nil
		})
	}
}

func (s setup) timeOpening(dir string, check func(*game) error) (float64, error) {
	began := time.Now()
	g, err := s.open(dir, 1)
	took := time.Since(began)
	if err != nil {
		return 0, err
	}
	defer g.Close()
	return milliseconds(took), check(g)
}

func checkMoves(g *game, size int) error {
	entities, want := g.spawnBodies(&trial{size: size, archetypes: 1}), newBodies(size, 0)
	advance(want.positions, want.velocities, delta)
	if err := g.tick(); err != nil {
		return err
	}
	got, err := vectors(g, g.Position, entities)
	if err == nil && !slices.Equal(got, appendVectors(nil, want.positions...)) {
		err = errors.New("the mod did not move its entities as the plain loop does")
	}
	return err
}
