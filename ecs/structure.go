package ecs

import (
	"slices"
	"unsafe"
)

// Bundle is a set of component values that is prepared once and spawned many times.
type Bundle struct {
	// OnSpawn, if set, is called for each new entity, before the hooks of [World.Watch] and under their rules.
	OnSpawn func(Entity)

	id     uint32
	table  *table
	values []Value
}

// Bundle prepares a bundle, which lasts as long as the world. Call it outside systems.
func (w *World) Bundle(values ...Value) *Bundle {
	types := make([]*Type, len(values))
	for i, v := range values {
		types[i] = v.typ
	}
	slices.SortFunc(types, byID)
	b := &Bundle{id: uint32(len(w.bundles)), table: w.tableOf(slices.Compact(types)), values: slices.Clone(values)}
	w.bundles = append(w.bundles, b)
	return b
}

// RowBytes returns the size of an entity made from the bundle.
func (b *Bundle) RowBytes() int { return b.table.rowBytes }

// find returns the entity's component, or nil.
func (w *World) find(e Entity, typ *Type) unsafe.Pointer {
	if s := w.slot(e); s != nil {
		if c := w.tables[s.table()].column(typ); c != nil {
			return c.at(int(s.row))
		}
	}
	return nil
}

// locate returns the table of an entity, or nil if it does not exist.
func (w *World) locate(e Entity) *table {
	if s := w.slot(e); s != nil && s.table() != nowhere {
		return w.tables[s.table()]
	}
	return nil
}

// place gives a reserved entity a row, whose columns the caller must fill.
func (w *World) place(e Entity, t *table) int {
	if t.full() {
		w.grow(t)
	}
	row := t.push(e)
	w.slots[e.Index()].moveTo(t, row)
	w.live++
	w.moves++
	return row
}

func (w *World) finishSpawn(e Entity, t *table, b *Bundle, reason Reason) {
	if b.OnSpawn != nil {
		b.OnSpawn(e)
	}
	for _, typ := range t.watched {
		w.notify(e, typ, reason)
	}
}

// clonedTable returns the table with those of the source's components that the owner may write.
func (w *World) clonedTable(source *table, owner *Owner) *table {
	t := source
	for _, typ := range source.types {
		if !owner.mayWrite(typ) {
			t = w.toggle(t, typ).to
		}
	}
	return t
}

func (w *World) clone(e, source Entity, owner *Owner, reason Reason) {
	from := w.locate(source)
	if from == nil {
		w.release(e)
		return
	}
	t := w.clonedTable(from, owner)
	row := w.place(e, t)
	t.fill(row, nil)
	for _, typ := range t.types {
		t.column(typ).set(row, w.find(source, typ))
	}
	w.finishSpawn(e, t, w.bundles[0], reason)
}

func (w *World) despawn(e Entity, reason Reason) {
	t := w.locate(e)
	if t == nil {
		return
	}
	for _, typ := range t.watched {
		w.notify(e, typ, reason)
	}
	w.vacate(t, w.slots[e.Index()].row)
	w.release(e)
	w.live--
	w.noteRemoval(e, reason)
}

// vacate removes a row. It leaves the slot of the row's own entity for the caller to set.
func (w *World) vacate(t *table, row uint32) {
	w.slots[t.swapRemove(int(row)).Index()].row = row
	w.moves++
}

func (w *World) put(e Entity, typ *Type, value unsafe.Pointer) {
	from := w.locate(e)
	if from == nil {
		return
	}
	if c := from.column(typ); c != nil {
		c.set(int(w.slots[e.Index()].row), value)
		typ.touch()
		return
	}
	w.move(e, from, typ, value)
	if typ.watched() {
		w.notify(e, typ, ReasonAttach)
	}
}

func (w *World) remove(e Entity, typ *Type) {
	from := w.locate(e)
	if from == nil || !from.has(typ) {
		return
	}
	if typ.watched() {
		w.notify(e, typ, ReasonDetach)
	}
	w.move(e, from, typ, nil)
}

// move takes an entity to the table with one component more, which gets the value, or one less.
func (w *World) move(e Entity, from *table, typ *Type, value unsafe.Pointer) {
	edge := w.toggle(from, typ)
	to := edge.to
	if to.full() {
		w.grow(to)
	}
	s := &w.slots[e.Index()]
	row := to.push(e)
	for i, source := range edge.sources {
		switch c := &to.stored[i]; {
		case source >= 0:
			c.set(row, from.stored[source].at(int(s.row)))
		case c.typ == typ:
			c.set(row, value)
		default:
			c.set(row, c.typ.defaults)
		}
	}
	w.vacate(from, s.row)
	s.moveTo(to, row)
}

func (w *World) notify(e Entity, typ *Type, reason Reason) {
	typ.touch()
	if typ.hook != nil {
		typ.hook(e, reason)
	}
	if typ.channel != nil {
		w.enqueue(typ, e, w.find(e, typ), byte(reason), w.owners[0])
	}
}
