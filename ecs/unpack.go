package ecs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// PackedEntity is what [World.ReadPacked] finds in the bytes of [World.Pack]. It lasts until the world adopts a draft.
type PackedEntity struct {
	Entity Entity
	values []packedValue
	hash   uint64
}

type packedValue struct {
	*layout
	ticks uint64
	// row is laid out as the layout's schema says.
	row []byte
}

var errMalformed = errors.New("a packed entity is malformed")

// ReadPacked checks bytes that should be those of an entity that is packed now. It changes nothing.
func (w *World) ReadPacked(packed []byte) (*PackedEntity, error) {
	if len(packed) < 8 {
		return nil, errMalformed
	}
	p := &PackedEntity{Entity: Entity(binary.LittleEndian.Uint64(packed))}
	if !w.Packed(p.Entity) {
		return nil, fmt.Errorf("entity %v is not one that this world has packed", p.Entity)
	}
	sum := packedHash{entity: p.Entity}
	seen := map[*Type]bool{}
	for rest := packed[8:]; len(rest) > 0; {
		v, canonical, after, ok := w.ledger.readValue(rest)
		if !ok || v.sender == nil && v.typ != nil && seen[v.typ] {
			return nil, errMalformed
		}
		sum.add(v.layout, v.ticks, canonical)
		p.values, seen[v.typ], rest = append(p.values, v), true, after
	}
	p.hash = sum.sum()
	return p, nil
}

func (l *ledger) readValue(data []byte) (v packedValue, canonical, rest []byte, ok bool) {
	number, n := binary.Uvarint(data)
	if n <= 0 || number >= uint64(len(l.layouts)) || l.layouts[number].values <= 0 {
		return v, nil, nil, false
	}
	if v.layout, data = l.layouts[number], data[n:]; v.sender != nil {
		if v.ticks, n = binary.Uvarint(data); n <= 0 || v.ticks == 0 || v.ticks > math.MaxUint32 {
			return v, nil, nil, false
		}
		data = data[n:]
	}
	v.row, rest = make([]byte, v.schema.Size), data
	for _, f := range v.schema.Fields {
		if len(rest) < f.Size() {
			return v, nil, nil, false
		}
		rest = rest[copy(f.In(v.row), rest):]
	}
	v.schema.Sanitize(v.row)
	return v, data[:len(data)-len(rest)], rest, true
}

// now returns the value as its type is today.
func (v packedValue) now() unsafe.Pointer {
	if row := v.present(v.row); len(row) > 0 {
		return unsafe.Pointer(&row[0])
	}
	return v.typ.defaults
}

// Unpack brings an entity back under its handle, with [ReasonLoad] and a hook like
// [Bundle.OnSpawn], which may be nil. It panics if the entity is back already.
func (w *World) Unpack(p *PackedEntity, onSpawn func(Entity)) {
	if !w.Packed(p.Entity) {
		panic("ecs: an entity was unpacked twice")
	}
	var types []*Type
	var values []Value
	for _, v := range p.values {
		switch v.tally(v.row, -1); {
		case v.typ == nil:
		case v.sender != nil:
			w.timers.add(w.now, v.ticks, v.typ, p.Entity, v.now(), v.sender)
		default:
			types, values = append(types, v.typ), append(values, Value{v.typ, v.now()})
		}
	}
	w.ledger.hash -= p.hash
	slices.SortFunc(types, byID)
	t := w.tableOf(types)
	t.fill(w.place(p.Entity, t), values)
	w.finishSpawn(p.Entity, t, &Bundle{OnSpawn: onSpawn}, ReasonLoad)
}
