package effects

import "math/bits"

// chunkSize is how many entities are fetched ahead: few enough to stay in the first-level cache.
const chunkSize = 64

// stepUnobserved steps the due entities when no hook looks at hits or cycles.
// The time goes in waiting for memory, so each chunk is first read in tight
// loops, in which the processor overlaps the misses.
func (g *Engine) stepUnobserved() {
	var entities [chunkSize]*entity
	var rung [chunkSize]uint32
	var touched uint64
	for due := g.due; len(due) > 0; {
		chunk := due[:min(len(due), chunkSize)]
		due = due[len(chunk):]
		for i, index := range chunk {
			entities[i] = g.slot(index)
			touched += uint64(entities[i].flags)
		}
		for i := range chunk {
			rung[i] = entities[i].ringing(uint16(g.now))
		}
		for i := range chunk {
			if rung[i] != 0 {
				instances := entities[i].instances
				touched += instances[bits.TrailingZeros32(rung[i])].expiry + instances[bits.Len32(rung[i])-1].expiry
			}
		}
		for i, index := range chunk {
			if !g.stepPlain(entities[i], index, rung[i]) {
				g.stepEntity(entities[i])
			}
		}
	}
	g.touched = touched // keeps the reads from being optimised away
}

// ringing returns a bit for each alarm that is set for now.
func (e *entity) ringing(now uint16) uint32 {
	var rung uint32
	for i, alarm := range &e.alarms {
		rung |= (uint32(alarm^now) - 1) >> 31 << i
	}
	return rung & (1<<min(len(e.instances), alarmCount) - 1)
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
