package terrain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/schema"
)

// entrySize is the bytes of one entry of a palette: block, filler, rotation, fluid, level.
const entrySize = 8 + 1 + 1 + 8 + 1

// AppendData appends the chunk's blocks and fluids, as docs/terrain.md lays them out.
func (c *Chunk) AppendData(out []byte) []byte { return c.cells.append(out) }

// AppendLocalLight appends the light that comes from blocks and fluids.
func (c *Chunk) AppendLocalLight(out []byte) []byte { return c.light[local].append(out) }

// AppendGlobalLight appends the light that comes from the sky.
func (c *Chunk) AppendGlobalLight(out []byte) []byte { return c.light[sky].append(out) }

func (c *cells) append(out []byte) []byte {
	palette, indices := c.contents()
	out = binary.LittleEndian.AppendUint32(append(out, byte(indices.bits)), uint32(len(palette)))
	for _, cell := range palette {
		out = appendEntry(out, cell)
	}
	return append(out, indices.data...)
}

func appendEntry(out []byte, c Cell) []byte {
	out = append(binary.LittleEndian.AppendUint64(out, uint64(c.Block.Type)), c.Block.Filler, c.Block.Rotation)
	return append(binary.LittleEndian.AppendUint64(out, uint64(c.Fluid.Type)), c.Fluid.Level)
}

func (l *levels) append(out []byte) []byte {
	switch {
	case l.data == nil:
		return append(out, l.all)
	case l.data[0]%0x11 == 0 && bytes.Equal(l.data[1:], l.data[:len(l.data)-1]):
		return append(out, l.get(0))
	}
	return append(out, l.data[:]...)
}

var errShort = errors.New("the data ends early")

// readCells takes one chunk's data off the front of untrusted bytes.
func readCells(data []byte, types *typeTable) (c *cells, rest []byte, err error) {
	if len(data) < 5 {
		return nil, nil, errShort
	}
	bits, entries, data := uint(data[0]), int64(binary.LittleEndian.Uint32(data[1:])), data[5:]
	if bits > 16 || bits&(bits-1) != 0 || entries < 1 || entries > 1<<bits {
		return nil, nil, fmt.Errorf("a palette of %d entries cannot have indices of %d bits", entries, bits)
	}
	if len(data) < int(entries)*entrySize+packedSize(bits) {
		return nil, nil, errShort
	}
	c = &cells{}
	seen := make(map[Cell]bool, entries)
	for ; len(c.palette) < int(entries); data = data[entrySize:] {
		cell := Cell{
			Block{schema.Asset(binary.LittleEndian.Uint64(data)), data[8], data[9]}.Normal(),
			Fluid{schema.Asset(binary.LittleEndian.Uint64(data[10:])), data[18]}.Normal(),
		}
		if seen[cell] {
			return nil, nil, fmt.Errorf("entry %d of the palette repeats an earlier one", len(c.palette))
		}
		seen[cell] = true
		c.add(cell, types.of(cell), 0)
	}
	c.indices = packed{bits, slices.Clone(data[:packedSize(bits)])}
	if bits == 0 {
		c.counts[0] = chunkCells
	}
	for i := 0; i < chunkCells && bits > 0; i++ {
		entry := c.indices.get(i)
		if entry >= len(c.counts) {
			return nil, nil, fmt.Errorf("cell %d uses entry %d of a palette of %d", i, entry, entries)
		}
		c.counts[entry]++
	}
	return c.tidied(), data[packedSize(bits):], nil
}

func readLevels(data []byte) (levels, error) {
	switch {
	case len(data) == 1 && data[0] <= MaxLight:
		return levels{all: data[0]}, nil
	case len(data) == chunkCells/2:
		return levels{data: (*[chunkCells / 2]byte)(slices.Clone(data))}, nil
	}
	return levels{}, fmt.Errorf("light must be one level up to %d, or %d bytes", MaxLight, chunkCells/2)
}

// PutChunk gives a mirror the three arrays of a chunk, which may be untrusted. X, y and z are
// in chunks, so y starts at [MinChunkY]. The rest of a new column is dark air until it is put too.
func (w *World) PutChunk(x, y, z int32, data, localLight, globalLight []byte) error {
	pos := ColumnPos{x, z}
	if !pos.Valid() || y < MinChunkY || y >= MinChunkY+ColumnChunks {
		return fmt.Errorf("chunk %d, %d, %d is outside the world", x, y, z)
	}
	var chunk Chunk
	var errs [3]error
	if chunk.cells, data, errs[0] = readCells(data, &w.types); len(data) > 0 {
		errs[0] = fmt.Errorf("the data has %d bytes too many", len(data))
	}
	chunk.light[local], errs[1] = readLevels(localLight)
	chunk.light[sky], errs[2] = readLevels(globalLight)
	if err := errors.Join(errs[:]...); err != nil {
		return fmt.Errorf("chunk %d, %d, %d: %w", x, y, z, err)
	}
	c := w.Column(pos)
	if c == nil {
		c = w.insert((&Generator{}).generate(pos, 0, &w.types))
		w.link(c)
	}
	w.bytes += int64(chunk.cells.bytes() - c.chunks[y-MinChunkY].cells.bytes())
	c.chunks[y-MinChunkY], c.hash = chunk, 0
	w.touch(c)
	return nil
}
