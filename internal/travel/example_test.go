package travel_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/travel"
)

// A player is frozen while another world is asked to take them. Here it will not.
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
	office, id := g.Online.Travel, ada.PlayerID()
	if err := office.Freeze(travel.Move{Player: id, World: "arena"}); err != nil {
		log.Fatal(err)
	}
	trunk, err := office.Export(id)
	fmt.Println(office.Visit(id).Status, trunk.Who.Name, err)

	err = office.Thaw(travel.Failure{Player: id, World: "arena", Why: abi.ObstacleUnknownWorld})
	fmt.Println(office.Visit(id).Status == travel.Here, err)
	// Output:
	// Frozen Ada <nil>
	// true <nil>
}
