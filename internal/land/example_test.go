package land_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// Terrain is loaded around an anchor.
func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	position, _ := ecs.ComponentOf[abi.Position](g.World, "Position")
	anchor, _ := ecs.ComponentOf[abi.TerrainAnchor](g.World, "TerrainAnchor")
	at := abi.Position{X: 1000}
	column := terrain.PosOf(schema.Vec3(at)).Column()

	fmt.Println(g.Terrain.IsLoaded(column))
	g.World.Spawn(position.Value(at), anchor.Value(abi.TerrainAnchor{}))
	for range 30 {
		g.Step() // which calls LoadAndUnload
	}
	fmt.Println(g.Terrain.IsLoaded(column))
	// Output:
	// false
	// true
}
