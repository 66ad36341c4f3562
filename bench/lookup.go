package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// lookup has each entity read the position of another, in a shuffled order.
var lookup = workload{
	name: "lookup", size: 100_000, unit: perEntity,
	subjects: append(nativeAndEachSDK("lookup", startLookup(false)), subject{name: "native-each", start: startLookup(true)(setup{})}),
}

// shuffled returns the numbers below n, in the same random order every time.
func shuffled(n int) []int { return rand.New(rand.NewPCG(1, 2)).Perm(n) }

func startLookup(inBulk bool) starter {
	return func(s setup) func(*trial) error { return lookUp(s, inBulk) }
}

func lookUp(s setup, inBulk bool) func(*trial) error {
	s.native = func(g *game) error {
		sum := sumOneByOne(g)
		if inBulk {
			sum = sumInBulk(g)
		}
		return g.world.AddSystem(ecs.System{
			Name:    "aim",
			Columns: []ecs.Access{ecs.Read(g.target)},
			Uses:    []ecs.Access{ecs.Read(g.Position), ecs.Write(g.total)},
			Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					g.total.In(t).X += sum(t, g.target.Read(chunk))
				}
			},
		})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		for i, other := range shuffled(t.size) {
			if err := g.world.Put(entities[i], g.target.Value(aim{entities[other]})); err != nil {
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

func sumOneByOne(g *game) func(*ecs.Tick, []aim) float64 {
	position := g.Position
	return func(t *ecs.Tick, aims []aim) (x float64) {
		for _, aim := range aims {
			x += float64(position.Get(t, aim.Entity).X)
		}
		return x
	}
}

func sumInBulk(g *game) func(*ecs.Tick, []aim) float64 {
	var entities []ecs.Entity
	var positions []*abi.Position
	return func(t *ecs.Tick, aims []aim) (x float64) {
		entities = slices.Grow(entities[:0], len(aims))[:len(aims)]
		for i, aim := range aims {
			entities[i] = aim.Entity
		}
		positions = g.Position.GetEach(t, entities, positions[:0])
		for _, p := range positions {
			x += float64(p.X)
		}
		return x
	}
}
