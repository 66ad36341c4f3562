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

// grid lists, for each cell, the viewers whose sight may reach into it. Viewers are few, so it
// is quicker to index them and walk the entities than the other way round.
type grid struct {
	lookouts []lookout
	cells    []gridCell
	// used lists the cells that have any viewer, and members their lookouts.
	used, members []uint16
}

type gridCell struct {
	start       uint32
	count, room uint16
}

// lookout is a viewer's place, with the squares of the distances at which entities enter and leave the view.
type lookout struct {
	place
	near, far float32
	// reached is the viewer's own slice, which grows as ids are given out.
	reached *[]reach
}

// see has no branch, as half of the entities that it is shown are out of view.
func (l *lookout) see(n id, at place) {
	distance, word := at.distanceSquared(l.place), &(*l.reached)[n/64]
	word.near |= notNegative(l.near-distance) << (n % 64)
	word.far |= notNegative(l.far-distance) << (n % 64)
}

func notNegative(x float32) uint64 { return uint64(^math.Float32bits(x) >> 31) }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func cellOf(coordinate float32) int { return int(math.Floor(float64(coordinate) / cellSide)) }

func cellIndex(x, z int) uint16 { return uint16(z&(gridSide-1)*gridSide + x&(gridSide-1)) }

func (g *grid) build(viewers []*Viewer) {
	lengthen(&g.cells, gridSide*gridSide)
	for _, i := range g.used {
		g.cells[i] = gridCell{}
	}
	g.lookouts, g.used = g.lookouts[:0], g.used[:0]
	for _, v := range viewers {
		if v.placed {
			g.lookouts = append(g.lookouts, v.lookout())
		}
	}
	g.eachCell(func(i, _ uint16) {
		if g.cells[i].count++; g.cells[i].count == 1 {
			g.used = append(g.used, i)
		}
	})
	total := uint32(0)
	for _, i := range g.used {
		count := g.cells[i].count
		g.cells[i], total = gridCell{start: total, room: mostInCell}, total+uint32(count)
	}
	lengthen(&g.members, int(total))
	g.eachCell(func(i, lookout uint16) {
		cell := &g.cells[i]
		g.members[cell.start+uint32(cell.count)] = lookout
		cell.count++
	})
}

// eachCell visits the cells that each lookout's circle touches, with a margin for rounding.
func (g *grid) eachCell(visit func(cell, lookout uint16)) {
	for i, l := range g.lookouts {
		far := math.Sqrt(float64(l.far)) + 1
		for z, lastZ := cellOf(l.z-float32(far)), cellOf(l.z+float32(far)); z <= lastZ; z++ {
			across := max(0, float64(z*cellSide)-float64(l.z), float64(l.z)-float64((z+1)*cellSide))
			half := float32(math.Sqrt(max(0, float64(far*far)-float64(across*across))))
			for x, lastX := cellOf(l.x-half), cellOf(l.x+half); x <= lastX; x++ {
				visit(cellIndex(x, z), uint16(i))
			}
		}
	}
}

func (g *grid) cellAt(at place) *gridCell { return &g.cells[cellIndex(cellOf(at.x), cellOf(at.z))] }

// admit reports whether any lookout may see an entity at a place, and counts it there.
func (g *grid) admit(at place) bool {
	if !at.usable() {
		return false
	}
	cell := g.cellAt(at)
	if cell.room == 0 {
		return false
	}
	cell.room--
	return true
}

// near returns the lookouts that may see a place that was admitted.
func (g *grid) near(at place) []uint16 {
	cell := g.cellAt(at)
	return g.members[cell.start:][:cell.count]
}
