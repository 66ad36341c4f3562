package shelf_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
)

// An entity comes back under its own handle.
func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	wolf := g.World.Spawn(g.Living.Living.Value(abi.Living{}))
	g.Shelf.Put("kennel", wolf)
	fmt.Println(g.World.Alive(wolf), g.Shelf.Keys())

	back, err := g.Shelf.Take("kennel")
	fmt.Println(g.World.Alive(wolf), back[0] == wolf, err)
	// Output:
	// false [kennel]
	// true true <nil>
}
