package main

import (
	"errors"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// spawn makes entities from a bundle of two components on one tick, and despawns them on the next.
var spawn = workload{
	name: "spawn", size: 100_000, unit: perEntity, ticks: 2,
	subjects: nativeAndRust("spawn", startSpawn),
}

type wave struct{ Size uint32 }

func startSpawn(s setup) func(*trial) error {
	var next ecs.Resource[wave]
	s.define = func(g *game) { next = ecs.NewResource[wave](g.world, "Wave") }
	s.native = func(g *game) error {
		body := g.world.Bundle(g.Position.Value(abi.Position{X: 1, Y: 2, Z: 3}), g.Velocity.Value(abi.Velocity{X: 4, Y: 5, Z: 6}))
		spawn := ecs.System{Name: "spawn", Uses: []ecs.Access{ecs.Read(next)}, Run: func(t *ecs.Tick) {
			if t.Now()%2 == 1 {
				for range next.In(t).Size {
					t.Spawn(body, ecs.ReasonSpawn)
				}
			}
		}}
		despawn := eachEntity("despawn", ecs.Has(g.Velocity), func(t *ecs.Tick, entities []ecs.Entity) {
			for _, e := range entities {
				t.Despawn(e, ecs.ReasonRemove)
			}
		})
		return errors.Join(g.world.AddSystem(spawn), g.world.AddSystem(despawn))
	}
	return s.then(func(t *trial, g *game) error {
		g.world.Set(next.Value(wave{uint32(t.size)}))
		g.alternate(t, ecs.Any(), func() (result []float64, _ error) {
			for chunk := range g.world.Query(ecs.Any()).Chunks {
				result = appendVectors(appendVectors(result, g.Position.Read(chunk)...), g.Velocity.Read(chunk)...)
			}
			return result, nil
		})
		return nil
	})
}
