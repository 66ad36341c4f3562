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

type aim struct{ Entity ecs.Entity }

// shuffled returns the numbers below n, in the same random order every time.
func shuffled(n int) []int { return rand.New(rand.NewPCG(1, 2)).Perm(n) }

func startLookup(s setup) func(*trial) error {
	var target ecs.Component[aim]
	s.define = func(g *game) { target = ecs.NewComponent[aim](g.world, "Target") }
	s.native = func(g *game) error {
		return g.world.AddSystem(ecs.System{
			Name:    "aim",
			Columns: []ecs.Access{ecs.Read(target)},
			Uses:    []ecs.Access{ecs.Read(g.Position), ecs.Write(g.total)},
			Run: func(t *ecs.Tick) {
				x := 0.0
				for chunk := range t.Chunks {
					for _, aim := range target.Read(chunk) {
						x += float64(g.Position.Get(t, aim.Entity).X)
					}
				}
				g.total.In(t).X += x
			},
		})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		for i, other := range shuffled(t.size) {
			if err := g.world.Put(entities[i], target.Value(aim{entities[other]})); err != nil {
				return err
			}
		}
		t.result = func() ([]float64, error) {
			got, want := g.total.Of(g.world).X, 0.0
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
