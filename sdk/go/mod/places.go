package mod

import "math"

// ColumnWidth is how many blocks a column of terrain spans on X, and on Z.
const ColumnWidth = 32

// Block returns the place that p is in.
func (p Position) Block() BlockPos {
	floor := func(v float32) int32 { return int32(max(min(math.Floor(float64(v)), math.MaxInt32), math.MinInt32)) }
	return BlockPos{X: floor(p.X), Y: floor(p.Y), Z: floor(p.Z)}
}

// Column returns the column that holds the place. Unlike dividing, it is right west and north of the origin too.
func (p BlockPos) Column() ColumnPos { return ColumnPos{X: p.X >> 5, Z: p.Z >> 5} }

// Corner returns the column's place with the least X and Z, at Y = 0.
func (c ColumnPos) Corner() BlockPos { return BlockPos{X: c.X * ColumnWidth, Z: c.Z * ColumnWidth} }
