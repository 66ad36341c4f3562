package effects

import "math/bits"

// chunkSize is how many entities are fetched ahead: few enough to stay in the first-level cache.
const chunkSize = 64

// visit is an entity that is due, with the alarms that ring for it.
type visit struct {
	*entity
	rung uint32
}

// fetch brings a chunk of entities into the cache, with what their step will
// read. A step's time goes in waiting for memory, and in tight loops the
// processor overlaps the waits.
func (g *Engine) fetch(due []uint32, observed bool) []visit {
	visits, deeper := g.visits[0][:len(due)], g.visits[1][:0]
	var touched uint64
	for i, index := range due {
		visits[i].entity = g.slot(index)
		touched += uint64(visits[i].flags)
	}
	for i := range visits {
		v := &visits[i]
		v.rung = v.ringing(uint16(g.now))
		if first := bits.TrailingZeros32(v.rung); observed || !v.exposed() || first >= alarmCount || v.coasting[first] == 0 {
			deeper = append(deeper, *v)
		}
	}
	for _, v := range deeper {
		touched += uint64(v.handle)
	}
	for _, v := range deeper {
		if rung := v.rung & v.allAlarms(); rung != 0 {
			touched += v.instances[bits.TrailingZeros32(rung)].expiry + v.instances[bits.Len32(rung)-1].expiry
		}
	}
	for _, v := range deeper {
		if v.is(resistant) {
			touched += uint64(v.extra.resistances[0].flat)
		}
	}
	g.touched = touched // keeps the reads from being optimised away
	return visits
}

// exposed reports whether the entity has instances, no defence against hits, and no conditions.
func (e *entity) exposed() bool { return e.flags&^immunised == affected }

// stepPlain runs the instances whose alarms ring, oldest first, for as long as
// each is a plain hit that meets no defence and does not kill. If it returns
// false, [Engine.stepEntity] must do the rest.
func (g *Engine) stepPlain(e *entity, index, rung uint32) bool {
	if !e.exposed() || rung>>recount != 0 {
		return false
	}
	for ; rung != 0; rung &= rung - 1 {
		i := bits.TrailingZeros32(rung)
		if effect := e.coasting[i]; effect != 0 {
			t := &g.timings[effect-1]
			if !g.strike(e, t.unitDamage) {
				return false
			}
			e.alarms[i] += uint16(t.wholeTicks)
		} else if !g.plainCycle(e, index, i) {
			return false
		}
	}
	if len(g.catalog.health.regens) > 0 {
		g.regenWheel.arm(index, g.nextRegen, g.now)
	}
	g.stepWheel.arm(index, g.now+e.wait(uint16(g.now)), g.now)
	return true
}

// plainCycle runs a cycle of an instance that does not coast, if it is a plain one.
func (g *Engine) plainCycle(e *entity, index uint32, alarm int) bool {
	served := e.servedBy(alarm)
	in := &served[0]
	t := &g.timings[in.effect]
	if !t.plain || len(served) > 1 || in.state != 0 || in.due != uint32(g.now) || in.expiry <= g.now ||
		!g.strike(e, toFixed(t.damage*float64(in.stacks)*in.magnitude)) {
		return false
	}
	in.countCycles(1)
	in.advance(t)
	e.alarms[alarm] = uint16(min(g.dueTick(in), in.expiry, g.horizon(index)))
	return true
}

// strike takes damage off an exposed entity's Health, unless that would kill it.
func (g *Engine) strike(e *entity, damage fixed) bool {
	if e.health-damage <= g.catalog.health.min {
		return false
	}
	if damage > 0 {
		e.health, e.lastHit = e.health-damage, g.now
	}
	return true
}
