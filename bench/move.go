package main

import (
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// move adds velocity × dt to each position.
var move = workload{
	name: "move", size: 100_000, unit: perEntity,
	subjects: slices.Concat(
		[]subject{
			{name: "go-loop", role: yardstick, start: scripted(goLoop, 1, 1)},
			{name: "native", start: startMove(setup{native: moveNatively})},
		},
		onEngines("rust-simd", rustGuest("move_simd"), startMove),
		onEngines("rust", rustGuest("move"), startMove),
		onEngines("go", goGuest("move"), startMove),
		scriptedPeers(1, 1),
	),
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

func moveNatively(g *game) error {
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

func startMove(s setup) func(*trial) error {
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		t.result = func() ([]float64, error) { return vectors(g, g.Position, entities) }
		return nil
	})
}
