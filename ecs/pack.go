package ecs

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/schema"
)

// A packed entity is its handle in 8 bytes, and then its components and the delayed events that
// are aimed at it. Each is a varint with its layout's number, for an event a varint with the
// ticks left, and the value in canonical form.

// PackedLayout describes the packed values that name its number. It never changes while there are any.
type PackedLayout struct {
	Number int
	// Schema is that of the type as it was then. It has no fields if the values were not saved.
	Schema *schema.Schema
	// Sender is the owner that sent delayed events, or "" for the host.
	Event  bool   `json:",omitzero"`
	Sender string `json:",omitzero"`
}

// Packing is an entity as bytes, with the layouts that they name.
type Packing struct {
	Entity  Entity
	Bytes   []byte
	Layouts []PackedLayout

	hash packedHash
}

func (p *Packing) begin(e Entity) {
	*p = Packing{Entity: e, Bytes: binary.LittleEndian.AppendUint64(p.Bytes[:0], uint64(e)), Layouts: p.Layouts[:0], hash: packedHash{entity: e}}
}

func (p *Packing) add(l *layout, ticks uint64, value []byte) {
	l.tally(value, 1)
	described := l.describe()
	if p.Bytes = binary.AppendUvarint(p.Bytes, uint64(l.number)); described.Event {
		p.Bytes = binary.AppendUvarint(p.Bytes, ticks)
	}
	start := len(p.Bytes)
	p.Bytes, p.Layouts = l.schema.AppendCanonical(p.Bytes, value), append(p.Layouts, described)
	p.hash.add(described, ticks, p.Bytes[start:])
}

func (l *layout) describe() PackedLayout {
	if l.sender == nil {
		return PackedLayout{Number: l.number, Schema: l.schema}
	}
	return PackedLayout{l.number, l.schema, true, l.sender.Name}
}

// Pack takes entities out of the world with [ReasonUnload], and hands each to keep, just before it goes, as a packing
// that lasts for that call. Keep must not change the world. Entities that do not exist are skipped.
//
// Time stands still for a packed entity, until [World.Unpack]. It does not exist, but no other takes its handle, it
// counts towards its owners' limits and the hash, and it migrates with its types. Of components that are unsaved or
// hold pointers, only their presence is kept. A call looks through all delayed events, so pack many entities at once.
func (w *World) Pack(entities []Entity, keep func(*Packing)) {
	waiting := w.withdrawTimers(entities)
	p := &Packing{}
	for _, e := range entities {
		t := w.locate(e)
		if t == nil {
			continue
		}
		p.begin(e)
		for _, typ := range t.types {
			p.add(w.ledger.layoutFor(typ, nil), 0, typ.bytes(w.find(e, typ)))
		}
		for _, d := range waiting[e] {
			p.add(w.ledger.layoutFor(d.typ, d.sender), dueTick(d.key, w.now)-w.now, d.row)
		}
		w.ledger.hash += p.hash.sum()
		keep(p)
		w.despawn([]command{{entity: e, op: opPack, reason: ReasonUnload}})
	}
}

// Repack packs an entity afresh, as its types are now and without those that have been purged. Its old bytes are then void.
func (w *World) Repack(old *PackedEntity) *Packing {
	p := &Packing{}
	p.begin(old.Entity)
	for _, v := range w.ledger.strike(old) {
		p.add(w.ledger.layoutFor(v.typ, v.sender), v.ticks, v.typ.bytes(v.now()))
	}
	w.ledger.hash += p.hash.sum()
	return p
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

func (h *packedHash) add(l PackedLayout, ticks uint64, canonical []byte) {
	if !l.Event {
		h.components += xxh3.HashSeed(canonical, xxh3.HashString(l.Schema.Name))
	} else {
		h.events = xxh3.HashSeed(canonical, xxh3.HashStringSeed(l.Schema.Name, h.events+ticks))
	}
}

func (h *packedHash) sum() uint64 {
	var handle [8]byte
	binary.LittleEndian.PutUint64(handle[:], uint64(h.entity))
	return xxh3.HashSeed(handle[:], h.components+h.events)
}
