package main

import (
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// move adds velocity × dt to each position.
var move = workload{
	name: "move", size: 100_000, unit: perEntity,
	subjects: append([]subject{
		{name: "go-loop", role: yardstick, start: scripted(goLoop, 1, 1)},
		{name: "native", start: startMove(setup{native: moveNatively})},
	}, scriptedPeers(1, 1)...),
}

// addMoveGuest adds a language's subjects, ahead of the peers. Each language's file calls it from init.
func addMoveGuest(language string, g guest) {
	w := &workloads[slices.IndexFunc(workloads, func(w workload) bool { return w.name == move.name })]
	firstPeer := slices.IndexFunc(w.subjects, func(s subject) bool { return s.role == peer })
	w.subjects = slices.Concat(w.subjects[:firstPeer], onEngines(language, g, startMove), w.subjects[firstPeer:])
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
