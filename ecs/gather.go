package ecs

import (
	"fmt"
	"sort"
	"unsafe"
)

// gathered is where a handler's or serial system's rows are copied together, as
// they do not lie side by side in any table.
type gathered struct {
	rows *table
	// subjects, flags and origins hold each row's event, its flag, and its place in the queue.
	subjects *table
	flags    []byte
	origins  []int
	// given holds where each column's value came from, for a serial system's one row.
	given [MaxColumns]unsafe.Pointer

	deliveries, deliveredOn uint64
}

// edit is a handler's change to one event, which counts if the run succeeds.
type edit struct {
	row   int
	flag  byte
	value uint32 // in the tick's arena
}

func (s *system) resetGathered() *gathered {
	g := &s.gathered
	if g.rows == nil {
		types := make([]*Type, len(s.Columns))
		for i, a := range s.Columns {
			types[i] = a.typ
		}
		g.rows = newTable(nowhere, types)
		if s.On.subject != nil {
			g.subjects = newTable(nowhere, []*Type{s.On.subject})
		}
	}
	g.rows.entities, g.flags, g.origins = g.rows.entities[:0], g.flags[:0], g.origins[:0]
	if g.subjects != nil {
		g.subjects.entities = g.subjects.entities[:0]
	}
	return g
}

func (t *Tick) gatheredBatches(yield func(Batch) bool) {
	for first, more := t.from, true; more && t.err == nil; {
		g := t.system.resetGathered()
		t.chunks = t.chunks[:0]
		for ; t.done < t.to && len(g.rows.entities) < t.system.batchRows; t.done++ {
			t.gather(g, t.done)
		}
		rows := len(g.rows.entities)
		if rows == 0 {
			return
		}
		more = yield(Batch{t.chunks, rows, first})
		first += rows
		if t.events != nil {
			t.collectEdits(g)
		}
		if t.system.Serial {
			t.putChangedColumns(g)
		}
	}
}

func (t *Tick) gather(g *gathered, source int) {
	s := t.system
	var e Entity
	if t.events == nil {
		sp := &s.spans[sort.Search(len(s.spans), func(i int) bool { return s.spans[i].first > source })-1]
		e = sp.table.entities[sp.from+source-sp.first]
	} else if e = t.events.rows.entities[source]; !t.events.isFor(s, source) {
		return
	}
	if s.query != nil && !t.Matches(e, s.query) {
		return
	}
	row := g.rows.append(e)
	var absent uint64
	for i := range g.rows.columns {
		c := &g.rows.columns[i]
		if g.given[i] = t.find(e, c.typ); g.given[i] == nil {
			absent |= 1 << i
		} else {
			c.set(row, g.given[i])
		}
	}
	if t.events != nil {
		g.subjects.append(e)
		g.subjects.columns[0].set(row, t.events.at(source))
		g.flags, g.origins = append(g.flags, t.events.flags[source]), append(g.origins, source)
	}
	if last := len(t.chunks) - 1; last >= 0 && t.chunks[last].absent == absent {
		t.chunks[last].to++
	} else {
		t.chunks = append(t.chunks, Chunk{table: g.rows, from: row, to: row + 1, tick: t, absent: absent})
	}
}

func (t *Tick) collectEdits(g *gathered) {
	typ, kind := t.system.On.subject, t.system.On.kind
	if kind != onQuestion && (kind != onEvent || !typ.cancellable) {
		return
	}
	for row, origin := range g.origins {
		value := typ.bytes(g.subjects.columns[0].at(row))
		if g.flags[row] != 0 || !typ.schema.Equal(value, typ.bytes(t.events.at(origin))) {
			t.edits = append(t.edits, edit{origin, min(g.flags[row], 1), t.store(value)})
		}
	}
}

// putChangedColumns turns a serial system's writes to its one row into commands, so that later rows see them.
func (t *Tick) putChangedColumns(g *gathered) {
	e := g.rows.entities[0]
	for _, typ := range t.system.written {
		i := g.rows.position(typ)
		written, given, now := g.rows.columns[i].at(0), g.given[i], t.find(e, typ)
		switch {
		case given == nil || now == nil:
		case typ.schema == nil:
			if now == given {
				t.record(opPut, e, typ, t.storeValue(typ, written))
			}
		case typ.schema.Equal(typ.bytes(written), typ.bytes(given)):
		case now != given:
			t.Fail(fmt.Errorf("wrote %s of entity %v both through its column and by handle, and one would be lost; use one way", typ.name, e))
		default:
			t.record(opPut, e, typ, t.storeValue(typ, written))
		}
	}
}
