package effects

import "math/bits"

// chunkSize is how many entities are fetched ahead: few enough to stay in the first-level cache.
const chunkSize = 64

// visit is an entity that is due, with the alarms that ring for it.
type visit struct {
	*entity
	rung uint32
}

// fetch brings a chunk of entities and their due instances into the cache. A
// step's time goes in waiting for memory, and in tight loops the processor
// overlaps the waits.
func (g *Engine) fetch(due []uint32) []visit {
	visits := g.visits[:len(due)]
	var touched uint64
	for i, index := range due {
		visits[i].entity = g.slot(index)
		touched += uint64(visits[i].flags)
	}
	for i := range visits {
		visits[i].rung = visits[i].ringing(uint16(g.now))
	}
	for _, v := range visits {
		if v.rung != 0 {
			touched += v.instances[bits.TrailingZeros32(v.rung)].expiry + v.instances[bits.Len32(v.rung)-1].expiry
		}
	}
	g.touched = touched // keeps the reads from being optimised away
	return visits
}

// stepPlain runs the instances whose alarms ring, oldest first, for as long as
// each is a plain hit that meets no defence and does not kill. If it returns
// false, [Engine.stepEntity] must do the rest.
func (g *Engine) stepPlain(e *entity, index, rung uint32) bool {
	if e.flags&^immunised != 0 {
		return false
	}
	health := g.catalog.health
	for ; rung != 0; rung &= rung - 1 {
		i := bits.TrailingZeros32(rung)
		in := &e.instances[i]
		t := &g.timings[in.effect]
		if !t.plain || in.state != 0 || in.due != uint32(g.now) || in.expiry <= g.now ||
			i == alarmCount-1 && len(e.instances) > alarmCount {
			return false
		}
		if damage := toFixed(t.damage * float64(in.stacks) * in.magnitude); damage > 0 {
			if e.health-damage <= health.min {
				return false
			}
			e.health, e.lastHit = e.health-damage, g.now
			if len(health.regens) > 0 {
				g.regenWheel.arm(index, g.nextRegen, g.now)
			}
		}
		in.countCycle()
		in.advance(t)
		e.alarms[i] = uint16(min(g.dueTick(in), in.expiry, g.horizon(index)))
		g.counts.Work++
	}
	g.armForAlarms(e, index)
	return true
}
