package effects_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExamplePredictor() {
	catalog, _ := effects.NewCatalog(effects.Definitions{Effects: map[string]effects.Definition{
		"Bleed": {Duration: 10, DamageCalculatorCooldown: 0.1, StatModifiers: map[string]float64{"Health": -1}},
	}}, tags.NewRegistry())
	server := must(effects.New(catalog, effects.Config{}))
	if err := server.Spawn(hero, effects.Spawn{}); err != nil {
		log.Fatal(err)
	}

	// The server sends these.
	definitions := must(server.Catalog().ClientJSON())
	config := effects.Config{TickRate: server.TickRate(), Seed: server.Seed()}
	tick, record := server.Now(), must(server.AppendOwnerRecord(nil, hero))

	client := must(effects.NewPredictor(must(effects.ClientCatalog(definitions)), config))
	if err := client.Reconcile(tick, hero, record, 0); err != nil {
		log.Fatal(err)
	}
	if err := client.Predict(1, effects.Input{Apply: schema.AssetOf("Bleed")}); err != nil {
		log.Fatal(err)
	}
	client.AdvanceTo(tick + 6)
	fmt.Println(must(client.Engine().Stat(effects.Self, effects.Health)).Value)
	// Output: 98
}
