package main

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// churnScattered is churn on a random half of the entities, in a shuffled order.
// Its figure is for each entity of that half.
var churnScattered = workload{
	name: "churn-scattered", size: 100_000, unit: unit{perEntity.name, half, half}, ticks: 2, maxRounds: 15,
	subjects: nativeAndRust("churn_scattered", startChurnScattered),
}

func half(size int) float64 { return float64((size + 1) / 2) }

func startChurnScattered(s setup) func(*trial) error {
	s.native = func(g *game) error {
		push, target := g.push, g.target
		return g.world.AddSystem(ecs.System{Name: "toggle", Columns: []ecs.Access{ecs.Read(target)}, Run: func(t *ecs.Tick) {
			adding := t.Now()%2 == 1
			for chunk := range t.Chunks {
				for _, aim := range target.Read(chunk) {
					if adding {
						push.Add(t, aim.Entity, abi.Vec3{X: 1, Y: 2, Z: 3})
					} else {
						t.Remove(aim.Entity, push)
					}
				}
			}
		}})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		var chosen []ecs.Entity
		for _, i := range shuffled(t.size)[:int(half(t.size))] {
			chosen = append(chosen, entities[i])
			g.world.Spawn(g.target.Value(aim{entities[i]}))
		}
		g.alternate(t, len(chosen), g.world.Query(ecs.Has(g.push)).Count, func() ([]float64, error) { return vectors(g, g.push, chosen) })
		return nil
	})
}
