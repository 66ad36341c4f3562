package netsync

import (
	"cmp"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// Limits on one tick's events. Past them, events are left out, and a warning is logged.
const (
	MaxEvents     = 1 << 16
	maxEventBytes = 16 << 20
)

// eventOverhead is the labour of an event that all viewers get alike.
const eventOverhead = 8

// timing says when in a tick's packets an event goes.
type timing int

const (
	// beforeUpdates is for one about an entity that has just gone, so that the client still has it.
	beforeUpdates timing = iota
	afterUpdates
	timings
)

// eventLog holds the events of one tick.
type eventLog struct {
	heard      []event
	values     []byte
	overflowed bool
	// public counts those for all who see their targets. The others go to their viewer's inbox, and cost nobody else anything.
	public [timings]int
	// chosen holds, by their order, those of the viewer at hand.
	chosen   idSet
	subjects map[ecs.Entity]bool
	// gone holds the targets that have been despawned, with who owned them.
	gone map[id]*Viewer
	list wire.Writer
}

type event struct {
	typ    *ecs.Type
	target ecs.Entity
	value  []byte
	// only is the one viewer who is told, if it is not for the type's audience.
	only *Viewer
	// sender is the name of a mod, or "".
	sender string

	// order is its place among the tick's events.
	order uint32
	when  timing
	// next is the next public one with the same target.
	next *event
	// cells is the labour that a public one takes for each viewer.
	cells  int
	id     id
	wire   *wire.Type
	owner  *Viewer
	shared wire.Span
}

func (r *Replicator) resetEvents() {
	l := &r.events
	for i := range l.heard {
		if n := l.heard[i].id; int(n) < len(r.firstEvents) { // ids end when the last viewer leaves
			r.firstEvents[n] = nil
		}
	}
	clear(l.heard)
	clear(l.subjects)
	clear(l.gone)
	l.heard, l.values, l.overflowed, l.public = l.heard[:0], l.values[:0], false, [timings]int{}
}

// about reports whether an event of this tick has the entity as its target.
func (l *eventLog) about(e ecs.Entity) bool { return l.subjects[e] }

// hear takes note of an event that has an audience, even with no client, as one may yet join on this tick.
func (r *Replicator) hear(typ *ecs.Type, target ecs.Entity, value []byte, sender string) {
	r.note(event{typ: typ, target: target, sender: sender}, value)
}

// Tell sends this viewer alone an event, whose type must have an audience, about an entity that they see or nobody.
func (v *Viewer) Tell(about ecs.Entity, typ *ecs.Type, value []byte) {
	v.r.note(event{typ: typ, target: about, only: v, sender: v.r.world.Actor()}, value)
}

func (r *Replicator) note(e event, value []byte) {
	l := &r.events
	// Told events have room of their own, so that a flood of others cannot silence them.
	if room := 1 + int(bit(e.only != nil)); len(l.heard) >= room*MaxEvents || len(l.values) > room*maxEventBytes {
		l.overflowed = true
	} else {
		l.values = append(l.values, value...)
		e.id, e.order, e.value = r.idOf(e.target), uint32(len(l.heard)), l.values[len(l.values)-len(value):]
		l.heard = append(l.heard, e)
	}
}

// addressEvents sorts out those that some client may get.
func (r *Replicator) addressEvents() {
	l := &r.events
	r.findFormerOwners()
	l.chosen = l.chosen[:0]
	lengthen(&l.chosen, len(l.heard)/64+1)
	for i := range slices.Backward(l.heard) {
		e := &l.heard[i]
		if e.wire = r.content.types[e.typ]; e.wire == nil {
			continue // a reload has changed its type
		}
		switch row, alive := r.world.Row(e.target); {
		case e.target == ecs.Nobody:
			e.owner = e.only
			r.post(e, afterUpdates)
		case !alive && e.id != worldID && int(e.id) < len(r.entities):
			e.owner = l.gone[e.id]
			r.post(e, beforeUpdates)
		case alive && r.idOf(e.target) != worldID:
			e.id, e.owner = r.idOf(e.target), r.byEntity[e.target]
			if owner := r.ownedBy.Read(row); owner != nil && e.owner == nil {
				e.owner = r.byPlayer[owner[0].Player]
			}
			l.subjects[e.target] = true
			r.post(e, afterUpdates)
		}
	}
}

func (r *Replicator) findFormerOwners() {
	l := &r.events
	for i := range l.heard {
		if e := &l.heard[i]; e.id != worldID && !r.world.Alive(e.target) {
			l.gone[e.id] = nil
		}
	}
	for i := 0; len(l.gone) > 0 && i < len(r.viewers); i++ {
		v := r.viewers[i]
		for _, owned := range [...][]id{v.ownedBefore, v.owned} {
			for _, n := range owned {
				if _, gone := l.gone[n]; gone {
					l.gone[n] = v
				}
			}
		}
	}
}

func (r *Replicator) post(e *event, when timing) {
	to := e.only
	if to == nil && e.wire.Schema.Audience != schema.ToOwner {
		if e.cells = eventOverhead; len(e.wire.EntityCells) > 0 {
			e.cells += ownOverhead + e.wire.Cells()
		}
		e.when, e.next, r.firstEvents[e.id] = when, r.firstEvents[e.id], e
		r.events.public[when]++
		return
	}
	if to == nil {
		to = e.owner
	}
	if to != nil && to.out != nil {
		to.private[when] = append(to.private[when], e)
	}
}

// blameEvents puts down those that the host sends to the mod that spawned their target.
func (r *Replicator) blameEvents(b blame) {
	for i := range r.events.heard {
		if e := &r.events.heard[i]; e.wire != nil {
			b[cmp.Or(e.sender, r.author(e.target, e.wire))] += e.cells + len(e.value)
		}
	}
}
