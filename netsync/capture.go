package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

type capture struct {
	replicas []replica // by id
	tails    []tail    // by id
	shapes   []*shape  // by archetype
	// captured holds the entities that have replicas, and overdue those that were to be captured, but wait for their turn.
	captured, overdue idSet
	// Both of these go by id, and are empty for an entity that has not changed.
	changeSpans []wire.Span
	briefs      []wire.Brief
	// referring holds those whose replicas refer to other entities.
	referring    idSet
	anyRefers    bool
	fullyEncoded idSet

	visits []visit
	// heavy sums the cells of those that are not light.
	heavy int
	// The first scribe's records hold all that this tick has encoded. The helpers take shares of many visits.
	scribe
	helpers []*scribe
	write   func(share int)
	shares  int
}

// visit is a row that some client has in view, and what came of capturing it.
type visit struct {
	shape *shape
	id    id
	row   int32
	// whole is set if more than its components' values may have changed.
	whole, refers bool
	change        wire.Span
	brief         wire.Brief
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
	clear(r.fullyEncoded)
	// The search is over, so its set serves to note whom this walk meets.
	met := r.found
	clear(met)
	met.add(worldID)
	r.visits, r.heavy = append(r.visits[:0], visit{shape: &worldShape, id: worldID, whole: true}), 0
	for chunk := range r.networked.Chunks {
		r.listVisits(chunk, met)
	}
	r.takeTurns()
	r.captureVisits()
	r.anyRefers = false
	for i, word := range met {
		r.captured[i] &= word
		r.referring[i] &= word
		r.anyRefers = r.anyRefers || r.referring[i] != 0
	}
	r.dropVanished(met)
	changes := r.effects.Changes()
	for _, v := range r.viewers {
		v.recordDue = v.recordDue || changes.Has(v.entity)
	}
	r.effects.ForgetChanges()
}

// dropVanished takes from every view what a system has removed since the search.
func (r *Replicator) dropVanished(met idSet) {
	var vanished uint64
	for i, word := range r.watched {
		vanished |= word &^ met[i]
	}
	for i := 0; vanished != 0 && i < len(r.viewers); i++ {
		v := r.viewers[i]
		for j := range v.view {
			if !met.has(v.view[j].id) {
				v.forget(&v.view[j])
			}
		}
	}
}

func (r *Replicator) listVisits(chunk ecs.Chunk, met idSet) {
	entities, first := chunk.Entities(), len(r.visits)
	visits, ids, watched := r.visits, &r.networkIDs, r.watched
	for row, e := range entities {
		if n := ids.idOf(e); n != worldID && watched.has(n) {
			met.add(n)
			visits = append(visits, visit{id: n, row: int32(row), whole: !r.captured.has(n) || r.overdue.has(n)})
		}
	}
	if r.visits = visits; len(visits) == first {
		return
	}
	s, changes := r.prepare(chunk), r.effects.Changes()
	if s.cells > lightCells {
		r.heavy += s.cells * (len(visits) - first)
	}
	for i := first; i < len(visits); i++ {
		v := &visits[i]
		if v.shape = s; s.living {
			v.whole = v.whole || s.derived || changes.Has(entities[v.row])
		}
	}
}

// takeTurns leaves out the heavy entities that this tick has no time for.
func (r *Replicator) takeTurns() {
	clear(r.overdue)
	if r.heavy <= heavyCells {
		return
	}
	r.complain(tooLarge, func(b blame) {
		for _, v := range r.visits {
			for i := 0; v.shape.cells > lightCells && i < len(v.shape.parts); i++ {
				b[r.author(r.entities[v.id], v.shape.parts[i])] += v.shape.parts[i].Cells()
			}
		}
	})
	turns := 1 + r.heavy/heavyCells
	r.visits = slices.DeleteFunc(r.visits, func(v visit) bool {
		if v.shape.cells <= lightCells || r.hasTurn(v.id, turns) {
			return false
		}
		r.overdue.add(v.id)
		r.changeSpans[v.id], r.briefs[v.id] = wire.Span{}, 0
		return true
	})
}

// worthSharing is the entities below which waking another core costs more than it saves.
const worthSharing = 4096

func (r *Replicator) sharesOf(entities int) int {
	return max(1, min(entities/worthSharing, r.world.Workers()))
}

func (r *Replicator) captureVisits() {
	// Counting traffic needs the places of records as they are written.
	if r.shares = r.sharesOf(len(r.visits)); r.traffic != nil {
		r.shares = 1
	}
	for len(r.helpers) < r.shares-1 {
		r.helpers = append(r.helpers, &scribe{})
	}
	if r.write == nil {
		r.write = func(i int) {
			c, visits := r.share(i)
			c.captureAll(r, visits)
		}
	}
	r.world.Share(r.shares, r.write)
	for i := range r.shares {
		c, visits := r.share(i)
		base := uint32(0)
		if i > 0 {
			base = uint32(r.records.Len())
			r.records.Copy(&c.records, c.records.Since(0))
			c.records.Reset()
		}
		for j := range visits {
			r.noteCapture(&visits[j], base)
		}
	}
}

func (r *Replicator) share(i int) (*scribe, []visit) {
	visits := r.visits[len(r.visits)*i/r.shares : len(r.visits)*(i+1)/r.shares]
	if i == 0 {
		return &r.scribe, visits
	}
	return r.helpers[i-1], visits
}

func (r *Replicator) noteCapture(v *visit, base uint32) {
	if v.whole {
		r.captured.add(v.id)
	}
	if v.refers != r.referring.has(v.id) {
		r.referring[v.id/64] ^= 1 << (v.id % 64)
	}
	r.changeSpans[v.id] = wire.Span{Start: base + v.change.Start, Len: v.change.Len}
	r.briefs[v.id] = v.brief
}

// fullRecord encodes the shared replica at most once a tick.
func (r *Replicator) fullRecord(n id) wire.Span {
	if !r.fullyEncoded.has(n) {
		r.fullyEncoded.add(n)
		r.tails[n].full = r.encodeFull(r.loadReplica(n, &r.former))
	}
	return r.tails[n].full
}

func (r *Replicator) encodeFull(s *wire.State) wire.Span {
	start := r.records.Len()
	r.differ.WriteFull(&r.records, s)
	return r.records.Since(start)
}
