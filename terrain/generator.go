package terrain

import (
	"slices"

	"github.com/modhost/modhost/schema"
)

// Generator describes rolling land and a sea. The zero value makes only air.
// It uses no floats, so a seed gives the same land on any machine.
type Generator struct {
	// Height is where the surface lies on average: the Y of the first cell above the ground.
	Height int32
	Hills  []Hills
	// Clearing is how far from the origin the surface stays at Height. The hills rise over as much again.
	Clearing int32
	// Layers lie under the surface, from the top, and Base under them all.
	Layers []Layer
	Base   schema.Asset
	// Sea fills the open cells below SeaLevel.
	Sea      schema.Asset
	SeaLevel int32
	// Shore, if it has any, takes the place of Layers where the surface is no higher than SeaLevel.
	Shore []Layer
}

// Hills are about Width blocks from one to the next, and move the surface up and down by at most Height.
type Hills struct{ Width, Height int32 }

// Layer is so many blocks of one type.
type Layer struct {
	Block schema.Asset
	Depth int32
}

// one is 1 in the fixed point that heights are worked out in.
const one = 1 << 12

// heights returns the surface of each of a column's stacks of cells.
func (g *Generator) heights(pos ColumnPos, seed uint64) (heights [layerCells]int32) {
	for i := range heights {
		x, z := int64(pos.X)*ChunkSize+int64(i%ChunkSize), int64(pos.Z)*ChunkSize+int64(i/ChunkSize)
		var rise int64
		for n, hills := range g.Hills {
			rise += noise(mix(seed)+uint64(n), x, z, int64(max(1, hills.Width))) * int64(hills.Height)
		}
		if clearing := int64(g.Clearing); clearing > 0 && max(x, -x, z, -z) < 2*clearing {
			rise = rise * max(0, max(x, -x, z, -z)-clearing) / clearing
		}
		heights[i] = int32(min(max(int64(g.Height)+(rise+one/2)>>12, MinY), MaxY+1))
	}
	return heights
}

// noise is smooth, and lies between -one and one.
func noise(seed uint64, x, z, width int64) int64 {
	split := func(v int64) (square, weight int64) {
		v += 2*Edge + int64(seed%uint64(width)) // not negative, so that it rounds down
		t := v % width * one / width
		return v / width, t * t * (3*one - 2*t) / (one * one)
	}
	squareX, weightX := split(x)
	squareZ, weightZ := split(z)
	corner := func(dx, dz int64) int64 {
		return int64(mix(seed^uint64(squareX+dx)<<32^uint64(squareZ+dz)<<4)%(2*one)) - one
	}
	blend := func(a, b, weight int64) int64 { return a + (b-a)*weight/one }
	return blend(blend(corner(0, 0), corner(1, 0), weightX), blend(corner(0, 1), corner(1, 1), weightX), weightZ)
}

// mix is the finishing step of SplitMix64.
func mix(v uint64) uint64 {
	v += 0x9e3779b97f4a7c15
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

// cell returns what is at a height, in a stack whose surface is given.
func (g *Generator) cell(surface, y int32) Cell {
	if y >= surface {
		if y < g.SeaLevel {
			return Cell{Fluid: Fluid{Type: g.Sea}.Normal()}
		}
		return Cell{}
	}
	layers, depth := g.Layers, int64(surface-y)
	if surface <= g.SeaLevel && len(g.Shore) > 0 {
		layers = g.Shore
	}
	for _, layer := range layers {
		if depth -= int64(layer.Depth); depth <= 0 {
			return Cell{Block: Block{Type: layer.Block}}
		}
	}
	return Cell{Block: Block{Type: g.Base}}
}

func (g *Generator) generate(pos ColumnPos, seed uint64, types *typeTable) *Column {
	heights := g.heights(pos, seed)
	// Stacks of the same height are alike, so each height is worked out once.
	lowest := slices.Min(heights[:])
	stacks := make([]uint16, slices.Max(heights[:])-lowest+1)
	for _, height := range heights {
		stacks[height-lowest]++
	}
	column, entries := &Column{pos: pos}, make([]int, ChunkSize*len(stacks))
	for chunk := range column.chunks {
		c := &cells{}
		for at := range entries {
			y, stack := int32(MinY+chunk*ChunkSize+at/len(stacks)), at%len(stacks)
			if stacks[stack] == 0 {
				continue
			}
			cell := g.cell(lowest+int32(stack), y)
			if entries[at] = slices.Index(c.palette, cell); entries[at] < 0 {
				entries[at] = len(c.palette)
				c.add(cell, types.of(cell), 0)
			}
			c.counts[entries[at]] += stacks[stack]
		}
		c.indices = newPacked(bitsFor(len(c.palette)))
		for y := 0; y < ChunkSize && !c.uniform(); y++ {
			layer := entries[y*len(stacks):]
			for i, height := range &heights {
				if entry := layer[height-lowest]; entry != 0 {
					c.indices.set(y*layerCells+i, entry)
				}
			}
		}
		column.chunks[chunk].cells = c
	}
	return column
}
