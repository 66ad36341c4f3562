package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// Limits on one tick's events. Past them, events are left out, and a warning is logged.
const (
	MaxEvents     = 1 << 16
	maxEventBytes = 16 << 20
	// leastEventBudget is for a viewer whose budget for a tick is smaller. It holds for told events and for the others apart.
	leastEventBudget = 32 << 10
)

// eventLog holds the events of one tick.
type eventLog struct {
	heard      []event
	rows       []byte
	overflowed bool
	// last are about entities that have just gone, so they must come before the news of that. The others are present.
	last, present []*event
	subjects      map[ecs.Entity]bool
	list          wire.Writer
}

type event struct {
	typ    *ecs.Type
	target ecs.Entity
	row    int
	// only is the one viewer who is told, if it is not for the type's audience.
	only *Viewer

	id     id
	wire   *wire.Type
	owner  *Viewer
	shared wire.Span
}

func (l *eventLog) reset() {
	clear(l.heard)
	clear(l.subjects)
	l.heard, l.rows, l.last, l.present, l.overflowed = l.heard[:0], l.rows[:0], l.last[:0], l.present[:0], false
}

// about reports whether an event of this tick has the entity as its target.
func (l *eventLog) about(e ecs.Entity) bool { return l.subjects[e] }

// hear takes note of an event that has an audience.
func (r *Replicator) hear(typ *ecs.Type, target ecs.Entity, value []byte) {
	r.note(event{typ: typ, target: target}, value)
}

// Tell sends this viewer alone an event, whose type must have an audience, about an entity that they see or nobody.
func (v *Viewer) Tell(about ecs.Entity, typ *ecs.Type, value []byte) {
	v.r.note(event{typ: typ, target: about, only: v}, value)
}

func (r *Replicator) note(e event, value []byte) {
	l := &r.events
	// Told events have room of their own, so that a flood of others cannot silence them.
	if room := 1 + int(bit(e.only != nil)); len(l.heard) >= room*MaxEvents || len(l.rows) > room*maxEventBytes {
		l.overflowed = true
	} else if r.clients > 0 {
		e.id, e.row = r.idOf(e.target), len(l.rows)
		l.heard, l.rows = append(l.heard, e), append(l.rows, value...)
	}
}

// addressEvents sorts out those that some client may get.
func (r *Replicator) addressEvents() {
	l := &r.events
	for i := range l.heard {
		e := &l.heard[i]
		if e.wire = r.content.types[e.typ]; e.wire == nil {
			continue // a reload has changed its type
		}
		switch row, alive := r.world.Row(e.target); {
		case e.target == ecs.Nobody:
			e.owner, l.present = e.only, append(l.present, e)
		case !alive && e.id != worldID:
			l.last = append(l.last, e)
		case alive && r.idOf(e.target) != worldID:
			e.id, e.owner, l.present = r.idOf(e.target), r.byEntity[e.target], append(l.present, e)
			if owner := r.ownedBy.Read(row); owner != nil && e.owner == nil {
				e.owner = r.byPlayer[owner[0].Player]
			}
			if l.subjects == nil {
				l.subjects = map[ecs.Entity]bool{}
			}
			l.subjects[e.target] = true
		}
	}
}

// justLost reports whether the client has an entity that left its view on this tick.
func (v *Viewer) justLost(n id) bool {
	_, found := slices.BinarySearch(v.removed[v.removedEarlier:], n)
	return found
}

// sendEvents sends those that are for the viewer, and whose targets the client has.
func (v *Viewer) sendEvents(events []*event, has func(id) bool) {
	r, list, count := v.r, &v.r.events.list, 0
	list.Reset()
	var spent [2]int
	for _, e := range events {
		if e.only != nil && e.only != v || e.target != ecs.Nobody && !has(e.id) ||
			e.only == nil && e.owner != v && e.wire.Schema.Audience == schema.ToOwner {
			continue
		}
		used := &spent[bit(e.only != nil)]
		if *used > 8*max(leastEventBudget, v.bytesPerTick()) {
			v.warn("mods send this player more events than their budget allows, so some are left out")
			continue
		}
		start := list.Len()
		list.Number(uint64(e.id))
		v.writeEvent(list, e)
		*used, count = *used+list.Len()-start, count+1
		if r.traffic != nil {
			r.traffic.bits[e.wire.Schema.Name] += int64(list.Len() - start)
		}
	}
	if r.events.overflowed {
		v.warn("mods send too many events in one tick, so some are left out")
	}
	if count > 0 {
		r.packet.Reset()
		r.packet.Number(r.world.Now())
		r.packet.Number(uint64(count))
		r.packet.Copy(list, list.Since(0))
		v.out.send(wire.IDEvents, r.packet.Bytes())
	}
}

func (v *Viewer) writeEvent(to *wire.Writer, e *event) {
	r, personal := v.r, e.owner == v || len(e.wire.EntityCells) > 0
	if personal || e.shared.Len == 0 {
		r.portrait.parts = append(r.portrait.parts[:0], part{e.wire, r.events.rows[e.row:]})
		r.portrait.quantise(&r.next, e.owner == v, v.knownID)
	}
	if personal {
		r.differ.WriteEvent(to, &r.next)
		return
	}
	if start := r.records.Len(); e.shared.Len == 0 {
		r.differ.WriteEvent(&r.records, &r.next)
		e.shared = r.records.Since(start)
	}
	to.Copy(&r.records, e.shared)
}
