package ecs

import (
	"slices"
	"unsafe"
)

// table stores the entities of one archetype, a column for each component.
//
// Invariants: every column, and every shadow that is not nil, has room for
// cap(entities) rows; row i of each belongs to entities[i]; and that entity's slot
// names this table and row i. Tables also serve as scratch space for handlers
// and as event queues, where slots do not point back.
type table struct {
	id       uint32
	entities []Entity
	// columns has those that take space first; stored is that part of it.
	columns, stored []column
	// index holds, by type id, one more than the column's position, or 0.
	index []uint16

	types []*Type // the components, by id; columns also has their histories
	// ranked and watched are in an order that outlasts a restore, as ids do not.
	ranked, watched []*Type
	rowBytes        int
	// tracked says that some column is a history, which no command fills.
	tracked bool
	// peak is the most rows held since the last trim, and trimmedPeak the most before it.
	peak, trimmedPeak int
	// moved is the world's count of moves when a row last came or went.
	moved uint64

	edges    map[*Type]*edge
	lastEdge *edge
	maker    *Owner
}

type column struct {
	data unsafe.Pointer
	size uintptr
	typ  *Type
	// shadow takes a transaction's writes until they land.
	shadow unsafe.Pointer
}

func (c *column) at(row int) unsafe.Pointer { return unsafe.Add(c.data, uintptr(row)*c.size) }

func (c *column) shadowAt(row int) unsafe.Pointer { return unsafe.Add(c.shadow, uintptr(row)*c.size) }

func (c *column) set(row int, from unsafe.Pointer) { c.typ.copy(c.at(row), from) }

// newTable makes one of the world's tables, or with the id nowhere, one that slots never point to.
func newTable(id uint32, types []*Type) *table {
	t := &table{id: id, types: types, rowBytes: int(unsafe.Sizeof(Nobody))}
	for _, typ := range types {
		t.insertColumn(typ)
	}
	t.reindex()
	return t
}

func (t *table) addColumn(typ *Type) {
	t.insertColumn(typ)
	t.reindex()
}

func (t *table) insertColumn(typ *Type) {
	at, stored := len(t.columns), len(t.stored)
	if typ.size > 0 {
		at, stored = stored, stored+1
	}
	t.columns = slices.Insert(t.columns, at, column{data: typ.newRows(cap(t.entities)), size: typ.size, typ: typ})
	t.stored = t.columns[:stored]
	t.rowBytes += int(typ.size)
	if missing := typ.id + 1 - len(t.index); missing > 0 {
		t.index = append(t.index, make([]uint16, missing)...)
	}
}

func (t *table) removeColumn(typ *Type) {
	at, stored := t.position(typ), len(t.stored)
	if typ.size > 0 {
		stored--
	}
	t.columns = slices.Delete(t.columns, at, at+1)
	t.stored = t.columns[:stored]
	t.rowBytes -= int(typ.size)
	t.index[typ.id] = 0
	t.reindex()
}

func (t *table) reindex() {
	for i := range t.columns {
		typ := t.columns[i].typ
		t.index[typ.id] = uint16(i + 1)
		if t.id != nowhere {
			typ.columns = append(typ.columns, make([]*column, max(0, int(t.id)+1-len(typ.columns)))...)
			typ.columns[t.id] = &t.columns[i]
		}
	}
}

func (t *table) listWatched() {
	t.ranked = slices.SortedFunc(slices.Values(t.types), byRank)
	t.watched = slices.DeleteFunc(slices.Clone(t.ranked), func(typ *Type) bool { return !typ.watched() })
}

func (t *table) heard() bool { return slices.ContainsFunc(t.watched, (*Type).heard) }

// position returns the index of the type's column, or -1.
func (t *table) position(typ *Type) int {
	if typ.id >= len(t.index) {
		return -1
	}
	return int(t.index[typ.id]) - 1
}

func (t *table) has(typ *Type) bool { return t.position(typ) >= 0 }

func (t *table) column(typ *Type) *column {
	if i := t.position(typ); i >= 0 {
		return &t.columns[i]
	}
	return nil
}

func (t *table) grow() { t.resize(max(8, 2*cap(t.entities))) }

// append adds a row, whose columns hold anything, to a table that slots do not point to.
func (t *table) append(e Entity) int {
	row := len(t.entities)
	if row == cap(t.entities) {
		t.grow()
	}
	t.entities = append(t.entities, e)
	t.peak = max(t.peak, row+1)
	return row
}

// fill gives a new row these values, and blank histories.
func (t *table) fill(row int, values []Value) {
	if t.tracked {
		t.reset(row)
	}
	for _, v := range values {
		t.column(v.typ).set(row, v.data)
	}
}

func (t *table) reset(row int) {
	for i := range t.stored {
		t.stored[i].set(row, t.stored[i].typ.defaults)
	}
}

func (t *table) resize(capacity int) {
	t.entities = append(make([]Entity, 0, capacity), t.entities...)
	for i := range t.stored {
		c := &t.stored[i]
		data := c.typ.newRows(capacity)
		c.typ.copyRows(data, c.data, len(t.entities))
		c.data, c.shadow = data, nil
	}
}
