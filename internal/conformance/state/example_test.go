package state_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
)

// Two runs put an entity in different places.
func Example() {
	run := func(x float32) []state.Change {
		g, err := game.LoadSound("../../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			log.Fatal(err)
		}
		defer g.Close()
		recorder := state.NewRecorder(g)
		position, _ := ecs.ComponentOf[abi.Position](g.World, "Position")
		g.World.Spawn(position.Value(abi.Position{X: x}))
		recorder.Landed("place")
		return recorder.Take()
	}
	d, _ := state.FirstDifference(run(1), run(2))
	fmt.Println(d.System, d.Name(), d.Want, d.Got)
	// Output: place Position.X 1 2
}
