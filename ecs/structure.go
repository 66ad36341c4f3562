package ecs

import (
	"slices"
	"unsafe"
)

// Bundle is a set of component values that is prepared once and spawned many times.
type Bundle struct {
	// OnSpawn, if set, is called for each new entity, before the hooks of [World.Watch] and under their rules.
	OnSpawn func(Entity)

	values []Value
	types  []*Type // by id
	weight int
	table  *table // nil until it is first spawned
}

// Bundle prepares a bundle. Make it once and keep it. Of two values for one component, the later counts.
func (w *World) Bundle(values ...Value) *Bundle {
	b := &Bundle{values: slices.Clone(values)}
	slices.Reverse(b.values)
	slices.SortStableFunc(b.values, func(x, y Value) int { return byID(x.typ, y.typ) })
	b.values = slices.CompactFunc(b.values, func(x, y Value) bool { return x.typ == y.typ })
	for _, v := range b.values {
		b.types, b.weight = append(b.types, v.typ), b.weight+v.typ.Weight()
	}
	return b
}

// placed reports whether the bundle knows its table. A restore takes the ids of those that it replaces.
func (b *Bundle) placed() bool { return b.table != nil && b.table.id != nowhere }

func (w *World) tableFor(b *Bundle) *table {
	if !b.placed() {
		b.table = w.tableOf(slices.Clone(b.types))
	}
	return b.table
}

// find returns the entity's component, or nil.
func (w *World) find(e Entity, typ *Type) unsafe.Pointer { return typ.find(w.slots, e) }

func (t *Type) find(slots []slot, e Entity) unsafe.Pointer { return t.findSized(slots, e, t.size) }

func (t *Type) findSized(slots []slot, e Entity, size uintptr) unsafe.Pointer {
	if i := int(uint32(e)); i < len(slots) {
		s := &slots[i]
		if table := int(s.home >> ownerBits); s.generation == uint32(e>>32) && table < len(t.columns) && t.columns[table] != nil {
			return unsafe.Add(t.columns[table].data, uintptr(s.row)*size)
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
	w.live++
	return w.arrive(t, []command{{entity: e}})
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
	for _, typ := range source.ranked {
		if !owner.mayWrite(typ) {
			t = w.toggle(t, typ).to
		}
	}
	return t
}

func (w *World) clone(e, source Entity, owner *Owner, reason Reason) {
	from := w.locate(source)
	if from == nil {
		w.release([]command{{entity: e}})
		return
	}
	t := w.clonedTable(from, owner)
	row := w.place(e, t)
	t.fill(row, nil)
	for _, typ := range t.types {
		t.column(typ).set(row, w.find(source, typ))
	}
	w.finishSpawn(e, t, w.emptyBundle, reason)
}

// despawn, put and remove each carry out the first command, and as many of those
// after it as they can at once. They return how many that was. Whoever watches a
// component must find the world whole, so runs that involve one are cut short.

func (w *World) despawn(run []command) int {
	e := run[0].entity
	t := w.locate(e)
	if t == nil {
		return 1
	}
	for _, typ := range t.watched {
		if !typ.heard() {
			typ.touch()
			continue
		}
		run = run[:1]
		w.notify(e, typ, run[0].reason)
	}
	return w.erase(t, run)
}

// put finds each command's value in values.
func (w *World) put(typ *Type, run []command, values *buffer) int {
	first := &run[0]
	from := w.locate(first.entity)
	if from == nil {
		return 1
	}
	if from.has(typ) {
		if first.op == opAdd {
			return 1
		}
		return w.replace(typ, run, values)
	}
	if typ.heard() {
		run = run[:1]
	}
	moved, added := w.move(from, typ, run)
	typ.kernel.collect(typ, added, run[:moved], values)
	if typ.watched() {
		w.notify(first.entity, typ, ReasonAttach)
	}
	return moved
}

func (w *World) replace(typ *Type, run []command, values *buffer) (n int) {
	for slots := w.slots; n < len(run) && run[n].like(&run[0]); n++ {
		value := typ.find(slots, run[n].entity)
		if value == nil {
			break
		}
		typ.copy(value, values.value(typ, run[n].data))
	}
	typ.touch()
	return n
}

func (w *World) remove(typ *Type, run []command) int {
	e := run[0].entity
	from := w.locate(e)
	if from == nil || !from.has(typ) {
		return 1
	}
	if typ.watched() {
		w.notify(e, typ, ReasonDetach)
	}
	if typ.heard() {
		run = run[:1]
	}
	moved, _ := w.move(from, typ, run)
	return moved
}

// putOne is put for a value that is in no buffer.
func (w *World) putOne(e Entity, typ *Type, value unsafe.Pointer) {
	w.direct.resetCommands(0)
	w.put(typ, []command{{entity: e, op: opPut, data: w.direct.storeValue(typ, value)}}, &w.direct)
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
