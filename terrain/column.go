package terrain

import "bytes"

// Column is a stack of [ColumnChunks] chunks, which load and unload together.
type Column struct {
	pos    ColumnPos
	chunks [ColumnChunks]Chunk
	// beside holds the lit neighbours of a lit column, by direction.
	beside  [4]*Column
	version uint64
	// hash is valid if it is not 0.
	hash uint64
	// noted counts the column's entries in the list of changes.
	noted int

	// changed: it differs from what the generator made. unsaved: and from what the store has.
	changed, unsaved bool
	// lit: light passes in and out of it. stale: its light is waiting to be worked out anew.
	lit, stale bool
	// drifted: it was edited while stale, so mirrors have cast light from it that this world has not.
	drifted bool
	// resend: it is listed to be sent again.
	resend bool
}

// Chunk is a cube of [ChunkSize] cells on each side.
type Chunk struct {
	cells *cells
	light [2]levels
}

// Chunk returns one of the column's chunks, counting from 0 at the bottom.
func (c *Column) Chunk(i int) *Chunk { return &c.chunks[i] }

// Version rises with any change to the column's blocks, fluids or light, and when it is loaded again.
func (c *Column) Version() uint64 { return c.version }

// Changed reports whether the column differs from what the generator made, and so is kept.
func (c *Column) Changed() bool { return c.changed }

func (c *Column) cell(i int) Cell {
	cells := c.chunks[i/chunkCells].cells
	return cells.palette[cells.indices.get(i%chunkCells)]
}

func (c *Column) traits(i int) traits {
	cells := c.chunks[uint(i)/chunkCells].cells
	return cells.traits[cells.indices.get(i&(chunkCells-1))]
}

func (c *Column) level(kind lightKind, i int) uint8 {
	return c.chunks[uint(i)/chunkCells].light[kind].get(i & (chunkCells - 1))
}

func (c *Column) bytes() (total int) {
	for i := range c.chunks {
		total += c.chunks[i].cells.bytes()
	}
	return total
}

// levels is one kind of light in a chunk: four bits a cell, or the same level in all of them.
type levels struct {
	data *[chunkCells / 2]byte
	all  uint8
}

func (l *levels) get(i int) uint8 {
	if l.data == nil {
		return l.all
	}
	return l.data[i>>1&(chunkCells/2-1)] >> (i & 1 * 4) & 15
}

func (l *levels) set(i int, level uint8) {
	if l.data == nil {
		if level == l.all {
			return
		}
		l.data = (*[chunkCells / 2]byte)(bytes.Repeat([]byte{l.all * 0x11}, chunkCells/2))
	}
	pair, shift := &l.data[i>>1&(chunkCells/2-1)], i&1*4
	*pair = *pair&^(15<<shift) | level<<shift
}

func (l *levels) is(level uint8) bool { return l.data == nil && l.all == level }
