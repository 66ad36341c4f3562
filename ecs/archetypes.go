package ecs

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// The two tables that every world has.
const (
	nowhere    = 0 // stays empty: it is where free and reserved slots point
	emptyTable = 1 // entities with no components
)

// storage finds the table for each set of components.
type storage struct {
	tables      []*table
	tablesByKey map[string]*table
	// allocated counts the bytes that tables hold; past squeezeAt, their spare room is given back.
	allocated, squeezeAt int
	// moves rises whenever rows change places.
	moves uint64
}

// edge leads to the table with one component added or removed.
type edge struct {
	typ *Type
	to  *table
	// targets gives, for each stored column of the table that the edge leaves, its position in to, or -1.
	targets []int
}

func (s *storage) init() {
	s.tables = []*table{newTable(nowhere, nil), newTable(emptyTable, nil)}
	s.tablesByKey = map[string]*table{"": s.tables[emptyTable]}
	s.squeezeAt = squeezeSlack
}

// toggle returns the edge that adds the component to the table, or removes it if the table has it.
func (w *World) toggle(from *table, typ *Type) *edge {
	if e := from.lastEdge; e != nil && e.typ == typ {
		return e
	}
	return w.findEdge(from, typ)
}

func (w *World) findEdge(from *table, typ *Type) *edge {
	e := from.edges[typ]
	if e == nil {
		types := slices.Clone(from.types)
		if i, found := slices.BinarySearchFunc(types, typ, byID); found {
			types = slices.Delete(types, i, i+1)
		} else {
			types = slices.Insert(types, i, typ)
		}
		e = &edge{typ: typ, to: w.tableOf(types)}
		for _, c := range from.stored {
			e.targets = append(e.targets, e.to.position(c.typ))
		}
		if from.edges == nil {
			from.edges = map[*Type]*edge{}
		}
		from.edges[typ] = e
	}
	from.lastEdge = e
	return e
}

func byID(a, b *Type) int { return cmp.Compare(a.id, b.id) }

// including returns the table that is like t but has the component.
func (w *World) including(t *table, typ *Type) *table {
	if t.has(typ) {
		return t
	}
	return w.toggle(t, typ).to
}

func (w *World) tableWith(values []Value) *table {
	t := w.tables[emptyTable]
	for _, v := range values {
		t = w.including(t, v.typ)
	}
	return t
}

func tableKey(types []*Type) string {
	key := make([]byte, 0, 2*len(types))
	for _, typ := range types {
		key = binary.LittleEndian.AppendUint16(key, uint16(typ.id))
	}
	return string(key)
}

// tableOf returns the table for these components, which are in order of id.
func (w *World) tableOf(types []*Type) *table {
	key := tableKey(types)
	if t := w.tablesByKey[key]; t != nil {
		return t
	}
	if len(w.tables) == maxTables {
		panic("ecs: the world has run out of archetypes")
	}
	t := newTable(uint32(len(w.tables)), types)
	t.maker = w.owners[0]
	if w.actor != nil {
		t.maker = w.actor.Owner
		t.maker.charge(len(types) * workPerColumnMade)
	}
	t.maker.archetypes++
	for _, typ := range types {
		if typ.role != RoleComponent {
			panic("ecs: " + typ.name + " is not a component")
		}
		typ.tables = append(typ.tables, t)
		if typ.tracker != nil {
			typ.tracker.addHistory(t)
		}
	}
	t.listWatched()
	w.tables = append(w.tables, t)
	w.tablesByKey[key] = t
	return t
}

// dropTablesFrom forgets the newest tables, which no entity or query has seen.
func (w *World) dropTablesFrom(count int) {
	if count == len(w.tables) {
		return
	}
	for _, t := range w.tables[count:] {
		t.maker.archetypes--
		delete(w.tablesByKey, tableKey(t.types))
		for _, typ := range t.types {
			typ.tables = slices.Delete(typ.tables, len(typ.tables)-1, len(typ.tables))
		}
		for _, c := range t.columns {
			c.typ.columns[t.id] = nil
		}
	}
	w.tables = slices.Delete(w.tables, count, len(w.tables))
	w.dropEdges()
}

func (w *World) dropEdges() {
	for _, t := range w.tables {
		t.edges, t.lastEdge = nil, nil
	}
}
