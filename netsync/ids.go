package netsync

import (
	"github.com/modhost/modhost/ecs"
)

// restTicks is how long an id goes unused, so that a message on its way still means the entity that it was written about.
const restTicks = 64

// networkIDs numbers the entities near any viewer. It does not depend on what has been sent.
type networkIDs struct {
	bySlot       []slotID
	entities     []ecs.Entity // by id; nobody for one that is free
	resting      []restingID  // oldest first, from firstResting
	firstResting int
	// taken holds the ids in use, and found those whose entities this tick's search has met.
	taken, found idSet
}

// slotID repeats the generation, so that finding an id reads only one place.
type slotID struct {
	generation uint32
	id         id
}

type restingID struct {
	id    id
	until uint64
}

// idOf returns the entity's id, or worldID if it has none.
func (n *networkIDs) idOf(e ecs.Entity) id {
	if slot := int(e.Index()); slot < len(n.bySlot) && n.bySlot[slot].generation == e.Generation() {
		return n.bySlot[slot].id
	}
	return worldID
}

func (r *Replicator) assignID(e ecs.Entity) id {
	next := id(len(r.entities))
	if r.firstResting < len(r.resting) && r.resting[r.firstResting].until <= r.world.Now() {
		next = r.resting[r.firstResting].id
		r.firstResting++
	} else if r.entities = append(r.entities, e); len(r.entities) > 64*len(r.taken) {
		r.makeRoom(len(r.taken) + len(r.taken)/8 + 1)
	}
	lengthen(&r.bySlot, int(e.Index())+1)
	r.bySlot[e.Index()], r.entities[next] = slotID{e.Generation(), next}, e
	r.taken.add(next)
	return next
}

// releaseIDs frees the ids of the entities that the search did not meet.
func (r *Replicator) releaseIDs() {
	if r.firstResting > len(r.resting)/2 {
		r.resting, r.firstResting = r.resting[:copy(r.resting, r.resting[r.firstResting:])], 0
	}
	for i, found := range r.found {
		for n := range idsIn(i, r.taken[i]&^found) {
			if slot := r.entities[n].Index(); r.bySlot[slot].id == n {
				r.bySlot[slot] = slotID{}
			}
			r.entities[n], r.replicas[n], r.tails[n] = ecs.Nobody, replica{}, tail{}
			r.resting = append(r.resting, restingID{n, r.world.Now() + restTicks})
		}
		r.taken[i] &= found
	}
}

// makeRoom lengthens everything that goes by id.
func (r *Replicator) makeRoom(words int) {
	for _, set := range [...]*idSet{&r.taken, &r.found, &r.watched, &r.offered, &r.captured, &r.overdue, &r.referring, &r.fullyEncoded, &r.clientHas} {
		lengthen(set, words)
	}
	lengthen(&r.places, 64*words)
	lengthen(&r.replicas, 64*words)
	lengthen(&r.tails, 64*words)
	lengthen(&r.changeSpans, 64*words)
	lengthen(&r.briefs, 64*words)
	lengthen(&r.firstEvents, 64*words)
}
