package game_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
)

// Two games with the same mods and inputs agree, and so does one that has been saved and loaded.
func Example() {
	play := func(restart bool) string {
		g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			log.Fatal(err)
		}
		g.World.Spawn(g.Living.Living.Value(abi.Living{}))
		g.Step()
		if restart {
			g, err = g.Restart()
			if err != nil {
				log.Fatal(err)
			}
		}
		defer g.Close()
		g.Step()
		return g.Hash()
	}
	fmt.Println(play(false) == play(true))
	// Output: true
}
