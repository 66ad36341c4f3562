package main

import (
	"math/rand/v2"

	"github.com/modhost/modhost/sdk/go/mod"
)

var (
	grass, stone, wood, lamp = mod.Block("Grass"), mod.Block("Stone"), mod.Block("Wood"), mod.Block("Lamp")
	canopy                   = mod.Block("Canopy")
	flowers                  = [...]mod.BlockID{mod.Block("Daisy"), mod.Block("Poppy")}
)

const (
	// plantedColumns is how far from the origin anything grows. A column that is built on is kept for good.
	plantedColumns = 3
	// plants is how many try to grow in a column, of which the first few are trees.
	plants, trees = 60, 4
	// campRadius is that of the paving around the origin, in blocks.
	campRadius = 3
)

func init() {
	mod.Handle("landscape", landscape)
}

// landscape builds on the hills and lakes that Server/Terrain/Generators/Default.json makes.
func landscape(t *mod.Tick, generated []mod.ColumnGenerated, _ mod.Query0) {
	for _, g := range generated {
		if x, z := g.Column.X, g.Column.Z; max(x, -x, z, -z) <= plantedColumns {
			plot := plot{t, g.Column}
			// The land must not depend on when it is first seen, so this is not t.Random.
			plot.plant(rand.New(rand.NewPCG(g.Seed, uint64(x)<<32^uint64(uint32(z)))))
			plot.camp()
		}
	}
}

// plot is a column that is being built on. The host leaves out whatever falls outside it.
type plot struct {
	t      *mod.Tick
	column mod.ColumnPos
}

func (p plot) plant(random *rand.Rand) {
	for i := range plants {
		at := mod.BlockPos{X: p.column.X*32 + 2 + random.Int32N(28), Z: p.column.Z*32 + 2 + random.Int32N(28)}
		top, _ := mod.SurfaceAt(p.t, at)
		at.Y = top - 1
		if soil, _ := mod.ReadBlock(p.t, at); soil.Block != grass || at.X*at.X+at.Z*at.Z < 9*9 {
			continue
		}
		if i < trees {
			p.tree(at)
		} else {
			p.fill(flowers[i%len(flowers)], at, 0, 1, 1)
		}
	}
}

func (p plot) tree(root mod.BlockPos) {
	for x := int32(-2); x <= 2; x++ {
		for z := int32(-2); z <= 2; z++ {
			if far := x*x + z*z; far <= 4 {
				p.fill(canopy, mod.BlockPos{X: root.X + x, Y: root.Y, Z: root.Z + z}, 0, 4, 8-far)
			}
		}
	}
	p.fill(wood, root, 0, 1, 3)
}

func (p plot) camp() {
	p.fill(stone, mod.BlockPos{}, campRadius-1, -1, -1)
	for _, x := range [...]int32{-campRadius, campRadius} {
		for _, z := range [...]int32{-campRadius, campRadius} {
			p.fill(lamp, mod.BlockPos{X: x, Z: z}, 0, 0, 1)
		}
	}
}

// fill fills a square around a place, from one height above it to another.
func (p plot) fill(block mod.BlockID, at mod.BlockPos, radius, from, to int32) {
	area := mod.BlockBox{
		Min: mod.BlockPos{X: at.X - radius, Y: at.Y + from, Z: at.Z - radius},
		Max: mod.BlockPos{X: at.X + radius, Y: at.Y + to, Z: at.Z + radius},
	}
	mod.ShapeColumn{Column: p.column, Area: area, Fill: mod.Voxel{Block: block}}.Do(p.t)
}
