package game

import (
	"fmt"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

const onBlock = "OnBlock"

func (g *Game) makeTerrain() (err error) {
	g.Land, err = land.New(g.World, land.Config{Seed: g.options.Seed, Logger: g.options.Logger, Name: g.Name})
	g.Terrain = g.Land.Terrain
	return err
}

// addOnBlock supplies the condition, unless a mod or the embedder has one of that name.
func (g *Game) addOnBlock() error {
	if _, taken := g.Conditions[onBlock]; taken {
		return nil
	}
	layout, err := schema.Of(onBlock, land.OnBlockParams{})
	binding := g.Land
	g.Conditions[onBlock] = pack.Condition{Params: layout, Yields: true, Judge: func(entities []schema.Entity, rows [][]byte, holds []bool) effects.Judgement {
		for i, e := range entities {
			var params land.OnBlockParams
			copy(schema.Bytes(&params), rows[i])
			holds[i] = binding.OnBlock(e, params)
		}
		return effects.Judged
	}}
	return err
}

func (g *Game) terrainContent() land.Content {
	return land.Content{
		Types: g.Catalogs.Terrain.Types, Generator: g.Catalogs.Terrain.Generator,
		Registry: g.Catalogs.Registry, BlockTags: g.Catalogs.Tags.Index(g.Assets.Kind(pack.KindBlock).Noun),
		ViewRadius: g.Config.ViewRadius, SpawnRadius: g.Config.SpawnRadius,
		AnchoredColumns: g.Config.Limits.AnchoredColumns, Bytes: g.Config.Limits.TerrainBytes,
	}
}

func terrainPart() Part {
	return Part{
		Name: "terrain", Incremental: true, Count: land.Count, Export: land.Export, Purge: purgeTerrain,
		Capture: func(g *Game) save.Capture { return g.Land.Capture() },
		Load:    func(g *Game, r save.Reader) error { return g.Land.Resume(r, g.Config.Network.Players) },
	}
}

func purgeTerrain(g *Game, mod string) ([]string, error) {
	erased, err := g.Land.Purge(g.Saves.definedOnlyBy(mod).Cells)
	if erased == 0 {
		return nil, err
	}
	return []string{fmt.Sprint("blocks and fluids: ", erased)}, err
}
