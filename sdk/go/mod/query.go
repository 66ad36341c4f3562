package mod

import "unsafe"

// Query is [Query0], [Query1], [Query2] or a wider one: a batch of the entities that
// have the components of its columns. A system's function may be called several times
// a tick, each time with another batch. In a handler, observer or condition, each row
// is the entity of that row's event, so one entity can be in several rows.
type Query interface {
	~struct{ batch }
	accesses() []access
}

// Query0 is a batch without columns. Without a [Filter] too, it is no query at all:
// a handler then gets every event, including those sent to the world.
type Query0 struct{ batch }

func (Query0) accesses() []access { return nil }

type batch struct{ tick *Tick }

// Len returns the number of rows.
func (b batch) Len() int { return int(b.tick.frame.Rows) }

// Entities returns each row's entity. A system that does not need them is faster for not asking.
func (b batch) Entities() []Entity {
	t := b.tick
	if len(t.entities) != b.Len() {
		t.entities = scratchSlice[Entity](t, b.Len())
		var count uint32
		ask(t, request(kindBatchEntities, abiBatchEntities{}), &noKey{}, 1, &count, unsafe.SliceData(t.entities), b.Len())
	}
	return t.entities
}

// Column is [Read], [Write], [MaybeRead] or [MaybeWrite].
type Column interface{ access() access }

// Read is a column of components. Changes to it are ignored.
type Read[T any] []T

// Write is a column of components whose changes land if the system succeeds.
type Write[T any] []T

// MaybeRead is like [Read], but entities without the component match too.
type MaybeRead[T any] struct {
	// Values holds zeros where the entity lacks the component.
	Values  []T
	Present []bool
}

// MaybeWrite is like [Write], but entities without the component match too.
// Changes to their rows are ignored.
type MaybeWrite[T any] MaybeRead[T]

func (Read[T]) access() access  { return access{key: keyOf[T]()} }
func (Write[T]) access() access { return access{key: keyOf[T](), write: true} }

func (MaybeRead[T]) access() access  { return access{key: keyOf[T](), optional: true} }
func (MaybeWrite[T]) access() access { return access{key: keyOf[T](), optional: true, write: true} }

func accessOf[C Column]() access {
	var column C
	return column.access()
}

// columnAt relies on every Column being laid out as a MaybeRead, or as its first field.
// It fills in the slices one by one, as copying the whole would take a memory.copy.
func columnAt[C Column](t *Tick, i int) (column C) {
	slot, rows := t.slot(t.system.firstColumn+i), int(t.frame.Rows)
	values := (*sliceHeader)(unsafe.Pointer(&column))
	*values = sliceHeader{t.pointer(slot.Data), rows, rows}
	if unsafe.Sizeof(column) > unsafe.Sizeof(*values) {
		*(*sliceHeader)(unsafe.Add(unsafe.Pointer(values), unsafe.Sizeof(*values))) = sliceHeader{t.pointer(slot.Present), rows, rows}
	}
	return column
}
