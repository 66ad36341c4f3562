package main

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/ecs"
)

// events sends an event to every entity. A handler reads it with a component of its target.
var events = workload{
	name: "events", size: 100_000, unit: perEntity, maxRounds: 15,
	subjects: nativeAndEachSDK("events", startEvents),
}

type ping struct{ Amount float32 }

func startEvents(s setup) func(*trial) error {
	s.native = func(g *game) error {
		event := ecs.NewEvent[ping](g.world, "Ping")
		send := eachEntity("send", ecs.Has(g.tally), func(t *ecs.Tick, entities []ecs.Entity) {
			for _, e := range entities {
				event.Send(t, e, ping{2})
			}
		})
		hear := ecs.System{
			Name: "hear", On: ecs.Handle(event), Columns: []ecs.Access{ecs.Read(g.tally)}, Uses: []ecs.Access{ecs.Write(g.total)},
			Run: func(t *ecs.Tick) {
				total := g.total.In(t)
				for chunk := range t.Chunks {
					tallies := g.tally.Read(chunk)
					for i, ping := range event.In(chunk) {
						total.X += float64(ping.Amount * tallies[i].Value)
					}
				}
			},
		}
		return errors.Join(g.world.AddSystem(send), g.world.AddSystem(hear))
	}
	return s.then(func(t *trial, g *game) error {
		want := 0.0
		g.spawnEach(t, func(i int) []ecs.Value {
			want += float64(2 * (1 + i%7) * checkedSteps)
			return []ecs.Value{g.tally.Value(tally{float32(1 + i%7)})}
		})
		t.result = func() ([]float64, error) {
			if got := g.total.Of(g.world).X; got != want {
				return nil, fmt.Errorf("the events sum to %v, not %v", got, want)
			}
			return []float64{want}, nil
		}
		return nil
	})
}
