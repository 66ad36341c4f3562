package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

// MaxDisguiseBytes bounds what [Viewer.Show] holds for one viewer. Each component counts as 64 bytes more than its size.
const MaxDisguiseBytes = 1 << 20

const disguiseOverhead = 64

// personalView holds the entities that one viewer sees differently from the others.
type personalView struct {
	own map[id]*ownReplica

	disguises     map[ecs.Entity][]disguise
	disguiseBytes int
}

type ownReplica struct {
	wire.State
	// change is this tick's record, and is empty if nothing changed.
	change wire.Span
}

type disguise struct {
	typ *ecs.Type
	// row is nil where the component is hidden.
	row []byte
}

// Show makes a component of an entity look like this to the viewer alone, or with a nil value,
// absent. The component must have an audience. Past [MaxDisguiseBytes] it does nothing.
func (v *Viewer) Show(e ecs.Entity, component *ecs.Type, value []byte) {
	v.ShowTruth(e, component)
	size := len(value) + disguiseOverhead
	if v.out == nil || !v.r.world.Alive(e) || v.r.content.types[component] == nil {
		return
	}
	if v.disguiseBytes+size > MaxDisguiseBytes {
		v.warn("mods show this player too many components, so some are left out")
		return
	}
	v.disguises[e], v.disguiseBytes = append(v.disguises[e], disguise{component, slices.Clone(value)}), v.disguiseBytes+size
	if v.Sees(e) {
		v.view.find(v.r.idOf(e)).status |= disguised
	}
}

// ShowTruth undoes [Viewer.Show].
func (v *Viewer) ShowTruth(e ecs.Entity, component *ecs.Type) {
	v.dropDisguises(e, func(d disguise) bool { return d.typ == component })
}

func (v *Viewer) dropDisguises(e ecs.Entity, drop func(disguise) bool) {
	kept := slices.DeleteFunc(v.disguises[e], func(d disguise) bool {
		if drop(d) {
			v.disguiseBytes -= len(d.row) + disguiseOverhead
		}
		return drop(d)
	})
	if v.disguises[e] = kept; len(kept) == 0 {
		delete(v.disguises, e)
	}
}

func (v *Viewer) dropUnknownDisguises() {
	for e := range v.disguises {
		v.dropDisguises(e, func(d disguise) bool { return v.r.content.types[d.typ] == nil })
	}
}

// capturePersonal brings the viewer's own replicas up to date. An entity that moves
// between its shared replica and one of these has no base to build on.
func (v *Viewer) capturePersonal() {
	r := v.r
	for e := range v.disguises {
		if !r.world.Alive(e) {
			v.dropDisguises(e, func(disguise) bool { return true })
		}
	}
	for i := 0; r.anyRefers && i < len(v.view); i++ {
		if s := v.view[i]; s.status.is(known) {
			r.clientHas.add(s.id)
		}
	}
	for _, s := range r.special {
		v.captureOwn(s)
	}
	for i := 0; r.anyRefers && i < len(v.view); i++ {
		r.clientHas.remove(v.view[i].id)
	}
}

func (r *Replicator) clientHasReferences(s *wire.State) bool {
	for t, cells := range s.Each {
		for _, i := range t.EntityCells {
			if cells[i] != 0 && !r.clientHas.has(id(cells[i])) {
				return false
			}
		}
	}
	return true
}

func (v *Viewer) captureOwn(s *seen) {
	r, forOwner := v.r, s.status.is(owned)
	disguises := v.disguises[r.entities[s.id]]
	if s.status &^= owned; disguises == nil {
		s.status &^= disguised
	}
	if !r.captured.has(s.id) {
		return
	}
	if !forOwner && disguises == nil && (!r.referring.has(s.id) || r.clientHasReferences(&r.replicas[s.id].State)) {
		if s.status.is(personal) {
			s.status = s.status&^personal | stale
			delete(v.own, s.id)
		}
		return
	}
	r.paint(&r.portrait, r.entities[s.id], forOwner)
	for _, d := range disguises {
		r.portrait.disguise(r.content.types[d.typ], d.row)
	}
	r.portrait.quantise(&r.next, forOwner, v.knownID)
	start, own := r.records.Len(), v.own[s.id]
	if own == nil {
		own = &ownReplica{}
		own.Set(&r.next)
		v.own[s.id] = own
		s.status |= personal | stale
	} else {
		r.differ.WriteChange(&r.records, &own.State, &r.next)
	}
	own.change = r.records.Since(start)
}

func (v *Viewer) fullRecord(s seen) wire.Span {
	if s.status.is(personal) {
		return v.r.encodeFull(&v.own[s.id].State)
	}
	return v.r.fullRecord(s.id)
}
