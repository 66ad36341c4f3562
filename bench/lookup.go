package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/modhost/modhost/ecs"
)

// lookup has each entity read the position of another, in a shuffled order.
var lookup = workload{
	name: "lookup", size: 100_000, unit: perEntity,
	subjects: nativeAndRust("lookup", startLookup),
}

type (
	aim struct{ Entity ecs.Entity }
	sum struct{ X float64 }
)

func startLookup(s setup) func(*trial) error {
	var target ecs.Component[aim]
	var total ecs.Resource[sum]
	s.define = func(g *game) {
		target, total = ecs.NewComponent[aim](g.world, "Target"), ecs.NewResource[sum](g.world, "Total")
	}
	s.native = func(g *game) error {
		return g.world.AddSystem(ecs.System{
			Name:    "aim",
			Columns: []ecs.Access{ecs.Read(target)},
			Uses:    []ecs.Access{ecs.Read(g.Position), ecs.Write(total)},
			Run: func(t *ecs.Tick) {
				x := 0.0
				for chunk := range t.Chunks {
					for _, aim := range target.Read(chunk) {
						x += float64(g.Position.Get(t, aim.Entity).X)
					}
				}
				total.In(t).X += x
			},
		})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		for i, other := range rand.New(rand.NewPCG(1, 2)).Perm(t.size) {
			if err := g.world.Put(entities[i], target.Value(aim{entities[other]})); err != nil {
				return err
			}
		}
		t.result = func() ([]float64, error) {
			got, want := total.Of(g.world).X, 0.0
			for _, position := range newBodies(t.size, 0).positions {
				want += float64(position.X) * checkedSteps
			}
			if got != want {
				return nil, fmt.Errorf("the positions sum to %v, not %v", got, want)
			}
			return []float64{got}, nil
		}
		return nil
	})
}
