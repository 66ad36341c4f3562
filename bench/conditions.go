package main

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
)

// conditions gives every entity an effect with a custom condition, which is judged on each tick.
var conditions = workload{
	name: "conditions", size: 100_000, unit: perEntity, maxRounds: 9,
	subjects: nativeAndEachSDK("conditions", startConditions),
}

func startConditions(s setup) func(*trial) error {
	ward := schema.AssetOf("Ward")
	s.assets = map[string]string{effectFile("Ward"): `{"Infinite": true, "ApplyConditions": [{"Id": "Untallied"}], "OnConditionFail": "Suspend"}`}
	s.native = func(g *game) error {
		return host.AddCondition(g.Host, "Untallied", struct{}{}, func(entities []ecs.Entity, _ []struct{}, holds []bool) {
			for i, e := range entities {
				tally, err := g.tally.Of(g.world, e)
				holds[i] = err == nil && tally.Value == 0
			}
		})
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnLiving(t)
		// Every third entity then stops meeting the condition, which the next tick must notice.
		t.result = func() ([]float64, error) {
			for i := 0; i < t.size; i += 3 {
				if err := g.tally.Set(g.world, entities[i], tally{1}); err != nil {
					return nil, err
				}
			}
			err := g.tick()
			for i, e := range entities {
				if instance, ok := g.Effects().Instance(e, ward); !ok || instance.Suspended != (i%3 == 0) {
					return nil, errors.Join(err, fmt.Errorf("entity %d has the wrong effect: %+v", i, instance))
				}
			}
			return nil, err
		}
		return g.applyAll(entities, ward)
	})
}
