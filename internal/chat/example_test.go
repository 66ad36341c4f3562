package chat_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/sandbox"
)

// The terminal gives a player a role.
func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	ada := players.Identity{ID: "ada", Name: "Ada"}
	if err := game.PlayerInput.Apply(g, players.Input{Action: players.Join, Who: ada}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Online.Chat.HasPermission(ada.PlayerID(), "host.kick"))
	_, err = g.Command("role grant Ada operator")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Online.Chat.HasPermission(ada.PlayerID(), "host.kick"))
	// Output:
	// false
	// true
}
