package operator_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/internal/sandbox"
)

func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	wolf := g.World.Spawn(g.Living.Living.Value(abi.Living{}))
	for _, effect := range []string{"Frostbyte", "Frostbite"} {
		outcome, err := operator.ApplyEffect(g, operator.Application{Entity: wolf.String(), Effect: effect})
		fmt.Printf("%q %v\n", outcome.Message, err)
	}
	// Output:
	// "" unknown effect "Frostbyte"; did you mean "Frostbite"?
	// "Frostbite on 0v1: added" <nil>
}
