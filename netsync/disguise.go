package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
)

// MaxDisguiseBytes bounds what [Viewer.Show] holds for one viewer. Each component counts as 64 bytes more than its size.
const MaxDisguiseBytes = 1 << 20

const disguiseOverhead = 64

type disguise struct {
	typ *ecs.Type
	// row is nil where the component is hidden.
	row []byte
	// by is the mod that asked for it.
	by string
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
	v.disguises[e], v.disguiseBytes = append(v.disguises[e], disguise{component, slices.Clone(value), v.r.world.Actor()}), v.disguiseBytes+size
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

// dropGoneDisguises looks through a long list less often, so that on average it takes no longer than a short one.
func (v *Viewer) dropGoneDisguises() {
	const checksPerTick = 256
	if len(v.disguises) == 0 || !v.r.hasTurn(v.entity.Index(), 1+len(v.disguises)/checksPerTick) {
		return
	}
	for e := range v.disguises {
		if !v.r.world.Alive(e) {
			v.dropDisguises(e, func(disguise) bool { return true })
		}
	}
}
