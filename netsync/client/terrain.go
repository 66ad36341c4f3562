package client

import (
	"encoding/json"
	"errors"

	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/terrain"
)

// maxColumns is above what the greatest view radius holds, with its margin.
const maxColumns = 1024

func (m *Mirror) readBlockTypes() error {
	var types terrain.Types
	if err := json.Unmarshal(m.Schemas.Blocks, &types); err != nil || m.SkipTerrain {
		return err
	}
	if m.Terrain == nil {
		m.Terrain = terrain.New(terrain.Options{Types: types})
	} else {
		m.Terrain.SetTypes(types)
	}
	return nil
}

// readTerrain ignores a packet that it does not know, so that a newer server may add some.
func (m *Mirror) readTerrain(id wire.ID, payload []byte) error {
	switch {
	case m.Terrain == nil:
	case id == wire.IDSetChunk:
		c, err := wire.ReadSetChunk(payload)
		if err != nil {
			return err
		}
		if !m.Terrain.IsLoaded(terrain.ColumnPos{X: c.X, Z: c.Z}) && len(m.Terrain.Loaded()) >= maxColumns {
			return errors.New("it sends more chunks than any view holds")
		}
		return m.Terrain.PutChunk(c.X, c.Y, c.Z, c.Data, c.LocalLight, c.GlobalLight)
	case id == wire.IDUnloadChunk:
		return eachFixed(payload, 1, func(c wire.UnloadChunk) {
			_ = m.Terrain.Unload(terrain.ColumnPos(c)) // a mirror has no store to fail
		})
	case id == wire.IDServerSetBlock, id == wire.IDServerSetBlocks:
		return eachFixed(payload, wire.MaxBatch, func(c wire.BlockChange) {
			m.Terrain.SetBlock(terrain.Pos{X: c.X, Y: c.Y, Z: c.Z}, terrain.Block{Type: c.Block, Filler: c.Filler, Rotation: c.Rotation})
		})
	case id == wire.IDServerSetFluid, id == wire.IDServerSetFluids:
		return eachFixed(payload, wire.MaxBatch, func(c wire.FluidChange) {
			m.Terrain.SetFluid(terrain.Pos{X: c.X, Y: c.Y, Z: c.Z}, terrain.Fluid{Type: c.Fluid, Level: c.Level})
		})
	}
	return nil
}

func eachFixed[T wire.Fixed](payload []byte, most int, take func(T)) error {
	values, err := wire.ReadFixed[T](payload, most)
	for _, value := range values {
		take(value)
	}
	return err
}
