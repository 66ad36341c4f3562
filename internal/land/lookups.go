package land

import (
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/terrain"
)

// Serve lets mods edit the terrain, and look it up.
func (b *Binding) Serve(rt *guest.Runtime) {
	serveEdit[abi.SetBlock](b, rt)
	serveEdit[abi.SetFluid](b, rt)
	serveEdit[abi.FillBlocks](b, rt)
	serveEdit[abi.FillFluid](b, rt)
	guest.HandleCommand(rt, b.shapeColumn)
	guest.HandleOne(rt, b.readBlock)
	guest.HandleMany(rt, b.readRegion)
	guest.HandleOne(rt, b.surfaceAt)
	guest.HandleOne(rt, b.castRay)
}

func (b *Binding) readBlock(c *guest.Call, _ *abi.ReadBlock, places []abi.BlockPos, counts []uint32, rows []abi.BlockState) error {
	for i, p := range places {
		if state := b.Terrain.State(terrain.Pos(p)); state.Loaded {
			counts[i] = 1
			describe(&rows[i], &state)
		}
	}
	return c.Charge(len(places) * 2 * fuelPerPlace)
}

// describe writes field by field, so that a mod is given no padding of the host's.
func describe(row *abi.BlockState, s *terrain.State) {
	row.Block, row.Filler, row.Rotation = abi.BlockID(s.Block.Type), s.Block.Filler, s.Block.Rotation
	row.Fluid, row.Level = abi.FluidID(s.Fluid.Type), s.Fluid.Level
	row.LocalLight, row.GlobalLight, row.Solid, row.Loaded = s.Light.Local, s.Light.Global, s.Solid, s.Loaded
}

func (b *Binding) readRegion(c *guest.Call, _ *abi.ReadRegion, box *abi.BlockBox) error {
	if err := checkBox(*box); err != nil {
		return fmt.Errorf("made a bad look-up (%w)", err)
	}
	// The key is in the mod's memory, where the answer may overwrite it.
	area := boxOf(*box)
	if err := c.Charge(area.Volume() * fuelPerPlace); err != nil {
		return err
	}
	var rows [128]abi.BlockState
	count := 0
	for state := range b.Terrain.Region(area) {
		describe(&rows[count], &state)
		if count++; count == len(rows) {
			guest.Answer(c, rows[:]...)
			count = 0
		}
	}
	guest.Answer(c, rows[:count]...)
	return nil
}

func (b *Binding) surfaceAt(c *guest.Call, _ *abi.SurfaceAt, places []abi.BlockPos, counts []uint32, rows []int32) error {
	if err := c.Charge(len(places) * fuelPerSurface); err != nil {
		return err
	}
	return guest.Each(places, counts, rows, func(p abi.BlockPos) (int32, bool) { return b.Terrain.Surface(p.X, p.Z) })
}

func (b *Binding) castRay(c *guest.Call, r *abi.CastRay, rays []abi.TerrainRay, counts []uint32, rows []abi.TerrainHit) error {
	steps := 0
	for i, ray := range rays {
		hit, found := b.Terrain.Cast(terrain.Ray{From: ray.Origin, Direction: ray.Direction, Distance: ray.Distance, Fluids: r.Fluids, Passable: r.Passable})
		if steps += hit.Steps + 8; found {
			row, block, fluid := &rows[i], hit.Cell.Block, hit.Cell.Fluid
			row.Voxel.Block, row.Voxel.Filler, row.Voxel.Rotation = abi.BlockID(block.Type), block.Filler, block.Rotation
			row.Voxel.Fluid, row.Voxel.Level = abi.FluidID(fluid.Type), fluid.Level
			counts[i], row.At, row.Normal, row.Point, row.Distance = 1, abi.BlockPos(hit.Pos), abi.BlockPos(hit.Normal), hit.Point, hit.Distance
		}
	}
	return c.Charge(steps * fuelPerRayStep)
}
