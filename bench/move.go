package main

import (
	"errors"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// move adds velocity × dt to each position.
var move = workload{
	name: "move", size: 100_000, unit: perEntity,
	subjects: append([]subject{
		{name: "go-loop", role: yardstick, start: scripted(goLoop, 1, 1)},
		{name: "native", start: startMove(setup{native: moveNatively(advance)})},
		{name: "native-simd", start: startMove(setup{native: moveNatively(advanceByBLAS)})},
	}, scriptedPeers(1, 1)...),
}

// moveDisturbed is move in a world where an entity leaves the query and comes back before each tick, so that no column stays in a mod.
var moveDisturbed = workload{
	name: "move-disturbed", size: move.size, unit: perEntity,
	subjects: []subject{{name: "native", start: startDisturbed(setup{native: moveNatively(advance)})}},
}

// addMoveGuest adds a language's subjects, ahead of the peers. Each language's file calls it from init.
func addMoveGuest(language string, g guest) {
	named := func(name string) *workload {
		return &workloads[slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })]
	}
	w, disturbed := named(move.name), named(moveDisturbed.name)
	firstPeer := slices.IndexFunc(w.subjects, func(s subject) bool { return s.role == peer })
	w.subjects = slices.Concat(w.subjects[:firstPeer], onEngines(language, g, startMove), w.subjects[firstPeer:])
	disturbed.subjects = append(disturbed.subjects, onEngines(language, g, startDisturbed)...)
}

func goLoop(*trial, int) ([]mover, error) {
	return []mover{func(b bodies) error {
		advance(b.positions, b.velocities, delta)
		return nil
	}}, nil
}

func advance(positions []abi.Position, velocities []abi.Velocity, dt float32) {
	for i := range positions {
		p, v := &positions[i], &velocities[i]
		p.X += float32(v.X * dt)
		p.Y += float32(v.Y * dt)
		p.Z += float32(v.Z * dt)
	}
}

// advanceByBLAS hands the columns to a library with SIMD, which Go's compiler does not write.
func advanceByBLAS(positions []abi.Position, velocities []abi.Velocity, dt float32) {
	floats := func(first *float32) blas32.Vector {
		return blas32.Vector{N: 3 * len(positions), Inc: 1, Data: unsafe.Slice(first, 3*len(positions))}
	}
	blas32.Axpy(dt, floats(&velocities[0].X), floats(&positions[0].X))
}

func moveNatively(advance func([]abi.Position, []abi.Velocity, float32)) func(*game) error {
	return func(g *game) error {
		return g.world.AddSystem(ecs.System{
			Name:    "move",
			Columns: []ecs.Access{ecs.Write(g.Position), ecs.Read(g.Velocity)},
			Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					advance(g.Position.Write(chunk), g.Velocity.Read(chunk), t.Delta())
				}
			},
		})
	}
}

func (g *game) spawnMovers(t *trial) []ecs.Entity {
	entities := g.spawnBodies(t)
	t.result = func() ([]float64, error) { return vectors(g, g.Position, entities) }
	return entities
}

func startMove(s setup) func(*trial) error {
	return s.then(func(t *trial, g *game) error {
		g.spawnMovers(t)
		return nil
	})
}

func startDisturbed(s setup) func(*trial) error {
	return s.then(func(t *trial, g *game) error {
		e := g.spawnMovers(t)[0]
		velocity, err := g.Velocity.Of(g.world, e)
		t.step = func() error {
			return errors.Join(g.world.Remove(e, g.Velocity), g.Velocity.Set(g.world, e, velocity), g.tick())
		}
		return err
	})
}
