package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// replica is an entity as the clients that are up to date have it.
type replica struct {
	wire.State
	shape *shape
	// full is this tick's whole record, if the entity is in fullyEncoded.
	full wire.Span
}

// shape is what every viewer gets of one archetype, besides what the effects engine holds.
type shape struct {
	columns []shapeColumn
	cells   int
	// references lists the cells that refer to entities.
	references []int
	living     bool
	// derived is set where the components alone do not say what has changed.
	derived bool
}

type shapeColumn struct {
	typ  *ecs.Type
	wire *wire.Type
	size int
	// rows is the column of the chunk at hand.
	rows []byte
}

type capture struct {
	replicas []replica // by id
	shapes   []*shape  // by archetype
	// captured holds the entities whose replicas are up to date, and changed those that have a record in changeSpans.
	captured, changed idSet
	changeSpans       []wire.Span
	// referring holds those whose replicas refer to other entities.
	referring    idSet
	fullyEncoded idSet
	// records holds what this tick has encoded.
	records wire.Writer
	differ  wire.Differ

	touched  int64
	cells    []int64
	next     wire.State
	portrait portrait
}

func (r *Replicator) queueUpdates() {
	if r.clients == 0 {
		clear(r.captured)
		return
	}
	r.records.Reset()
	if r.traffic != nil {
		r.traffic.weights = r.traffic.weights[:0]
	}
	clear(r.changed)
	clear(r.fullyEncoded)
	// The search is over, so its set serves to note whom this walk meets.
	met := r.found
	clear(met)
	met.add(worldID)
	r.captureWhole(worldID, nil)
	for chunk := range r.networked.Chunks {
		r.captureChunk(chunk, met)
	}
	copy(r.captured, met)
	r.dropVanished(met)
	changes := r.effects.Changes()
	for _, v := range r.viewers {
		v.recordDue = v.recordDue || changes.Has(v.entity)
	}
	r.effects.ForgetChanges()
}

// dropVanished takes from every view what a system has removed since the search.
func (r *Replicator) dropVanished(met idSet) {
	for i, word := range r.watched {
		for j := 0; word&^met[i] != 0 && j < len(r.viewers); j++ {
			if v := r.viewers[j]; v.out != nil {
				v.forget(i, v.inView[i]&^met[i])
			}
		}
	}
}

func (r *Replicator) shapeOf(chunk ecs.Chunk) *shape {
	lengthen(&r.shapes, chunk.Archetype()+1)
	if s := r.shapes[chunk.Archetype()]; s != nil {
		return s
	}
	s := &shape{living: chunk.Has(r.living)}
	s.derived = s.living && chunk.Has(r.model)
	for typ, t := range r.partsOf(chunk, false) {
		for _, cell := range t.EntityCells {
			s.references = append(s.references, s.cells+cell)
		}
		s.columns, s.cells = append(s.columns, shapeColumn{typ: typ, wire: t, size: t.Schema.Size}), s.cells+t.Cells()
	}
	r.shapes[chunk.Archetype()] = s
	return s
}

// partsOf yields the components that travel as they are stored.
func (r *Replicator) partsOf(chunk ecs.Chunk, forOwner bool) func(func(*ecs.Type, *wire.Type) bool) {
	return func(yield func(*ecs.Type, *wire.Type) bool) {
		for _, typ := range chunk.Types() {
			t := r.content.types[typ]
			if t == nil || t.Role != wire.Component || t == r.content.model && chunk.Has(r.living) || t.Schema.Audience == schema.ToOwner && !forOwner {
				continue
			}
			if !yield(typ, t) {
				return
			}
		}
	}
}

// visitsAtOnce is few enough for their replicas to stay in the first-level cache.
const visitsAtOnce = 64

// visit is a row that some client has in view. It is whole if more than its components' values may have changed.
type visit struct {
	id    id
	row   int32
	whole bool
}

func (r *Replicator) captureChunk(chunk ecs.Chunk, met idSet) {
	var s *shape
	var room [visitsAtOnce]visit
	visits, changes := room[:0], r.effects.Changes()
	for row, e := range chunk.Entities() {
		n := r.idOf(e)
		if n == worldID || !r.watched.has(n) {
			continue
		}
		if s == nil {
			s = r.prepare(chunk)
		}
		met.add(n)
		if visits = append(visits, visit{n, int32(row), !r.captured.has(n) || s.derived || s.living && changes.Has(e)}); len(visits) == len(room) {
			r.captureAll(visits, s)
			visits = room[:0]
		}
	}
	r.captureAll(visits, s)
}

func (r *Replicator) captureAll(visits []visit, s *shape) {
	r.fetch(visits, s)
	for _, v := range visits {
		if v.whole || r.replicas[v.id].shape != s {
			r.captureWhole(v.id, s)
		} else {
			r.captureRow(v.id, s, int(v.row))
		}
	}
}

// fetch brings replicas into the cache. They lie in no order, and only in tight loops does the processor overlap the waits.
func (r *Replicator) fetch(visits []visit, s *shape) {
	const cellsInLine = 8
	var touched int64
	for _, v := range visits {
		touched += int64(len(r.replicas[v.id].Parts)) + int64(r.replicas[v.id].full.Len)
	}
	for _, v := range visits {
		if state := &r.replicas[v.id].State; len(state.Values) > 0 {
			last := max(0, min(len(state.Values), s.cells, cellsInLine)-1)
			touched += state.Values[0] + state.Values[last] + state.Speeds[0] + state.Speeds[last]
		}
	}
	var room [visitsAtOnce]ecs.Entity
	living := room[:0]
	for _, v := range visits {
		if !v.whole {
			continue
		}
		state := &r.replicas[v.id].State
		for i := cellsInLine; i < len(state.Values); i += cellsInLine {
			touched += state.Values[i] + state.Speeds[i]
		}
		if len(state.Parts) > 0 {
			touched += int64(state.Parts[0].Number)
		}
		living = append(living, r.entities[v.id])
	}
	r.effects.Fetch(living)
	r.touched = touched // keeps the reads from being optimised away
}

func (r *Replicator) prepare(chunk ecs.Chunk) *shape {
	s := r.shapeOf(chunk)
	for i := range s.columns {
		s.columns[i].rows, _, _ = chunk.ColumnBytes(s.columns[i].typ)
	}
	lengthen(&r.cells, s.cells)
	return s
}

// captureRow is for the usual case, in which only the values of components can have changed.
func (r *Replicator) captureRow(n id, s *shape, row int) {
	cells, at := r.cells[:s.cells], 0
	for i := range s.columns {
		c := &s.columns[i]
		c.wire.Quantise(cells[at:], c.rows[row*c.size:], false)
		at += c.wire.Cells()
	}
	if len(s.references) > 0 {
		for _, i := range s.references {
			cells[i] = int64(r.idOf(ecs.Entity(cells[i])))
		}
		r.noteReferences(n, slices.ContainsFunc(s.references, func(i int) bool { return cells[i] != 0 }))
	}
	if start := r.records.Len(); r.differ.WriteCells(&r.records, &r.replicas[n].State, cells) {
		r.noteChange(n, start)
	}
}

func (r *Replicator) captureWhole(n id, s *shape) {
	r.paint(r.entities[n], false)
	r.noteReferences(n, r.portrait.quantise(&r.next, false, r.idOf))
	replica := &r.replicas[n]
	replica.shape = s
	if start := r.records.Len(); !r.captured.has(n) {
		replica.Set(&r.next)
	} else if r.differ.WriteChange(&r.records, &replica.State, &r.next) {
		r.noteChange(n, start)
	}
}

func (r *Replicator) noteChange(n id, start int) {
	r.changeSpans[n] = r.records.Since(start)
	r.changed.add(n)
}

func (r *Replicator) noteReferences(n id, any bool) {
	if r.referring.remove(n); any {
		r.referring.add(n)
	}
}

// fullRecord encodes the shared replica at most once a tick.
func (r *Replicator) fullRecord(n id) wire.Span {
	if replica := &r.replicas[n]; !r.fullyEncoded.has(n) {
		r.fullyEncoded.add(n)
		replica.full = r.encodeFull(&replica.State)
	}
	return r.replicas[n].full
}

func (r *Replicator) encodeFull(s *wire.State) wire.Span {
	start := r.records.Len()
	r.differ.WriteFull(&r.records, s)
	return r.records.Since(start)
}
