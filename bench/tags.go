package main

import (
	"github.com/modhost/modhost/ecs"
)

// tagged tests a tag on every entity. Every other one has it.
var tagged = workload{
	name: "tags", size: 100_000, unit: perEntity, maxRounds: 15,
	subjects: nativeRustAndGo("tags", startTags),
}

func startTags(s setup) func(*trial) error {
	const undead = "Family=Undead"
	s.assets = map[string]string{effectFile("Undeath"): `{"Infinite": true, "GrantedTags": {"Family": ["Undead"]}}`}
	s.native = func(g *game) error {
		return g.world.AddSystem(ecs.System{Name: "test", Columns: []ecs.Access{ecs.Write(g.tally)}, Run: func(t *ecs.Tick) {
			engine, tag := g.Effects(), g.Tags().Registry().Get(undead)
			for chunk := range t.Chunks {
				tallies := g.tally.Write(chunk)
				for i, e := range chunk.Entities() {
					if engine.HasTag(e, tag) {
						tallies[i].Value++
					}
				}
			}
		}})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnLiving(t)
		for i := 1; i < t.size; i += 2 {
			if err := g.Effects().AddTag(entities[i], g.Tags().Registry().Get(undead)); err != nil {
				return err
			}
		}
		t.result = func() ([]float64, error) {
			return g.tallies(entities, func(i int) int { return i % 2 * checkedSteps })
		}
		return nil
	})
}
