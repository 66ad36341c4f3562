package living_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/tags"
)

// An entity has stats while it has the component Living, and gains Dead when the engine says so.
func Example() {
	world := ecs.NewWorld(ecs.Options{})
	if err := guest.DefineBuiltins(world); err != nil {
		log.Fatal(err)
	}
	b, err := living.New(world, living.Config{})
	catalog, _ := effects.NewCatalog(effects.Definitions{}, tags.NewRegistry())
	if err := errors.Join(err, world.Start(), b.Start(catalog, living.Limits{Entries: 100})); err != nil {
		log.Fatal(err)
	}

	hero := world.Spawn(b.Living.Value(abi.Living{}))
	health, _ := b.Engine.Stat(hero, effects.Health)
	fmt.Println(health.Value, world.Has(hero, b.Dead))
	err = b.Engine.SetStat(hero, effects.Health, 0)
	b.Settle()
	fmt.Println(err, world.Has(hero, b.Dead))
	// Output:
	// 100 false
	// <nil> true
}
