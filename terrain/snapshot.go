package terrain

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/schema"
)

// Snapshot is what a save needs besides the store. It stays as it is while the world goes on.
type Snapshot struct {
	// Loaded lists the loaded columns, in order.
	Loaded []ColumnPos
	// Changed holds those of them that differ from what the generator makes.
	Changed []FrozenColumn
	// StoredHash stands in [World.Hash] for the changed columns that are not loaded.
	StoredHash uint64
}

// FrozenColumn is a column's blocks and fluids at one moment.
type FrozenColumn struct {
	Pos ColumnPos
	// Version is that of the column. A saver may skip one that it has written at this version since the world was made.
	Version uint64
	// Edited is false if the column is just as the store gave it.
	Edited bool
	chunks [ColumnChunks]*cells
	names  map[schema.Asset]string
}

// Snapshot copies no cells: a chunk is copied when it is next edited.
func (w *World) Snapshot() Snapshot {
	s := Snapshot{Loaded: w.Loaded(), StoredHash: w.storedHash}
	for _, pos := range s.Loaded {
		if c := w.columns[pos]; c != nil && c.changed {
			s.Changed = append(s.Changed, w.freeze(c))
		}
	}
	return s
}

func (w *World) freeze(c *Column) FrozenColumn {
	frozen := FrozenColumn{Pos: c.pos, Version: c.version, Edited: c.unsaved, names: w.types.names}
	for i := range c.chunks {
		frozen.chunks[i] = c.chunks[i].cells
		frozen.chunks[i].shared = true
	}
	return frozen
}

// Restore replaces the world with a saved one, and tells no watcher. Store must have what the
// store had at the snapshot, and over that each of its Changed columns, encoded. After an error
// the world lacks the columns that it names.
func (w *World) Restore(store Store, loaded []ColumnPos, storedHash uint64) error {
	watchers, limit := w.watchers, w.lighting.limit
	w.columns, w.reserved, w.store, w.watchers, w.bytes = map[ColumnPos]*Column{}, nil, store, nil, 0
	w.lighting, w.changes = lighting{}, changeLog{wanted: w.changes.wanted}
	err := w.Reserve(loaded)
	w.watchers, w.storedHash, w.lighting = watchers, storedHash, lighting{limit: limit}
	return err
}

// Hash sums up which columns are loaded, and the cells of all that have changed, loaded
// or not. It is 0 for a world in which nothing was ever loaded. Do not call it beside readers.
func (w *World) Hash() uint64 {
	sum := w.storedHash
	for _, pos := range w.Loaded() {
		sum += pos.hash()
		if c := w.columns[pos]; c != nil && c.changed {
			sum += c.sum()
		}
	}
	return sum
}

func (c ColumnPos) hash() uint64 { return mix(uint64(uint32(c.X))<<32 | uint64(uint32(c.Z))) }

func (c *Column) sum() uint64 {
	if c.hash == 0 {
		c.hash = c.pos.hash()
		for i := range c.chunks {
			c.hash = c.chunks[i].cells.hash(c.hash)
		}
	}
	return c.hash
}

const (
	columnFormat = 1
	// maxColumnBytes is above what a column can take before it is compressed.
	maxColumnBytes = 64 << 20
	// A column's ids may take this much. Each that it uses is also there as a hash, which does not compress.
	roomPerByte, roomForIDs, idOverhead = 256, 64 << 10, 64
)

// The options are valid, so neither can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<17))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxColumnBytes), zstd.WithDecoderConcurrency(1))
		return d
	})
)

// Encode returns the column as a [Store] keeps it. It may be called on any goroutine.
//
// That is a format number, and then a zstd frame with a checksum. The frame holds a count
// and that many ids, each after its length, all as uvarints; and then each chunk's data.
func (f FrozenColumn) Encode() []byte {
	ids := map[string]bool{}
	for _, chunk := range f.chunks {
		for _, cell := range chunk.palette {
			ids[f.names[cell.Block.Type]], ids[f.names[cell.Fluid.Type]] = true, true
		}
	}
	delete(ids, "")
	plain := binary.AppendUvarint(nil, uint64(len(ids)))
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		plain = append(binary.AppendUvarint(plain, uint64(len(id))), id...)
	}
	for _, chunk := range f.chunks {
		plain = chunk.append(plain)
	}
	return slices.Clone(compressor().EncodeAll(plain, []byte{columnFormat}))
}

func decodeColumn(pos ColumnPos, data []byte, types *typeTable) (*Column, error) {
	if len(data) == 0 || data[0] != columnFormat {
		return nil, errors.New("it is damaged, or from a newer version")
	}
	room := roomPerByte*len(data) + roomForIDs
	data, err := decompressor().DecodeAll(data[1:], nil)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	ids, data, err := readIDs(data, room)
	c := &Column{pos: pos, changed: true}
	for i := 0; i < ColumnChunks && err == nil; i++ {
		c.chunks[i].cells, data, err = readCells(data, types)
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	types.learn(ids)
	return c, nil
}

// readIDs bounds the memory that they take, as the world keeps them.
func readIDs(data []byte, room int) (ids []string, rest []byte, err error) {
	count, n := binary.Uvarint(data)
	if n <= 0 {
		return nil, nil, errShort
	}
	for data = data[n:]; count > 0; count-- {
		length, n := binary.Uvarint(data)
		if n <= 0 || length == 0 || length > uint64(len(data)-n) {
			return nil, nil, errShort
		}
		if room -= idOverhead + int(length); room < 0 {
			return nil, nil, errors.New("it names too many types")
		}
		ids, data = append(ids, string(data[n:][:length])), data[n+int(length):]
	}
	return ids, data, nil
}
