package ecs

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

// A packed entity is its handle in 8 bytes, and then its components and the delayed events that
// are aimed at it. Each is a varint with its layout's number, for an event a varint with the
// ticks left, and the value in canonical form.

// Pack takes entities out of the world with [ReasonUnload], and hands each to keep, just before it goes, as bytes
// that last for that call. Keep must not change the world. Entities that do not exist are skipped.
//
// Time stands still for a packed entity, until [World.Unpack]. It does not exist, but no other takes its handle, it
// counts towards its owners' limits and the hash, and it migrates with its types. Of components that are unsaved or
// hold pointers, only their presence is kept. A call looks through all delayed events, so pack many entities at once.
func (w *World) Pack(entities []Entity, keep func(e Entity, packed []byte)) {
	waiting := w.withdrawTimers(entities)
	var packed []byte
	for _, e := range entities {
		t := w.locate(e)
		if t == nil {
			continue
		}
		packed = binary.LittleEndian.AppendUint64(packed[:0], uint64(e))
		sum := packedHash{entity: e}
		add := func(l *layout, ticks uint64, value []byte) {
			l.tally(value, 1)
			if packed = binary.AppendUvarint(packed, uint64(l.number)); l.sender != nil {
				packed = binary.AppendUvarint(packed, ticks)
			}
			start := len(packed)
			packed = l.schema.AppendCanonical(packed, value)
			sum.add(l, ticks, packed[start:])
		}
		for _, typ := range t.types {
			add(w.ledger.layoutFor(typ, nil), 0, typ.bytes(w.find(e, typ)))
		}
		for _, d := range waiting[e] {
			add(w.ledger.layoutFor(d.Event, d.sender), d.Due-w.now, d.Value)
		}
		w.ledger.hash += sum.sum()
		keep(e, packed)
		w.despawn([]command{{entity: e, op: opPack, reason: ReasonUnload}})
	}
}

func (w *World) park(e Entity) { w.slots[e.Index()].row = parkedRow }

// Packed reports whether the entity has been packed, and not unpacked since.
func (w *World) Packed(e Entity) bool {
	s := w.slot(e)
	return s != nil && s.parked()
}

// packedHash goes by names and values as they were packed, whatever the order of components.
type packedHash struct {
	entity             Entity
	components, events uint64
}

func (h *packedHash) add(l *layout, ticks uint64, canonical []byte) {
	if l.sender == nil {
		h.components += xxh3.HashSeed(canonical, xxh3.HashString(l.schema.Name))
	} else {
		h.events = xxh3.HashSeed(canonical, xxh3.HashStringSeed(l.schema.Name, h.events+ticks))
	}
}

func (h *packedHash) sum() uint64 {
	var handle [8]byte
	binary.LittleEndian.PutUint64(handle[:], uint64(h.entity))
	return xxh3.HashSeed(handle[:], h.components+h.events)
}

type withdrawn struct {
	Delayed
	sender *Owner
}

// withdrawTimers removes the events that are aimed at the entities, and returns them in the order in which they were due.
func (w *World) withdrawTimers(entities []Entity) map[Entity][]withdrawn {
	if len(w.timers.due) == 0 {
		return nil
	}
	found := make(map[Entity][]withdrawn, len(entities))
	// The bits spare nearly every other event a look in the map.
	var maybe [1024]uint64
	for _, e := range entities {
		if w.Alive(e) {
			found[e] = nil
			maybe[e>>6%1024] |= 1 << (e % 64)
		}
	}
	leaves := func(d delayed) bool {
		if maybe[d.to>>6%1024]&(1<<(d.to%64)) == 0 {
			return false
		}
		_, ok := found[d.to]
		return ok
	}
	for due, a := range w.timers.due {
		if !slices.ContainsFunc(a.events, leaves) {
			continue
		}
		rest := &alarm{}
		for _, d := range a.events {
			value := a.value(d)
			if leaves(d) {
				found[d.to] = append(found[d.to], withdrawn{Delayed{due, d.typ, d.to, value}, d.sender})
				d.sender.timerBytes -= timerBytes(d.typ)
				continue
			}
			d.value = len(rest.values)
			rest.events, rest.values = append(rest.events, d), append(rest.values, value...)
		}
		if w.timers.due[due] = rest; len(rest.events) == 0 {
			delete(w.timers.due, due)
		}
	}
	for _, events := range found {
		slices.SortStableFunc(events, func(a, b withdrawn) int { return cmp.Compare(a.Due, b.Due) })
	}
	return found
}
