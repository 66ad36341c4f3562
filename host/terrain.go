package host

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/terrain"
)

// Terrain returns the blocks, fluids and light. Systems may read it, and change it with [EditTerrain].
// Between ticks it may also be changed directly, which asks no mod.
func (h *Host) Terrain() *terrain.World { return h.game.Terrain }

// LoadTerrain loads columns at once, between ticks, and lets mods' generators shape the
// new ones. Like any others, they unload again unless something is near.
func (h *Host) LoadTerrain(columns ...terrain.ColumnPos) error { return h.game.Land.Load(columns) }

// TerrainCommand is one of package abi's commands that edit terrain.
type TerrainCommand interface {
	abi.SetBlock | abi.SetFluid | abi.FillBlocks | abi.FillFluid
}

// EditTerrain records an edit from a system. Handlers of [abi.TerrainEdit] may cancel
// it, and an invalid one fails the run, as it would a mod's.
func EditTerrain[Command TerrainCommand](h *Host, t *ecs.Tick, command Command) {
	land.Do(h.game.Land, t, command)
}
