package effects_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func Example() {
	catalog, problems := effects.NewCatalog(effects.Definitions{
		Causes: map[string]effects.CauseDefinition{"Poison": {}},
		Effects: map[string]effects.Definition{"Venom": {
			Duration: 10, DamageCalculatorCooldown: 2,
			DamageCalculator: &effects.DamageCalculator{BaseDamage: map[string]float64{"Poison": 5}},
		}},
	}, tags.NewRegistry())
	if catalog == nil {
		log.Fatal(problems)
	}
	engine, err := effects.New(catalog, effects.Config{})
	if err != nil {
		log.Fatal(err)
	}

	hero := schema.Entity(1 << 32) // slot 0, generation 1
	if err := engine.Spawn(hero, effects.Spawn{}); err != nil {
		log.Fatal(err)
	}
	result, _ := engine.Apply(effects.Application{Target: hero, Effect: schema.AssetOf("Venom")})
	for range 300 {
		engine.Tick()
	}
	health, _ := engine.Stat(hero, effects.Health)
	fmt.Println(result.Outcome, health.Value)
	// Output: added 75
}
