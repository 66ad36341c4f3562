package terrain

import (
	"cmp"
	"math"

	"github.com/modhost/modhost/schema"
)

// The shape of a world.
const (
	// ChunkSize is the blocks along each edge of a chunk.
	ChunkSize = 32
	// ColumnChunks is how many chunks a column has, one above the other.
	ColumnChunks = 8
	// MinY and MaxY are the lowest and the highest block.
	MinY, MaxY = -128, 127
	// MinChunkY is the chunk coordinate of a column's lowest chunk.
	MinChunkY = MinY / ChunkSize
	// Edge bounds X and Z, from -Edge to Edge-1. Beyond it a float32 cannot tell blocks apart.
	Edge = 1 << 24

	layerCells  = ChunkSize * ChunkSize
	chunkCells  = layerCells * ChunkSize
	columnCells = chunkCells * ColumnChunks
)

// Pos is the place of a block, which fills the cube from there to 1 more on each axis.
type Pos struct{ X, Y, Z int32 }

// PosOf returns the block that holds a point. One that is beyond the [Edge], or no number, gives a block outside the world.
func PosOf(p schema.Vec3) Pos { return Pos{floor(p.X), floor(p.Y), floor(p.Z)} }

func floor(v float32) int32 {
	if !(v > -2*Edge && v < 2*Edge) {
		return 2 * Edge
	}
	return int32(math.Floor(float64(v)))
}

// Column returns the column that holds the block.
func (p Pos) Column() ColumnPos { return ColumnPos{p.X >> 5, p.Z >> 5} }

// index numbers the cells of a column: X runs fastest, then Z, then Y.
func (p Pos) index() int { return int(p.Y-MinY)<<10 | int(p.Z&31)<<5 | int(p.X&31) }

// ColumnPos is the place of a column, in chunks.
type ColumnPos struct{ X, Z int32 }

// Valid reports whether the column is within the [Edge].
func (c ColumnPos) Valid() bool {
	const edge = Edge / ChunkSize
	return c.X >= -edge && c.X < edge && c.Z >= -edge && c.Z < edge
}

// Box returns the blocks of a valid column.
func (c ColumnPos) Box() Box {
	x, z := c.X*ChunkSize, c.Z*ChunkSize
	return Box{Pos{x, MinY, z}, Pos{x + ChunkSize - 1, MaxY, z + ChunkSize - 1}}
}

// Within reports whether one at the centre, who sees so many chunks far, sees the column.
func (c ColumnPos) Within(radius int, centre ColumnPos) bool {
	dx, dz, r := int64(c.X)-int64(centre.X), int64(c.Z)-int64(centre.Z), int64(radius)
	return max(dx, -dx, dz, -dz) <= r && dx*dx+dz*dz <= r*r+r // that is, (r+½)² in whole numbers
}

// Compare orders columns by Z, then X.
func (c ColumnPos) Compare(other ColumnPos) int {
	return cmp.Or(cmp.Compare(c.Z, other.Z), cmp.Compare(c.X, other.X))
}

// Box is the blocks from Min to Max, both included.
type Box struct{ Min, Max Pos }

// Intersect returns the blocks that are in both boxes.
func (b Box) Intersect(o Box) Box {
	return Box{
		Pos{max(b.Min.X, o.Min.X), max(b.Min.Y, o.Min.Y), max(b.Min.Z, o.Min.Z)},
		Pos{min(b.Max.X, o.Max.X), min(b.Max.Y, o.Max.Y), min(b.Max.Z, o.Max.Z)},
	}
}

// Volume counts the blocks, up to [math.MaxInt32]. It is 0 if Max is below Min on any axis.
func (b Box) Volume() int {
	volume := int64(1)
	for _, side := range [...][2]int32{{b.Min.X, b.Max.X}, {b.Min.Y, b.Max.Y}, {b.Min.Z, b.Max.Z}} {
		volume = min(volume*max(0, int64(side[1])-int64(side[0])+1), math.MaxInt32)
	}
	return int(volume)
}

// All yields the blocks. X runs fastest, then Z, then Y.
func (b Box) All(yield func(Pos) bool) {
	if b.Volume() == 0 {
		return
	}
	for y := int64(b.Min.Y); y <= int64(b.Max.Y); y++ {
		for z := int64(b.Min.Z); z <= int64(b.Max.Z); z++ {
			for x := int64(b.Min.X); x <= int64(b.Max.X); x++ {
				if !yield(Pos{int32(x), int32(y), int32(z)}) {
					return
				}
			}
		}
	}
}
