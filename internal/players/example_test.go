package players_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/sandbox"
)

// A player's entity leaves the world with them, and comes back under the same handle.
func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	roster, who := g.Online.Roster, players.Identity{ID: "ada", Name: "Ada"}
	var entities []ecs.Entity
	for _, action := range []players.Action{players.Join, players.Leave, players.Join} {
		if err := roster.Apply(players.Input{Action: action, Who: who, Player: who.PlayerID()}); err != nil {
			log.Fatal(err)
		}
		g.Step()
		ada, _ := roster.Named("ada")
		entities = append(entities, ada.Entity)
	}
	fmt.Println(entities[1] == ecs.Nobody, entities[2] == entities[0])
	// Output: true true
}
