package ecs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// PackedEntity is what [PackedReader.Read] finds in the bytes of [World.Pack]. It lasts until the world adopts a draft.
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

// PackedValue is a component or a delayed event as it was packed. Ticks is what was left of the delay.
type PackedValue struct {
	PackedLayout
	Ticks uint64
	Row   []byte
}

// DescribePacked reads a packed entity without its world, by the layouts that came with it. They must have been checked.
func DescribePacked(packed []byte, layout func(number int) (PackedLayout, bool)) (e Entity, values []PackedValue, err error) {
	if len(packed) < 8 {
		return Nobody, nil, errMalformed
	}
	for rest := packed[8:]; len(rest) > 0; {
		var v PackedValue
		number, n := binary.Uvarint(rest)
		ok := n > 0 && number <= math.MaxInt32
		if ok {
			v.PackedLayout, ok = layout(int(number))
		}
		if ok {
			rest, ok = v.read(rest[n:])
		}
		if !ok {
			return Nobody, nil, errMalformed
		}
		values = append(values, v)
	}
	return Entity(binary.LittleEndian.Uint64(packed)), values, nil
}

func (v *PackedValue) read(data []byte) (rest []byte, ok bool) {
	if v.Event {
		var n int
		if v.Ticks, n = binary.Uvarint(data); n <= 0 || v.Ticks == 0 || v.Ticks > math.MaxUint32 {
			return nil, false
		}
		data = data[n:]
	}
	v.Row = make([]byte, v.Schema.Size)
	for _, f := range v.Schema.Fields {
		if len(data) < f.Size() {
			return nil, false
		}
		data = data[copy(f.In(v.Row), data):]
	}
	v.Schema.Sanitize(v.Row)
	return data, true
}

// PackedReader reads different entities, and refuses more values in all than the world has packed.
type PackedReader struct {
	world *World
	// read counts by layout.
	read []int
}

// PackedReader returns one that lasts until the world next packs or unpacks.
func (w *World) PackedReader() *PackedReader {
	return &PackedReader{w, make([]int, len(w.ledger.layouts))}
}

// Read checks bytes that should be those of an entity that is packed now. It does not change the world.
func (r *PackedReader) Read(packed []byte) (*PackedEntity, error) {
	w := r.world
	e, values, err := DescribePacked(packed, r.describe)
	if err != nil {
		return nil, err
	}
	if !w.Packed(e) {
		return nil, fmt.Errorf("entity %v is not one that this world has packed", e)
	}
	p, sum := &PackedEntity{Entity: e, values: make([]packedValue, len(values))}, packedHash{entity: e}
	seen, canonical := map[*Type]bool{}, make([]byte, 0, len(packed))
	for i, v := range values {
		l := w.ledger.layouts[v.Number]
		if !v.Event && l.typ != nil && seen[l.typ] {
			return nil, errMalformed
		}
		sum.add(v.PackedLayout, v.Ticks, l.schema.AppendCanonical(canonical, v.Row))
		p.values[i], seen[l.typ] = packedValue{l, v.Ticks, v.Row}, true
	}
	p.hash = sum.sum()
	return p, nil
}

func (r *PackedReader) describe(number int) (PackedLayout, bool) {
	layouts := r.world.ledger.layouts
	if number >= len(layouts) || r.read[number] >= layouts[number].values {
		return PackedLayout{}, false
	}
	r.read[number]++
	return layouts[number].describe(), true
}

// HasPurged reports whether the entity holds a value of a type that [World.Purge] has dropped since.
func (p *PackedEntity) HasPurged() bool { return slices.ContainsFunc(p.values, packedValue.purged) }

func (v packedValue) purged() bool { return v.typ == nil }

// strike takes an entity off the ledger, and returns the values whose types the world still has.
func (l *ledger) strike(p *PackedEntity) []packedValue {
	for _, v := range p.values {
		v.tally(v.row, -1)
	}
	l.hash -= p.hash
	return slices.DeleteFunc(p.values, packedValue.purged)
}

// now returns the value as its type is today.
func (v packedValue) now() unsafe.Pointer {
	if row := v.present(v.row); len(row) > 0 {
		return unsafe.Pointer(&row[0])
	}
	return v.typ.defaults
}

// Discard removes a packed entity for good, and tells no observer.
func (w *World) Discard(p *PackedEntity) {
	w.ledger.strike(p)
	w.slot(p.Entity).row = noSlot
	w.release([]command{{entity: p.Entity}})
}

// Unpack brings an entity back under its handle, with [ReasonLoad] and a hook like
// [Bundle.OnSpawn], which may be nil. It panics if the entity is back already.
func (w *World) Unpack(p *PackedEntity, onSpawn func(Entity)) {
	if !w.Packed(p.Entity) {
		panic("ecs: an entity was unpacked twice")
	}
	var types []*Type
	var values []Value
	for _, v := range w.ledger.strike(p) {
		if v.sender != nil {
			w.addTimer(v.ticks, v.typ, p.Entity, v.now(), v.sender)
		} else {
			types, values = append(types, v.typ), append(values, Value{v.typ, v.now()})
		}
	}
	slices.SortFunc(types, byID)
	t := w.tableOf(types)
	t.fill(w.place(p.Entity, t), values)
	w.finishSpawn(p.Entity, t, &Bundle{OnSpawn: onSpawn}, ReasonLoad)
}
