package main

import (
	"github.com/modhost/modhost/ecs"
)

// serial has each row read another entity's tally and put it back, one higher.
// Rows share their targets in pairs, so each must see the commands before it.
var serial = workload{
	name: "serial", size: 100_000, unit: perEntity, maxRounds: 5,
	subjects: nativeAndEachSDK("serial", startSerial),
}

func startSerial(s setup) func(*trial) error {
	s.native = func(g *game) error {
		return g.world.AddSystem(ecs.System{
			Name: "give", Serial: true, Columns: []ecs.Access{ecs.Read(g.target)}, Uses: []ecs.Access{ecs.Read(g.tally)},
			Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					for _, aim := range g.target.Read(chunk) {
						g.tally.Put(t, aim.Entity, tally{g.tally.Get(t, aim.Entity).Value + 1})
					}
				}
			},
		})
	}
	return s.then(func(t *trial, g *game) error {
		entities, givers := g.spawnTallies(t), make([]int, t.size)
		for i, other := range shuffled(t.size) {
			other -= other % 2
			givers[other]++
			if err := g.target.Set(g.world, entities[i], aim{entities[other]}); err != nil {
				return err
			}
		}
		t.result = func() ([]float64, error) {
			return g.tallies(entities, func(i int) int { return givers[i] * checkedSteps })
		}
		return nil
	})
}
