package ecs

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Query remembers which archetypes match a filter. Systems may share one.
type Query struct {
	world  *World
	filter Filter
	steps  int // in the filter

	refreshing sync.Mutex
	seen       atomic.Int64 // how many tables have been judged
	tables     []*table
	matches    []bool // by table id
}

// Query returns a query for the filter. Make it once and keep it.
func (w *World) Query(filter Filter) *Query {
	q := &Query{world: w, filter: filter, steps: filter.steps()}
	if w.draft != nil {
		w.draft.queries = append(w.draft.queries, q)
	}
	return q
}

// Filter returns what the query was made from.
func (q *Query) Filter() Filter { return q.filter }

// refresh judges the tables that are new. None appear while systems run, so
// after the first of them has refreshed a query, all can read it.
func (q *Query) refresh() {
	if int(q.seen.Load()) != len(q.world.tables) {
		q.judgeNewTables()
	}
}

func (q *Query) judgeNewTables() {
	q.refreshing.Lock()
	defer q.refreshing.Unlock()
	if w := q.world; w.now == 0 && q.matches == nil {
		w.earlyQueries = append(w.earlyQueries, q)
	}
	for _, t := range q.world.tables[len(q.matches):] {
		match := t.id != nowhere && q.filter.match(t.has)
		q.matches = append(q.matches, match)
		if match {
			q.tables = append(q.tables, t)
		}
	}
	q.seen.Store(int64(len(q.matches)))
}

// Count returns how many entities match, without visiting them.
func (q *Query) Count() int {
	q.refresh()
	count := 0
	for _, t := range q.tables {
		count += len(t.entities)
	}
	return count
}

// Archetypes returns how many archetypes match, which is what counting and iterating cost.
func (q *Query) Archetypes() int {
	q.refresh()
	return len(q.tables)
}

// Chunks yields the matching entities, an archetype at a time. Nothing may be
// added or removed meanwhile. Inside a system, touch only columns that it declared.
func (q *Query) Chunks(yield func(Chunk) bool) {
	q.refresh()
	for _, t := range q.tables {
		if len(t.entities) > 0 && !yield(Chunk{table: t, to: len(t.entities)}) {
			return
		}
	}
}

// Chunk is a stretch of rows that have the same components. It lasts until the loop that yielded it moves on.
type Chunk struct {
	table    *table
	from, to int
	tick     *Tick // nil outside systems
	// absent marks, by position, the columns of a scratch table that these rows lack.
	absent uint64
}

// Row returns one entity as a chunk, outside systems. It lasts until the world next changes.
func (w *World) Row(e Entity) (row Chunk, alive bool) {
	t := w.locate(e)
	if t == nil {
		return row, false
	}
	at := int(w.slot(e).row)
	return Chunk{table: t, from: at, to: at + 1}, true
}

// Archetype numbers the chunk's set of components, outside systems. The numbers are small, and never reused.
func (c Chunk) Archetype() int { return int(c.table.id) }

// Types lists the chunk's components, outside systems. Do not change the list.
func (c Chunk) Types() []*Type { return c.table.types }

// Len returns the number of rows.
func (c Chunk) Len() int { return c.to - c.from }

// Entities returns the entity of each row, which for a handler is each event's target.
func (c Chunk) Entities() []Entity { return c.table.entities[c.from:c.to:c.to] }

// Has reports whether the rows have an optional component.
func (c Chunk) Has(component Typed) bool { return c.column(component.Type()) != nil }

func (c Chunk) column(typ *Type) *column { return c.table.present(typ, c.absent) }

func (t *table) present(typ *Type, absent uint64) *column {
	// Going by the type touches less of the table, which tells when there are thousands.
	if id := int(t.id); id != nowhere && id < len(typ.columns) {
		return typ.columns[id]
	}
	if i := t.position(typ); i >= 0 && absent>>uint(i)&1 == 0 {
		return &t.columns[i]
	}
	return nil
}

// ColumnBytes returns a declared column to read, and where to write it. For a
// transactional system that is another place, every byte of which must be filled.
func (c Chunk) ColumnBytes(typ *Type) (in, out []byte, present bool) {
	column := c.table.present(typ, c.absent)
	if column == nil {
		return nil, nil, false
	}
	in = column.bytes(column.data, c.from, c.to)
	if column.shadow != nil && c.tick != nil && c.tick.system.Transactional {
		return in, column.bytes(column.shadow, c.from, c.to), true
	}
	return in, in, true
}

func (c *column) bytes(rows unsafe.Pointer, from, to int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(rows, uintptr(from)*c.size)), uintptr(to-from)*c.size)
}

func (c Chunk) subject(typ *Type) *column {
	if c.tick == nil || c.tick.system.On.subject != typ {
		panic("ecs: this chunk is not from a handler or observer of " + typ.name)
	}
	return &c.tick.system.gathered.subjects.columns[0]
}

// SubjectBytes returns the events of a handler's chunk, or the values of an observer's.
func (c Chunk) SubjectBytes() []byte {
	column := c.subject(c.tick.system.On.subject)
	return column.bytes(column.data, c.from, c.to)
}

// FlagBytes returns the bytes behind [Chunk.Cancelled] and [Chunk.Reasons], or a question's answers.
func (c Chunk) FlagBytes() []byte { return c.tick.system.gathered.flags[c.from:c.to:c.to] }

// Cancelled has a flag for each event of a handler's chunk. Setting it cancels a
// cancellable event. For an outcome it tells whether the event was cancelled.
func (c Chunk) Cancelled() []bool { return flagsAs[bool](c) }

// Reasons tells why each value of an observer's chunk was added or removed.
func (c Chunk) Reasons() []Reason { return flagsAs[Reason](c) }

func flagsAs[T bool | Reason](c Chunk) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(c.FlagBytes()))), c.Len())
}
