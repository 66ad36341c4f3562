package guest_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/tiny"
)

// A mod's system never returns, so it runs out of fuel, and the tick goes on.
func Example() {
	var rt *guest.Runtime
	world := ecs.NewWorld(ecs.Options{OnFault: func(f ecs.Fault) {
		fault := rt.Blame(f)
		fmt.Println(fault.Mod, fault.System, fault.Tick, fault.Error)
	}})
	if err := guest.DefineBuiltins(world); err != nil {
		log.Fatal(err)
	}
	limits := guest.Limits{Fuel: 1_000_000, CommandBytes: 1 << 20, Faults: 5, FaultWindow: 60}
	rt, err := guest.NewRuntime(world, guest.Config{Engine: sandbox.Wazero(), Limits: limits, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	module, err := rt.Compile(tiny.Mod("spin", tiny.Forever))
	if err == nil {
		_, err = rt.Start(guest.Identity{ID: "acme:top"}, module)
	}
	if err != nil {
		log.Fatal(err)
	}

	rt.RenewBudgets()
	world.Step()
	// Output: acme:top spin 1 ran out of fuel
}
