package game

import (
	"fmt"

	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/save"
)

func terrainPart() Part {
	return Part{
		Name: "terrain", Incremental: true, Count: land.Count, Export: land.Export, Purge: purgeTerrain,
		Capture: func(g *Game) save.Capture { return g.Land.Capture() },
		Load:    func(g *Game, r save.Reader) error { return g.Land.Resume(r) },
	}
}

func purgeTerrain(g *Game, mod string) ([]string, error) {
	erased, err := g.Land.Purge(g.Saves.definedOnlyBy(mod).Cells)
	if erased == 0 {
		return nil, err
	}
	return []string{fmt.Sprint("blocks and fluids: ", erased)}, err
}
