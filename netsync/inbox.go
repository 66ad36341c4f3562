package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

const (
	// leastEventBudget is for a viewer whose budget for a tick is smaller.
	leastEventBudget = 32 << 10
	// eventTicksWhileFull is how many ticks' events a queue takes in all while it stays full. With no end to them, a flood would disconnect every slow client.
	eventTicksWhileFull = 4
	// maxHeldBytes bounds the events that wait for one viewer. Each counts as heldOverhead more than its size.
	maxHeldBytes = 128 << 10
	heldOverhead = 128

	tooManyEvents = "mods send this player more events than their budget allows, so some are left out"
)

// inbox is one viewer's part of the events.
type inbox struct {
	private [timings][]*event
	// held are for this viewer in particular, about entities in view that the client has yet to get.
	held      []event
	heldBytes int
	// eventRoom is the bits that are left: for the events of the world, and for told ones.
	eventRoom [2]int
}

func (v *Viewer) renewEventRoom() {
	if v.fullFor <= 1 {
		room := 8 * max(leastEventBudget, v.bytesPerTick()) * max(1, v.fullFor*eventTicksWhileFull)
		v.eventRoom = [...]int{room, room}
	}
}

// sendEvents sends those that are for the viewer, and whose targets the client has, in the order in which they happened.
func (v *Viewer) sendEvents(when timing) {
	r, count, justLost := v.r, 0, v.removed[:0]
	r.events.list.Reset()
	if when == afterUpdates {
		count = v.writeHeld()
	}
	if r.events.public[when]+len(v.private[when]) > 0 {
		if when == beforeUpdates {
			justLost = v.removed[v.removedEarlier:]
			slices.Sort(justLost)
		}
		v.chooseEvents(when, justLost)
		count += v.writeChosen(when, justLost)
	}
	if count > 0 {
		r.packet.Reset()
		r.packet.Number(r.world.Now())
		r.packet.Number(uint64(count))
		r.packet.Copy(&r.events.list, r.events.list.Since(0))
		v.out.send(wire.IDEvents, r.packet.Bytes())
	}
}

// chooseEvents goes by what the viewer sees, so that events elsewhere cost it nothing.
func (v *Viewer) chooseEvents(when timing, justLost []id) {
	r, chosen, left := v.r, v.r.events.chosen, v.r.eventLabour.available()
	choose := func(target id) {
		for e := r.firstEvents[target]; e != nil && left >= 0; e = e.next {
			if left--; e.when == when {
				chosen.add(e.order)
				left -= e.cells
			}
		}
	}
	if r.events.public[when] > 0 {
		for _, s := range v.view {
			choose(s.id)
		}
		for _, n := range justLost {
			choose(n)
		}
	}
	if r.eventLabour.leave(left); left < 0 {
		r.complain(tooLoud, r.blameEvents)
	}
	for _, e := range v.private[when] {
		chosen.add(e.order)
	}
	clear(v.private[when])
	v.private[when] = v.private[when][:0]
}

func (v *Viewer) writeChosen(when timing, justLost []id) (count int) {
	l := &v.r.events
	for order := range l.chosen.each {
		e := &l.heard[order]
		_, lost := slices.BinarySearch(justLost, e.id)
		switch room := &v.eventRoom[bit(e.only != nil)]; {
		case e.target != ecs.Nobody && !lost && !v.view.knows(e.id):
			if (e.only == v || e.owner == v) && when == afterUpdates && v.view.find(e.id) != nil {
				v.hold(*e)
			}
		case *room >= 0:
			*room, count = *room-v.writeEvent(e), count+1
		default:
			if v.warn(tooManyEvents); e.only == nil {
				v.r.complain(tooLoud, v.r.blameEvents)
			}
		}
	}
	clear(l.chosen)
	return count
}

func (v *Viewer) hold(e event) {
	if v.heldBytes+len(e.value)+heldOverhead > maxHeldBytes {
		v.warn(tooManyEvents)
		return
	}
	e.value, e.next = slices.Clone(e.value), nil
	v.held, v.heldBytes = append(v.held, e), v.heldBytes+len(e.value)+heldOverhead
}

// writeHeld writes those whose targets have come, and drops those whose targets or types have gone.
func (v *Viewer) writeHeld() (count int) {
	v.held = slices.DeleteFunc(v.held, func(e event) bool {
		e.wire, e.shared = v.r.content.types[e.typ], wire.Span{}
		if e.wire != nil && v.Sees(e.target) {
			if e.id = v.knownID(e.target); e.id == worldID {
				return false
			}
			v.writeEvent(&e)
			count++
		}
		v.heldBytes -= len(e.value) + heldOverhead
		return true
	})
	return count
}

// writeEvent adds one to the packet's list, and returns its bits.
func (v *Viewer) writeEvent(e *event) int {
	r, list := v.r, &v.r.events.list
	start, personal := list.Len(), e.owner == v || len(e.wire.EntityCells) > 0
	list.Number(uint64(e.id))
	if personal || e.shared.Len == 0 {
		r.portrait.parts = append(r.portrait.parts[:0], part{e.wire, e.value})
		r.portrait.quantise(&r.next, e.owner == v, v.knownID)
	}
	if personal {
		r.differ.WriteEvent(list, &r.next)
	} else {
		if at := r.records.Len(); e.shared.Len == 0 {
			r.differ.WriteEvent(&r.records, &r.next)
			e.shared = r.records.Since(at)
		}
		list.Copy(&r.records, e.shared)
	}
	if r.traffic != nil {
		r.traffic.bits[e.wire.Schema.Name] += int64(list.Len() - start)
	}
	return list.Len() - start
}
