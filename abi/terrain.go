package abi

import "reflect"

// FluidID refers to a type of fluid.
type FluidID Asset

// AssetKind implements [schema.Reference].
func (FluidID) AssetKind() string { return "Fluid" }

// BlockPos is the place of a block, which fills the cube from there to 1 more on each axis.
type BlockPos struct {
	// East.
	X int32
	// Up.
	Y int32
	// South.
	Z int32
}

// ColumnPos is the place of a column of chunks: a block's X and Z divided by 32, rounded down.
type ColumnPos struct {
	// East.
	X int32
	// South.
	Z int32
}

// BlockBox is the blocks from one corner to the other, both included. It is empty if Max is below Min on any axis.
type BlockBox struct {
	// The corner with the least coordinates.
	Min BlockPos
	// The opposite corner.
	Max BlockPos
}

// Voxel is the block and the fluid at one place.
type Voxel struct {
	// The block, or none for air.
	Block BlockID
	// The fluid, or none.
	Fluid FluidID
	// The block's filler.
	Filler uint8
	// The block's rotation.
	Rotation uint8
	// The fluid's level, from 1 to 8.
	Level uint8
}

// TerrainAnchor keeps the terrain around an entity loaded.
type TerrainAnchor struct {
	// In chunks, up to the host's ViewRadius. 0 is the entity's own column.
	Radius uint32
}

// TerrainEdit is about to change a block or a fluid. The event's entity is the actor. A handler may cancel it, but not change it.
type TerrainEdit struct {
	// Who acts, as the mod says, or nobody.
	Actor Entity
	// The mod that gave the command, or none for the host. AssetName gives its id.
	Source Asset
	// What is there.
	Before Voxel
	// What will be.
	After Voxel
	// Where.
	At BlockPos
}

// ColumnGenerated tells that the generator has just made a column. A handler may build on it with ShapeColumn.
type ColumnGenerated struct {
	// The world's seed.
	Seed uint64
	// The column.
	Column ColumnPos
}

// SetBlock changes a block, unless it is not loaded or a handler of TerrainEdit cancels that.
type SetBlock struct {
	// Who acts, or nobody.
	Actor Entity
	// The block, or none for air.
	Block BlockID
	// Where.
	At BlockPos
	// Its filler.
	Filler uint8
	// Its rotation.
	Rotation uint8
}

// SetFluid changes a fluid, unless it is not loaded or a handler of TerrainEdit cancels that.
type SetFluid struct {
	// Who acts, or nobody.
	Actor Entity
	// The fluid, or none.
	Fluid FluidID
	// Where.
	At BlockPos
	// Its level, from 1 to 8. 0 means 8.
	Level uint8
}

// FillBlocks is SetBlock for each place in a box of at most 262,144.
type FillBlocks struct {
	// Who acts, or nobody.
	Actor Entity
	// The block, or none for air.
	Block BlockID
	// Where.
	Area BlockBox
	// Its filler.
	Filler uint8
	// Its rotation.
	Rotation uint8
}

// FillFluid is SetFluid for each place in a box of at most 262,144.
type FillFluid struct {
	// Who acts, or nobody.
	Actor Entity
	// The fluid, or none.
	Fluid FluidID
	// Where.
	Area BlockBox
	// Its level, from 1 to 8. 0 means 8.
	Level uint8
}

// ShapeColumn fills the part of a box that is in a column, with no TerrainEdit. Only a handler of that column's ColumnGenerated may give it.
type ShapeColumn struct {
	// The block and the fluid.
	Fill Voxel
	// The column.
	Column ColumnPos
	// Where, in the world's coordinates.
	Area BlockBox
}

// ReadBlock describes each place that is loaded.
type ReadBlock struct{}

// ReadRegion describes every place in each box of at most 262,144. X runs fastest, then Z, then Y.
type ReadRegion struct{}

// BlockState describes a place.
type BlockState struct {
	// The block, or none for air.
	Block BlockID
	// The fluid, or none.
	Fluid FluidID
	// The block's filler.
	Filler uint8
	// The block's rotation.
	Rotation uint8
	// The fluid's level, from 1 to 8.
	Level uint8
	// The light from blocks and fluids, from 0 to 15.
	LocalLight uint8
	// The light from the sky, from 0 to 15.
	GlobalLight uint8
	// The block stops rays and makes the surface.
	Solid bool
	// The place is loaded. If not, the rest is zero.
	Loaded bool
}

// SurfaceAt gives the Y just above the highest solid block at the X and Z of each place that is loaded, or -128 if there is none.
type SurfaceAt struct{}

// CastRay finds the first solid block along each ray. A ray finds nothing once it reaches terrain that is not loaded.
type CastRay struct {
	// Also stop at fluids.
	Fluids bool
	// Also stop at blocks that are not solid.
	Passable bool
}

// TerrainRay is a line to follow.
type TerrainRay struct {
	// Where it starts.
	Origin Vec3
	// Where it points, at any length but 0.
	Direction Vec3
	// How far it goes, up to 1,024.
	Distance float32
}

// TerrainHit is where a ray ended.
type TerrainHit struct {
	// What it hit.
	Voxel Voxel
	// The place that it hit.
	At BlockPos
	// Points out of the face that it hit, so At plus this is the place before. It is zero if the ray began inside.
	Normal BlockPos
	// The point on that face.
	Point Vec3
	// How far it went.
	Distance float32
}

func terrainRecords() []Record {
	return []Record{
		command[SetBlock](64),
		command[SetFluid](65),
		command[FillBlocks](66),
		command[FillFluid](67),
		command[ShapeColumn](68),
		one[ReadBlock, BlockPos, BlockState](160),
		many[ReadRegion, BlockBox, BlockState](161),
		one[SurfaceAt, BlockPos, int32](162),
		one[CastRay, TerrainRay, TerrainHit](163),
	}
}

func terrainBuiltins() []Builtin {
	return []Builtin{
		plain[TerrainAnchor](),
		{Type: reflect.TypeFor[TerrainEdit](), Role: RoleEvent, ReadOnly: true, Cancellable: true},
		notice[ColumnGenerated](),
	}
}
