package effects

import (
	"iter"
	"math/bits"
)

const (
	alarmCount = 11
	// recount is the alarm that makes all the others ring.
	recount = alarmCount
	// alarmReach keeps an alarm within its 16 bits.
	alarmReach = 1 << 15
)

// clock says when each of an entity's instances next needs a visit, so that a
// step reads only those that are due.
//
// An instance coasts if it is a plain hit at a whole number of ticks, with one
// stack and a magnitude of 1. The clock then holds all that a cycle needs, and
// the instance's record is not even read: its schedule and counts fall behind
// its alarm, until [Engine.stopCoasting] or [Engine.current] makes up the gap.
type clock struct {
	// alarms holds the low bits of ticks. Alarm i serves instance i, and the
	// last also all later ones. The recount rings when a coasting instance
	// expires, and before any alarm that is unused or too far off for its bits.
	alarms [alarmCount + 1]uint16
	// coasting holds 1 + the effect of each instance that coasts, or 0.
	coasting [alarmCount]uint16
}

// ringing returns a bit for each alarm that is set for now.
func (c *clock) ringing(now uint16) uint32 {
	var rung uint32
	for i := 0; i < len(c.alarms); i += 4 {
		// This tests four alarms at once, then gathers the top bit of each into one nibble.
		a := (*[4]uint16)(c.alarms[i:])
		x := (uint64(a[0]) | uint64(a[1])<<16 | uint64(a[2])<<32 | uint64(a[3])<<48) ^ uint64(now)*0x0001_0001_0001_0001
		const low = 0x7FFF_7FFF_7FFF_7FFF
		zero := ^(x&low + low | x | low)
		rung |= uint32(zero*0x0000_2000_4000_8001>>60) << (i & 31)
	}
	return rung
}

// wait returns the ticks until the next alarm.
func (c *clock) wait(now uint16) uint64 {
	in := func(i int) uint64 { return uint64(c.alarms[i] - now) }
	return min(min(in(0), in(1), in(2), in(3)), min(in(4), in(5), in(6), in(7)), min(in(8), in(9), in(10), in(recount)))
}

func (e *entity) allAlarms() uint32 { return 1<<min(len(e.instances), alarmCount) - 1 }

// dueAlarms returns the alarms whose instances may have something due now.
func (e *entity) dueAlarms(now uint64) uint32 {
	if e.alarms[recount] == uint16(now) {
		return e.allAlarms()
	}
	return e.ringing(uint16(now)) & e.allAlarms()
}

// servedBy returns the instances of one alarm.
func (e *entity) servedBy(alarm int) []instance {
	if alarm == alarmCount-1 {
		return e.instances[alarm:]
	}
	return e.instances[alarm : alarm+1]
}

// rungBy yields the instances of these alarms, oldest first.
func (e *entity) rungBy(alarms uint32) iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		for rest := alarms; rest != 0; rest &= rest - 1 {
			served := e.servedBy(bits.TrailingZeros32(rest))
			for i := range served {
				if !yield(&served[i]) {
					return
				}
			}
		}
	}
}

// horizon is the furthest tick that an alarm set now may name. It differs
// between entities so that their recounts do not all ring together.
func (g *Engine) horizon(index uint32) uint64 { return g.now + alarmReach + uint64(index%alarmReach) }

// setAlarms sets these alarms anew, and books the entity's next visit. None of their instances may be coasting.
func (g *Engine) setAlarms(e *entity, index, alarms uint32) {
	if e.flags &^= affected; len(e.instances) == 0 {
		return
	}
	e.flags |= affected
	if alarms == e.allAlarms() {
		for i := range e.alarms {
			e.alarms[i] = uint16(g.horizon(index))
		}
	}
	for ; alarms != 0; alarms &= alarms - 1 {
		alarm, tick := bits.TrailingZeros32(alarms), g.horizon(index)
		served := e.servedBy(alarm)
		if in := &served[0]; len(served) == 1 && g.canCoast(in) {
			e.alarms[alarm], e.coasting[alarm] = uint16(in.due), in.effect+1
			e.alarms[recount] = uint16(min(g.alarmTick(e, recount), in.expiry))
			continue
		}
		for i := range served {
			in := &served[i]
			tick = min(tick, in.expiry, g.nextCycle(in))
			if in.state&fresh != 0 || g.deferred(in) {
				tick = g.nextStep // which makes it ready for the step after
			}
		}
		e.alarms[alarm] = uint16(max(tick, g.nextStep))
	}
	g.stepWheel.arm(index, g.now+e.wait(uint16(g.now)), g.now)
}

func (g *Engine) alarmTick(e *entity, alarm int) uint64 {
	return g.now + uint64(e.alarms[alarm]-uint16(g.now))
}

func (g *Engine) canCoast(in *instance) bool {
	t := &g.timings[in.effect]
	return t.plain && t.thousandths == 0 && t.wholeTicks < alarmReach &&
		in.state == 0 && in.stacks == 1 && in.magnitude == 1 && min(g.dueTick(in), in.expiry) >= g.nextStep
}

// current returns a copy of an instance that is up to date even if it is coasting.
func (g *Engine) current(e *entity, i int) instance {
	in := e.instances[i]
	if i < alarmCount && e.coasting[i] != 0 {
		behind := uint32(g.alarmTick(e, i)) - in.due
		in.countCycles(behind / g.timings[in.effect].wholeTicks)
		in.due += behind
	}
	return in
}

// stopCoasting brings the instances of these alarms up to date. It must come
// before anything changes their stacks, schedule or position, or runs their cycles.
func (g *Engine) stopCoasting(e *entity, alarms uint32) {
	for ; alarms != 0; alarms &= alarms - 1 {
		if i := bits.TrailingZeros32(alarms); e.coasting[i] != 0 {
			e.instances[i], e.coasting[i] = g.current(e, i), 0
		}
	}
}
