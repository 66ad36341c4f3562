package netsync

import (
	"math"

	"github.com/modhost/modhost/terrain"
)

// The grid wraps around, so far places share cells. That only costs a few more comparisons.
const (
	gridSide = 128
	cellSide = terrain.ChunkSize
	// mostInCell bounds the work that a heap of entities makes. Those past it are seen only by their owners.
	mostInCell = 1 << 14
)

type place struct{ x, z float32 }

func (p place) distanceSquared(other place) float32 {
	dx, dz := p.x-other.x, p.z-other.z
	return float32(dx*dx) + float32(dz*dz)
}

// usable leaves out what is no number, or so far out that a block is below the precision.
func (p place) usable() bool {
	const limit = 1 << 26
	return p.x < limit && p.x > -limit && p.z < limit && p.z > -limit
}

// grid lists the entities of each cell that some viewer's sight may reach. It is filled anew on each tick.
type grid struct {
	cells []gridCell
	// opened lists the cells that take entities.
	opened []uint16
	// added holds the entities as they came, and sorted cell by cell.
	added, sorted []spot
}

type gridCell struct {
	start       uint32
	count, room uint16
}

type spot struct {
	place
	id   id
	cell uint16
}

func cellOf(coordinate float32) int { return int(math.Floor(float64(coordinate) / cellSide)) }

func cellIndex(x, z int) uint16 { return uint16(z&(gridSide-1)*gridSide + x&(gridSide-1)) }

// appendCells appends those that a circle touches, with a margin for rounding.
func appendCells(cells []uint16, centre place, radiusSquared float32) []uint16 {
	radius := math.Sqrt(float64(radiusSquared)) + 1
	for z, lastZ := cellOf(centre.z-float32(radius)), cellOf(centre.z+float32(radius)); z <= lastZ; z++ {
		across := max(0, float64(z*cellSide)-float64(centre.z), float64(centre.z)-float64((z+1)*cellSide))
		half := float32(math.Sqrt(max(0, float64(radius*radius)-float64(across*across))))
		for x, lastX := cellOf(centre.x-half), cellOf(centre.x+half); x <= lastX; x++ {
			cells = append(cells, cellIndex(x, z))
		}
	}
	return cells
}

func (g *grid) reset() {
	lengthen(&g.cells, gridSide*gridSide)
	for _, i := range g.opened {
		g.cells[i] = gridCell{}
	}
	g.opened, g.added = g.opened[:0], g.added[:0]
}

func (g *grid) open(cells []uint16) {
	for _, i := range cells {
		if g.cells[i].room == 0 {
			g.cells[i].room, g.opened = mostInCell, append(g.opened, i)
		}
	}
}

// admit returns the cell of a usable place, and takes some of its room if it has any.
func (g *grid) admit(at place) (cell uint16, admitted bool) {
	cell = cellIndex(cellOf(at.x), cellOf(at.z))
	if g.cells[cell].room == 0 {
		return cell, false
	}
	g.cells[cell].room--
	return cell, true
}

func (g *grid) sort() {
	total := uint32(0)
	for _, i := range g.opened {
		g.cells[i].start, total = total, total+uint32(mostInCell-g.cells[i].room)
	}
	lengthen(&g.sorted, len(g.added))
	cells, sorted := g.cells, g.sorted
	for _, s := range g.added {
		cell := &cells[s.cell]
		sorted[cell.start+uint32(cell.count)] = s
		cell.count++
	}
}

func (g *grid) in(cell uint16) []spot { return g.sorted[g.cells[cell].start:][:g.cells[cell].count] }
