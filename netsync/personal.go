package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

const (
	// mostOwnCells bounds the replicas of one viewer. Entities past it are left out.
	mostOwnCells = 1 << 18
	// ownOverhead is what capturing one takes besides its cells.
	ownOverhead = 64
)

// personalView holds the entities that one viewer sees differently from the others.
type personalView struct {
	own map[id]*ownReplica
	// nextOwn is the id at which the last tick ran out of labour.
	nextOwn id

	disguises     map[ecs.Entity][]disguise
	disguiseBytes int
}

type ownReplica struct {
	wire.State
	// current says that this tick has captured it. If so, change is its record, and otherwise empty.
	current, refers bool
	change          wire.Span
}

// capturePersonal brings the viewer's own replicas up to date, in turns if there is not labour for all.
func (v *Viewer) capturePersonal() {
	r := v.r
	v.dropGoneDisguises()
	complete := v.listPersonal()
	first := max(0, slices.IndexFunc(r.personal, func(s *seen) bool { return s.id >= v.nextOwn }))
	left, stopped := r.personalLabour.available(), false
	for i := range r.personal {
		s := r.personal[(first+i)%len(r.personal)]
		if left > 0 || r.entities[s.id] == v.entity {
			left -= ownOverhead + v.captureOwn(s)
		} else if v.skipOwn(s); !stopped {
			v.nextOwn, stopped = s.id, true
		}
	}
	if r.personalLabour.leave(left); stopped || !complete {
		r.complain(tooPersonal, v.blamePersonal)
	}
	for _, s := range r.special {
		s.status &^= owned
	}
}

// listPersonal sorts out the special entities that need a replica of the viewer's own, and reports whether all may have one.
// An entity that moves between its shared replica and one of these has no base to build on.
func (v *Viewer) listPersonal() (complete bool) {
	r, cells, complete := v.r, 0, true
	for i := 0; r.anyRefers && i < len(v.view); i++ {
		if s := v.view[i]; s.status.is(known) {
			r.clientHas.add(s.id)
		}
	}
	r.personal = r.personal[:0]
	for _, s := range r.special {
		if s.status.is(disguised) && v.disguises[r.entities[s.id]] == nil {
			s.status &^= disguised
		}
		switch needed := r.captured.has(s.id) && (s.status.is(owned|disguised) || r.referring.has(s.id) && !r.clientHasAll(r.tails[s.id].references)); {
		case needed && (cells <= mostOwnCells || r.entities[s.id] == v.entity):
			if own := v.own[s.id]; own != nil {
				cells += len(own.Values)
			} else {
				s.status |= personal | stale
			}
			r.personal = append(r.personal, s)
		case needed:
			s.status, complete = s.status|personal|stale, false
			delete(v.own, s.id)
		case s.status.is(personal):
			s.status = s.status&^personal | stale
			delete(v.own, s.id)
		}
	}
	for i := 0; r.anyRefers && i < len(v.view); i++ {
		r.clientHas.remove(v.view[i].id)
	}
	return complete
}

func (r *Replicator) clientHasAll(references []id) bool {
	for _, n := range references {
		if !r.clientHas.has(n) {
			return false
		}
	}
	return len(references) <= mostReferences
}

// captureOwn returns the cells that it has gone through.
func (v *Viewer) captureOwn(s *seen) (cells int) {
	r, own, forOwner := v.r, v.own[s.id], s.status.is(owned)
	r.paint(&r.portrait, r.entities[s.id], forOwner)
	for _, d := range v.disguises[r.entities[s.id]] {
		r.portrait.disguise(r.content.types[d.typ], d.row)
		cells += len(r.portrait.parts)
	}
	refers := r.portrait.quantise(&r.next, forOwner, v.knownID)
	start := r.records.Len()
	if own == nil {
		own = &ownReplica{}
		own.Set(&r.next)
		v.own[s.id] = own
	} else {
		r.differ.WriteChange(&r.records, &own.State, &r.next)
	}
	own.current, own.refers, own.change = true, refers, r.records.Since(start)
	return cells + len(r.next.Values)
}

// skipOwn leaves the client with what it has. A removal may clear references there, and the replica then no longer says what that is.
func (v *Viewer) skipOwn(s *seen) {
	if own := v.own[s.id]; own != nil {
		if own.current, own.change = false, (wire.Span{}); own.refers && len(v.removed) > 0 {
			s.status |= stale
		}
	}
}

func (v *Viewer) blamePersonal(b blame) {
	r := v.r
	for _, s := range r.special {
		e := r.entities[s.id]
		if !s.status.is(personal) {
			continue
		}
		for _, d := range v.disguises[e] {
			b[d.by]++
		}
		if s.status.is(owned) {
			b[r.world.Spawner(e)]++
		}
		for _, part := range r.replicas[s.id].shape.parts {
			if len(part.EntityCells) > 0 && r.referring.has(s.id) {
				b[r.author(e, part)]++
			}
		}
	}
}

// fullDue reports whether the client needs the whole of an entity, and that is up to date.
func (v *Viewer) fullDue(s seen) bool {
	switch {
	case s.status&(known|stale) == known:
		return false
	case s.status.is(personal):
		return v.own[s.id] != nil && v.own[s.id].current
	}
	return v.r.captured.has(s.id) && !v.r.overdue.has(s.id)
}

func (v *Viewer) fullRecord(s seen) wire.Span {
	if s.status.is(personal) {
		return v.r.encodeFull(&v.own[s.id].State)
	}
	return v.r.fullRecord(s.id)
}
