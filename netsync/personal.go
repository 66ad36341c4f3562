package netsync

import (
	"maps"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

// MaxDisguiseBytes bounds what [Viewer.Show] holds for one viewer. Each component counts as 64 bytes more than its size.
const MaxDisguiseBytes = 1 << 20

const disguiseOverhead = 64

// personalView holds the entities that one viewer sees differently from the others.
type personalView struct {
	personal idSet
	own      map[id]*ownReplica

	disguises     map[ecs.Entity][]disguise
	disguiseBytes int
}

type ownReplica struct {
	wire.State
	// change is the record of the tick capturedOn, and is empty if nothing changed.
	change     wire.Span
	capturedOn uint64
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
	for _, n := range v.owned {
		v.captureOwn(n, true)
	}
	for e := range v.disguises {
		if n := r.idOf(e); !r.world.Alive(e) {
			v.dropDisguises(e, func(disguise) bool { return true })
		} else if n != worldID {
			v.captureOwn(n, false)
		}
	}
	for i, word := range r.referring {
		for n := range idsIn(i, word&v.inView[i]) {
			if !v.knowsReferences(&r.replicas[n].State) {
				v.captureOwn(n, false)
			}
		}
	}
	maps.DeleteFunc(v.own, func(n id, own *ownReplica) bool {
		if own.capturedOn != r.world.Now() {
			v.personal.remove(n)
			v.stale.add(n)
		}
		return own.capturedOn != r.world.Now()
	})
}

func (v *Viewer) knowsReferences(s *wire.State) bool {
	for t, cells := range s.Each {
		for _, i := range t.EntityCells {
			if cells[i] != 0 && !v.known.has(id(cells[i])) {
				return false
			}
		}
	}
	return true
}

func (v *Viewer) captureOwn(n id, forOwner bool) {
	r, own := v.r, v.own[n]
	if !v.inView.has(n) || !r.captured.has(n) || own != nil && own.capturedOn == r.world.Now() {
		return
	}
	r.paint(&r.portrait, r.entities[n], forOwner)
	for _, d := range v.disguises[r.entities[n]] {
		r.portrait.disguise(r.content.types[d.typ], d.row)
	}
	r.portrait.quantise(&r.next, forOwner, v.knownID)
	start := r.records.Len()
	if own == nil {
		own = &ownReplica{}
		own.Set(&r.next)
		v.own[n] = own
		v.personal.add(n)
		v.stale.add(n)
	} else {
		r.differ.WriteChange(&r.records, &own.State, &r.next)
	}
	own.change, own.capturedOn = r.records.Since(start), r.world.Now()
}

func (v *Viewer) changeRecord(n id) wire.Span {
	if v.personal.has(n) {
		return v.own[n].change
	}
	return v.r.changeSpans[n]
}

func (v *Viewer) fullRecord(n id) wire.Span {
	if v.personal.has(n) {
		return v.r.encodeFull(&v.own[n].State)
	}
	return v.r.fullRecord(n)
}
