package terrain

import (
	"maps"

	"github.com/modhost/modhost/schema"
)

// Store returns the world's store.
func (w *World) Store() Store { return w.store }

// Columns returns a copy of the store's index. The bytes must not be changed.
func (s *MemoryStore) Columns() map[ColumnPos][]byte { return maps.Clone(s.columns) }

// Run is a number of cells in a row that are alike. A column's cells go east, then south, then up.
type Run struct {
	Cell
	Length int
}

// ReadColumn reads a column as a [Store] keeps it, without a world. It also returns the ids of its types.
func ReadColumn(data []byte) (runs []Run, names map[schema.Asset]string, err error) {
	var types typeTable
	types.set(Types{})
	c, err := decodeColumn(ColumnPos{}, data, &types)
	if err != nil {
		return nil, nil, err
	}
	for i := 0; i < columnCells; {
		cell, length := c.cell(i), 1
		if c.chunks[i/chunkCells].cells.uniform() {
			length = chunkCells
		}
		if last := len(runs) - 1; last >= 0 && runs[last].Cell == cell {
			runs[last].Length += length
		} else {
			runs = append(runs, Run{cell, length})
		}
		i += length
	}
	return runs, types.names, nil
}

// Erase empties a loaded column of the blocks and fluids whose types are chosen, and returns how many there were.
func (w *World) Erase(pos ColumnPos, chosen func(typ schema.Asset) bool) (erased int) {
	for p := range pos.Box().All {
		cell, _ := w.Cell(p)
		if chosen(cell.Block.Type) && w.SetBlock(p, Block{}) {
			erased++
		}
		if chosen(cell.Fluid.Type) && w.SetFluid(p, Fluid{}) {
			erased++
		}
	}
	return erased
}
