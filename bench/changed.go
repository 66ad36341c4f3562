package main

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// changed counts the changes to each position. A native system, the same for every
// subject, takes the whole column to write and changes one row in a hundred.
var changed = workload{
	name: "changed", size: 100_000, unit: perEntity, maxRounds: 15,
	subjects: nativeRustAndGo("changed", startChanged),
}

func startChanged(s setup) func(*trial) error {
	s.define = func(g *game) { g.fault = g.world.AddSystem(nudging(g)) }
	s.native = func(g *game) error {
		return g.world.AddSystem(ecs.System{
			Name: "notice", Columns: []ecs.Access{ecs.Write(g.tally)}, Changed: []ecs.Typed{g.Position},
			Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					tallies := g.tally.Write(chunk)
					for i := range tallies {
						tallies[i].Value++
					}
				}
			},
		})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnTallies(t, g.Position.Value(abi.Position{}))
		t.result = func() ([]float64, error) {
			positions, err := vectors(g, g.Position, entities)
			if err != nil {
				return nil, err
			}
			return g.tallies(entities, func(i int) int { return 1 + int(positions[3*i]) })
		}
		return g.tick()
	})
}

func nudging(g *game) ecs.System {
	return ecs.System{Name: "nudge", Group: ecs.Early, Columns: []ecs.Access{ecs.Write(g.Position)}, Run: func(t *ecs.Tick) {
		// On the first tick, every position counts as changed already.
		if t.Now() == 1 {
			return
		}
		i := int(t.Now() % 100)
		for chunk := range t.Chunks {
			positions := g.Position.Write(chunk)
			for ; i < len(positions); i += 100 {
				positions[i].X++
			}
			i -= len(positions)
		}
	}}
}
