package terrain

// SetBlock changes a block and the light around it, and reports whether the place is loaded.
func (w *World) SetBlock(p Pos, b Block) bool {
	c, i := w.locate(p)
	if c != nil {
		w.set(c, i, Cell{b.Normal(), c.cell(i).Fluid}, Change{Kind: BlockChanged, Pos: p, Block: b.Normal()})
	}
	return c != nil
}

// SetFluid is [World.SetBlock] for a fluid. Fluids stay where they are put.
func (w *World) SetFluid(p Pos, f Fluid) bool {
	c, i := w.locate(p)
	if c != nil {
		w.set(c, i, Cell{c.cell(i).Block, f.Normal()}, Change{Kind: FluidChanged, Pos: p, Fluid: f.Normal()})
	}
	return c != nil
}

func (w *World) set(c *Column, i int, cell Cell, change Change) {
	if cell == c.cell(i) {
		return
	}
	before, cells := c.traits(i), w.beginEdit(c, i/chunkCells)
	cells.set(i%chunkCells, 1, cells.entry(cell, &w.types))
	w.endEdit(cells)
	if !c.lit {
		return
	}
	w.changes.note(c, change)
	w.relightCell(c, i, before)
}

func (w *World) beginEdit(c *Column, chunk int) *cells {
	if cells := c.chunks[chunk].cells; cells.shared {
		c.chunks[chunk].cells = cells.clone()
	}
	c.changed, c.unsaved, c.hash = true, true, 0
	w.touch(c)
	w.bytes -= int64(c.chunks[chunk].cells.bytes())
	return c.chunks[chunk].cells
}

func (w *World) endEdit(cells *cells) { w.bytes += int64(cells.bytes()) }

// Shape fills the part of a box that is in one column, far faster than [World.SetBlock].
// It works only on a column that [World.Load] is showing to its caller as new, and reports whether this is one.
func (w *World) Shape(pos ColumnPos, box Box, cell Cell) bool {
	c := w.Column(pos)
	if c == nil || c.lit {
		return false
	}
	cell = Cell{cell.Block.Normal(), cell.Fluid.Normal()}
	for i := range ColumnChunks {
		whole := pos.Box()
		whole.Min.Y = int32(MinY + i*ChunkSize)
		whole.Max.Y = whole.Min.Y + ChunkSize - 1
		part := box.Intersect(whole)
		if part.Volume() == 0 {
			continue
		}
		cells := w.beginEdit(c, i)
		if part == whole && cells.uniform() {
			*cells = *uniformCells(cell, w.types.of(cell))
		} else {
			entry, width := cells.entry(cell, &w.types), int(part.Max.X-part.Min.X)+1
			part.Max.X = part.Min.X
			for row := range part.All {
				cells.set(row.index()%chunkCells, width, entry)
			}
		}
		w.endEdit(cells)
	}
	return true
}
