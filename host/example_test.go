package host_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
)

// A native system sets fire to whatever lives below ground.
func Example() {
	burn := abi.EffectID(schema.AssetOf("Burn"))
	addLava := func(h *host.Host) error {
		return h.World().AddSystem(ecs.System{
			Name:    "lava",
			Columns: []ecs.Access{ecs.Read(h.Position)},
			Filter:  ecs.Has(h.Living),
			Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					for i, position := range h.Position.Read(chunk) {
						if position.Y < 0 {
							host.Do(h, t, abi.ApplyEffect{Target: chunk.Entities()[i], Effect: burn})
						}
					}
				}
			},
		})
	}
	h, err := host.Open("../examples/data", host.Options{Setup: addLava})
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()

	miner := h.World().Spawn(h.Living.Value(abi.Living{}), h.Position.Value(abi.Position{Y: -1}))
	for h.Effects().Alive(miner) {
		h.Step()
	}
	health, _ := h.Effects().Stat(miner, effects.Health)
	message, _ := h.DeathMessage(miner, "en-US")
	fmt.Println(health.Value, message)
	// Output: 0 You were killed by burns.
}
