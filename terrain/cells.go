package terrain

import (
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/schema"
)

// cells is a chunk's blocks and fluids: a palette, and an index into it for each cell.
//
// No two entries of the palette are equal. An entry with a count of 0 is unused. Edits never
// narrow the indices, or a few of them could force a repack again and again.
type cells struct {
	palette []Cell
	traits  []traits
	counts  []uint16
	indices packed
	// byCell indexes a palette that is too long to search.
	byCell map[Cell]uint16
	// shared is set once a snapshot holds the cells, which must then be copied to be changed.
	shared bool
}

const longPalette = 16

// packed is a number for each cell of a chunk, of 0, 1, 2, 4, 8 or 16 bits, lowest bits first.
type packed struct {
	bits uint
	data []byte
}

func bitsFor(entries int) (bits uint) {
	for entries > 1<<bits {
		bits = max(1, bits*2)
	}
	return bits
}

func packedSize(bits uint) int { return int(bits) * chunkCells / 8 }

func newPacked(bits uint) packed { return packed{bits, make([]byte, packedSize(bits))} }

func (p *packed) get(i int) int {
	switch p.bits {
	case 0:
		return 0
	case 16:
		return int(p.data[2*i]) | int(p.data[2*i+1])<<8
	}
	at := uint(i) * p.bits
	return int(p.data[at/8]>>(at%8)) & (1<<p.bits - 1)
}

func (p *packed) set(i, value int) {
	if p.bits == 16 {
		p.data[2*i], p.data[2*i+1] = byte(value), byte(value>>8)
		return
	}
	at := uint(i) * p.bits
	p.data[at/8] = p.data[at/8]&^(byte(1<<p.bits-1)<<(at%8)) | byte(value)<<(at%8)
}

func uniformCells(c Cell, t traits) *cells {
	return &cells{palette: []Cell{c}, traits: []traits{t}, counts: []uint16{chunkCells}}
}

func (c *cells) uniform() bool { return c.indices.bits == 0 }

func (c *cells) clone() *cells {
	return &cells{
		palette: slices.Clone(c.palette), traits: slices.Clone(c.traits), counts: slices.Clone(c.counts),
		indices: packed{c.indices.bits, slices.Clone(c.indices.data)}, byCell: maps.Clone(c.byCell),
	}
}

func (c *cells) bytes() int {
	const perEntry = 128 // with its place in byCell
	return len(c.indices.data) + len(c.palette)*perEntry
}

// entry returns the place of a cell in the palette, adding it if need be. Doing so may renumber the others.
func (c *cells) entry(cell Cell, types *typeTable) int {
	if c.byCell == nil {
		if at := slices.Index(c.palette, cell); at >= 0 {
			return at
		}
	} else if at, found := c.byCell[cell]; found {
		return int(at)
	}
	if len(c.palette) == 1<<c.indices.bits {
		c.repack()
	}
	c.add(cell, types.of(cell), 0)
	return len(c.palette) - 1
}

func (c *cells) add(cell Cell, t traits, count uint16) {
	c.palette, c.traits, c.counts = append(c.palette, cell), append(c.traits, t), append(c.counts, count)
	if len(c.palette) <= longPalette {
		return
	}
	if c.byCell == nil {
		c.byCell = map[Cell]uint16{}
	}
	for at := len(c.byCell); at < len(c.palette); at++ {
		c.byCell[c.palette[at]] = uint16(at)
	}
}

// repack drops the unused entries and makes room for more. The room is generous, so
// that a stream of ever new cells cannot make it happen often.
func (c *cells) repack() {
	old, renumbered := *c, make([]uint16, len(c.palette))
	*c = cells{}
	for at, count := range old.counts {
		if count > 0 {
			renumbered[at] = uint16(len(c.palette))
			c.add(old.palette[at], old.traits[at], count)
		}
	}
	room := 2 * len(c.palette)
	if len(c.palette) < len(old.palette) {
		room += 128
	}
	c.indices = newPacked(bitsFor(min(room, 1<<16)))
	for i := 0; i < chunkCells && len(c.palette) > 1; i++ {
		c.indices.set(i, int(renumbered[old.indices.get(i)]))
	}
}

// set gives a run of cells one entry of the palette.
func (c *cells) set(from, count, entry int) {
	for i := from; i < from+count && !c.uniform(); i++ {
		c.counts[c.indices.get(i)]--
		c.counts[entry]++
		c.indices.set(i, entry)
	}
}

// contents returns the palette and the indices, which are left out if the cells are all alike.
// It reads nothing that changes while the cells are shared.
func (c *cells) contents() ([]Cell, packed) {
	if entry := c.indices.get(0); c.counts[entry] == chunkCells {
		return c.palette[entry:][:1], packed{}
	}
	return c.palette, c.indices
}

// tidied returns the cells without indices, if they are all alike.
func (c *cells) tidied() *cells {
	if entry := c.indices.get(0); c.counts[entry] == chunkCells && !c.uniform() {
		return uniformCells(c.palette[entry], c.traits[entry])
	}
	return c
}

// hash does not depend on the order of the palette.
func (c *cells) hash(seed uint64) uint64 {
	c = c.tidied()
	hashes := make([]uint64, len(c.palette))
	for at, cell := range c.palette {
		var entry [entrySize]byte
		hashes[at] = xxh3.Hash(appendEntry(entry[:0], cell))
	}
	if c.uniform() {
		return xxh3.HashSeed(schema.SliceBytes(hashes), seed)
	}
	var layer [layerCells]uint64
	for from := 0; from < chunkCells; from += layerCells {
		for i := range layer {
			layer[i] = hashes[c.indices.get(from+i)]
		}
		seed = xxh3.HashSeed(schema.SliceBytes(layer[:]), seed)
	}
	return seed
}
