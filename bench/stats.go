package main

import (
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// stats reads a stat of every entity, each of which has changed it.
var stats = workload{
	name: "stats", size: 100_000, unit: perEntity, maxRounds: 15,
	subjects: nativeRustAndGo("stats", startStats),
}

func startStats(s setup) func(*trial) error {
	mana := schema.AssetOf("Mana")
	s.assets = map[string]string{statFile("Mana"): `{"InitialValue": 100, "Max": 100}`}
	s.native = func(g *game) error {
		return g.world.AddSystem(ecs.System{Name: "read", Columns: []ecs.Access{ecs.Write(g.tally)}, Run: func(t *ecs.Tick) {
			engine := g.Effects()
			for chunk := range t.Chunks {
				tallies := g.tally.Write(chunk)
				for i, e := range chunk.Entities() {
					if stat, err := engine.Stat(e, mana); err == nil {
						tallies[i].Value += float32(stat.Value)
					}
				}
			}
		}})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnLiving(t)
		for i, e := range entities {
			if err := g.Effects().SetStat(e, mana, float64(i%50)); err != nil {
				return err
			}
		}
		t.result = func() ([]float64, error) {
			return g.tallies(entities, func(i int) int { return i % 50 * checkedSteps })
		}
		return nil
	})
}
