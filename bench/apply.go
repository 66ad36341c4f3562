package main

import (
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
)

// apply gives every entity an effect, by command, which expires on the next tick.
var apply = workload{
	name: "apply", size: 100_000, unit: perEntity, ticks: 2, maxRounds: 7,
	subjects: nativeAndEachSDK("apply", startApply),
}

func startApply(s setup) func(*trial) error {
	daze := schema.AssetOf("Daze")
	s.assets = map[string]string{effectFile("Daze"): fmt.Sprintf(`{"Duration": %v}`, 1.0/tickRate)}
	s.native = func(g *game) error {
		system := eachEntity("daze", ecs.Has(g.Living), func(t *ecs.Tick, entities []ecs.Entity) {
			for _, e := range entities {
				host.Do(g.Host, t, abi.ApplyEffect{Target: e, Effect: abi.EffectID(daze)})
			}
		})
		system.Every = 2
		return g.world.AddSystem(system)
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnLiving(t)
		g.alternate(t, t.size, g.activeEffects, func() (result []float64, _ error) {
			for i, e := range entities {
				instance, ok := g.Effects().Instance(e, daze)
				if !ok {
					return nil, fmt.Errorf("entity %d lacks the effect", i)
				}
				result = append(result, float64(instance.TicksLeft))
			}
			return result, nil
		})
		return g.tick()
	})
}
