package ecs

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/schema"
)

// digestRows is how many rows are hashed at once: few enough to stay in the cache.
const digestRows = 512

// Sum stands for one part of a world's state.
type Sum struct {
	// Count is how many values the part has.
	Count int
	Hash  uint64
}

// The names of a [Digest]'s sums that are not those of types.
const (
	// SumEntities covers which entities exist, which components each has, and their order.
	SumEntities = "entities"
	SumDelayed  = "delayed events"
	SumLedger   = "unloaded entities"
)

// Digest compares two runs of one world part by part, and far faster than [World.Hash]. Unlike that, it
// depends on layouts and on the order of rows. It is for use between ticks. The zero value is ready to use.
type Digest struct {
	// components holds their sums by type id, while a digest is being taken.
	components []Sum
	scratch    []byte
}

// DigestBytes returns about how much a [Digest] has to hash.
func (w *World) DigestBytes() (bytes int) {
	for _, t := range w.tables {
		bytes += len(t.entities) * t.rowBytes
	}
	for _, a := range w.timers.due {
		bytes += len(a.events) * 2 * timerOverhead
	}
	return bytes
}

// Take gives each part that holds anything to visit. It covers one in stride of the entities, and others on each tick.
func (d *Digest) Take(w *World, stride int, visit func(name string, sum Sum)) {
	d.components = append(d.components[:0], make([]Sum, len(w.types))...)
	entities := Sum{Count: w.Len()}
	for _, t := range w.tables {
		if len(t.entities) > 0 {
			entities.Hash += d.table(t, w.now, uint64(stride))
		}
	}
	visit(SumEntities, entities)
	for _, typ := range w.types {
		if typ.role == RoleResource && saved(typ.schema) && !typ.atDefault() {
			visit(typ.name, Sum{1, d.hash(typ, typ.bytes(typ.value))})
		} else if sum := d.components[typ.id]; sum.Count > 0 {
			visit(typ.name, sum)
		}
	}
	for _, t := range w.keyed {
		if t.store.Len() > 0 {
			visit(t.Name(), Sum{t.store.Len(), t.store.Hash()})
		}
	}
	visit(SumLedger, Sum{Hash: w.ledger.hash})
	visit(SumDelayed, d.delayed(w, uint64(stride)))
}

func (d *Digest) hash(typ *Type, rows []byte) uint64 {
	if !typ.schema.SurelyCanonical(rows) {
		d.scratch = append(d.scratch[:0], rows...)
		rows = d.scratch
		typ.schema.Canonicalize(rows)
	}
	return xxh3.Hash(rows)
}

// table adds to the sum of each of its components, and returns that of its entities.
func (d *Digest) table(t *table, now, stride uint64) (sum uint64) {
	var names uint64
	for _, typ := range t.types {
		if typ.schema != nil {
			names += xxh3.HashString(typ.name)
			d.components[typ.id].Count += len(t.entities)
		}
	}
	for from := int((names%stride+now)%stride) * digestRows; from < len(t.entities); from += int(stride) * digestRows {
		rows := min(digestRows, len(t.entities)-from)
		who := xxh3.HashSeed(schema.SliceBytes(t.entities[from:from+rows]), names+uint64(from))
		sum += who
		for i := range t.stored {
			if column := &t.stored[i]; saved(column.typ.schema) {
				values := unsafe.Slice((*byte)(column.at(from)), rows*int(column.size))
				d.components[column.typ.id].Hash += d.hash(column.typ, values) * (who | 1)
			}
		}
	}
	return sum
}

func (d *Digest) delayed(w *World, stride uint64) (sum Sum) {
	for due, a := range w.timers.due {
		sum.Count += len(a.events)
		for i := (due + w.now) % stride; i < uint64(len(a.events)); i += stride {
			event := a.events[i]
			sum.Hash += xxh3.HashStringSeed(event.typ.name, d.hash(event.typ, a.value(event))+uint64(event.to)+due<<32+i<<48)
		}
	}
	return sum
}
