package netsync

import (
	"maps"
	"slices"

	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/terrain"
)

const (
	// encodesPerTick bounds the columns that one tick encodes, for all viewers together.
	encodesPerTick = 16
	// keptTicks is how long an encoded column waits for another viewer.
	keptTicks = 256
)

// columnCache holds the packets that viewers of a column share.
type columnCache struct {
	encoded map[terrain.ColumnPos]*encodedColumn
	// changed holds this tick's changes, and order their columns as they came.
	changed map[terrain.ColumnPos]*columnChanges
	order   []terrain.ColumnPos
	encodes int
	now     uint64
}

type encodedColumn struct {
	version uint64
	usedOn  uint64
	chunks  [terrain.ColumnChunks]*packet
}

type columnChanges struct {
	// whole says that the column must be sent again.
	whole   bool
	blocks  []wire.BlockChange
	fluids  []wire.FluidChange
	packets []*packet
}

func (c *columnCache) beginTick(land *terrain.World, now uint64) {
	if c.encoded == nil {
		c.encoded, c.changed = map[terrain.ColumnPos]*encodedColumn{}, map[terrain.ColumnPos]*columnChanges{}
	}
	if c.encodes, c.now = 0, now; now%keptTicks == 0 {
		maps.DeleteFunc(c.encoded, func(_ terrain.ColumnPos, e *encodedColumn) bool { return now-e.usedOn > keptTicks })
	}
	clear(c.changed)
	c.order = c.order[:0]
	land.TakeChanges(c.note)
}

func (c *columnCache) note(change terrain.Change) {
	at := change.Pos
	changes := c.changed[at.Column()]
	if changes == nil {
		changes = &columnChanges{}
		c.changed[at.Column()], c.order = changes, append(c.order, at.Column())
	}
	switch change.Kind {
	case terrain.BlockChanged:
		changes.blocks = append(changes.blocks, blockChange(at, change.Block))
	case terrain.FluidChanged:
		changes.fluids = append(changes.fluids, wire.FluidChange{X: at.X, Y: at.Y, Z: at.Z, Fluid: change.Fluid.Type, Level: change.Fluid.Level})
	default:
		changes.whole = true
	}
}

func blockChange(at terrain.Pos, b terrain.Block) wire.BlockChange {
	return wire.BlockChange{X: at.X, Y: at.Y, Z: at.Z, Block: b.Type, Filler: b.Filler, Rotation: b.Rotation}
}

func (c *columnChanges) encode() []*packet {
	if c.packets == nil {
		c.packets = append(batches(c.blocks, wire.IDServerSetBlock, wire.IDServerSetBlocks), batches(c.fluids, wire.IDServerSetFluid, wire.IDServerSetFluids)...)
	}
	return c.packets
}

func batches[T wire.Fixed](changes []T, one, several wire.ID) (packets []*packet) {
	const aboutOneChange = 22
	for batch := range slices.Chunk(changes, wire.MaxBatch) {
		p := &packet{id: several, size: len(batch) * aboutOneChange, build: func() []byte { return wire.AppendFixed(nil, batch...) }}
		if len(batch) == 1 {
			p.id = one
		}
		packets = append(packets, p)
	}
	return packets
}

// chunks returns a column's SetChunk packets, or nil if this tick has encoded enough.
func (c *columnCache) chunks(at terrain.ColumnPos, column *terrain.Column) []*packet {
	e := c.encoded[at]
	if e == nil || e.version != column.Version() {
		if c.encodes++; c.encodes > encodesPerTick {
			return nil
		}
		e = &encodedColumn{version: column.Version()}
		for i := range e.chunks {
			chunk := column.Chunk(i)
			set := wire.SetChunk{
				X: at.X, Y: int32(terrain.MinChunkY + i), Z: at.Z,
				LocalLight: chunk.AppendLocalLight(nil), GlobalLight: chunk.AppendGlobalLight(nil), Data: chunk.AppendData(nil),
			}
			e.chunks[i] = newPacket(wire.IDSetChunk, set.Append(nil))
		}
		c.encoded[at] = e
	}
	e.usedOn = c.now
	return e.chunks[:]
}
