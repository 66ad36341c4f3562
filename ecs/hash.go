package ecs

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

// Hash sums up the tick, every entity with its handle and components, the
// resources and the delayed events. It goes by names and field values, so it is the
// same whatever the layouts, the order of rows, and the types that nothing uses.
// Of an unsaved component, only its presence counts.
func (w *World) Hash() uint64 {
	scratch := binary.LittleEndian.AppendUint64(nil, w.now)
	sum := xxh3.Hash(scratch) + w.ledger.hash + w.hashTables()
	for _, t := range w.tables {
		sum += t.hash()
	}
	for _, typ := range w.types {
		if typ.role == RoleResource && saved(typ.schema) && !typ.atDefault() {
			scratch = typ.schema.AppendCanonical(scratch[:0], typ.bytes(typ.value))
			sum += xxh3.HashSeed(scratch, xxh3.HashString(typ.name))
		}
	}
	for d := range w.Delayed {
		scratch = binary.LittleEndian.AppendUint64(append(scratch[:0], d.Event.name...), uint64(d.To))
		scratch = d.Event.schema.AppendCanonical(binary.LittleEndian.AppendUint64(scratch, d.Due), d.Value)
		sum = xxh3.HashSeed(scratch, sum)
	}
	return sum
}

func (t *table) hash() (sum uint64) {
	var columns []*column
	var names uint64
	for _, typ := range slices.SortedFunc(slices.Values(t.types), func(a, b *Type) int { return cmp.Compare(a.name, b.name) }) {
		if typ.schema != nil {
			names = xxh3.HashStringSeed(typ.name, names)
		}
		if saved(typ.schema) {
			columns = append(columns, t.column(typ))
		}
	}
	var scratch []byte
	for row, e := range t.entities {
		scratch = binary.LittleEndian.AppendUint64(scratch[:0], uint64(e))
		for _, c := range columns {
			scratch = c.typ.schema.AppendCanonical(scratch, c.typ.bytes(c.at(row)))
		}
		sum += xxh3.HashSeed(scratch, names)
	}
	return sum
}
