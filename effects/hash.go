package effects

import (
	"math"

	"github.com/modhost/modhost/schema"
)

type hasher uint64

func (h *hasher) add(values ...uint64) {
	for _, value := range values {
		*h = hasher(mix(uint64(*h), value))
	}
}

// Hash sums up the whole state. Assets and tags count by their ids, so it does
// not depend on the order in which they were loaded, or on unused ones.
func (g *Engine) Hash() uint64 {
	var h hasher
	h.add(g.now)
	for handle := range g.Entities() {
		g.hashEntity(&h, g.find(handle))
	}
	return uint64(h)
}

func (g *Engine) hashEntity(h *hasher, e *entity) {
	var ownTags uint64
	for tag := range e.tags.All() {
		ownTags += mix(0, uint64(g.catalog.registry.Asset(tag)))
	}
	h.add(uint64(e.handle), e.spawned, e.lastHit, uint64(e.health), uint64(e.model), ownTags, uint64(e.flags&dead))
	if e.is(dead) {
		d := g.describeDeath(e)
		h.add(uint64(d.Killer), uint64(d.Effect), uint64(d.Cause))
	}
	for in := range g.snapshots(e) {
		h.add(uint64(g.effectOf(&in).asset), uint64(g.existing(in.caster)), in.expiry, in.duration.get(),
			math.Float64bits(in.magnitude), uint64(in.charges), uint64(in.stacks), uint64(in.state), uint64(in.born),
			uint64(in.due), uint64(in.slack), uint64(in.cycles), uint64(in.sinceLatest), uint64(in.cumulative))
	}
	if e.extra == nil {
		return
	}
	for _, v := range e.extra.stats {
		if v.value != v.stat.initial {
			h.add(uint64(v.stat.asset), uint64(v.value))
		}
	}
	for _, m := range e.extra.keyed {
		h.add(uint64(m.key), uint64(m.source), uint64(m.stat.asset), math.Float64bits(m.amount),
			uint64(schema.AssetOf(string(m.target))), uint64(schema.AssetOf(string(m.calculation()))))
	}
	if e.extra.invulnerable {
		h.add(uint64(invulnerable))
	}
	if d := e.extra.dormant; d != nil {
		h.addDormant(d)
	}
}

func (h *hasher) addDormant(d *dormant) {
	var w encoder
	w.entity(&Record{Stats: d.stats, Modifiers: d.modifiers})
	for i := range d.instances {
		w.instance(&d.instances[i].InstanceRecord)
		w.uint(uint64(d.instances[i].older))
	}
	h.add(uint64(schema.AssetOf(string(w))))
}
