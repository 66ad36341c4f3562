package netsync

import (
	"errors"
	"slices"

	"github.com/modhost/modhost/ecs"
)

// Sights is who sees whom, as plain data. That depends on the ticks before, and mods can ask about it, so a save holds it.
type Sights struct {
	// Entities goes by network id, which decides who is seen of a crowd. A free id has nobody.
	Entities []ecs.Entity
	// Resting lists the free ids, oldest first, each with the tick from which it may be used again.
	Resting [][2]uint64
	Viewers []Sight
}

// Sight is one viewer's part of [Sights].
type Sight struct {
	Viewer   ecs.Entity
	Crowding float32
	// Seen lists the ids in view, in order.
	Seen []uint32
	// InView is what older saves have in its place: a bit for each id.
	InView []uint64 `json:",omitempty"`
}

// Sights returns a copy of who sees whom.
func (r *Replicator) Sights() Sights {
	s := Sights{Entities: slices.Clone(r.entities)}
	for _, free := range r.resting[r.firstResting:] {
		s.Resting = append(s.Resting, [2]uint64{uint64(free.id), free.until})
	}
	for _, v := range r.viewers {
		sight := Sight{Viewer: v.entity, Crowding: v.crowding, Seen: make([]id, len(v.view)-1)}
		for i, s := range v.view[1:] {
			sight.Seen[i] = s.id
		}
		s.Viewers = append(s.Viewers, sight)
	}
	return s
}

// RestoreSights is for a replicator that has run no tick, once the viewers have joined it. After an error it is of no use.
func (r *Replicator) RestoreSights(s Sights) error {
	damaged := errors.New("its record of who sees whom does not fit the world")
	if len(s.Entities) == 0 || s.Entities[worldID] != ecs.Nobody {
		return damaged
	}
	r.entities = s.Entities
	r.makeRoom(len(r.entities)/64 + 1)
	for n, e := range r.entities {
		if e == ecs.Nobody {
			continue
		}
		if int(e.Index()) >= r.world.Slots() {
			return damaged
		}
		lengthen(&r.bySlot, int(e.Index())+1)
		r.bySlot[e.Index()] = slotID{e.Generation(), id(n)}
		r.taken.add(id(n))
	}
	listed := slices.Clone(r.taken)
	listed.add(worldID)
	for _, free := range s.Resting {
		if free[0] >= uint64(len(r.entities)) || listed.has(id(free[0])) {
			return damaged
		}
		listed.add(id(free[0]))
		r.resting = append(r.resting, restingID{id(free[0]), free[1]})
	}
	for _, sight := range s.Viewers {
		v := r.byEntity[sight.Viewer]
		if v == nil {
			continue // their entity had just been despawned
		}
		v.crowding = min(max(sight.Crowding, 0), 1)
		for _, n := range slices.AppendSeq(sight.Seen, idSet(sight.InView).each) {
			if n > v.view[len(v.view)-1].id && int(n) < len(r.entities) && r.taken.has(n) {
				v.view = append(v.view, seen{id: n})
			}
		}
	}
	return nil
}
