package effects

import (
	"iter"
	"math/bits"
	"slices"
)

const (
	alarmCount = 11
	// alarmReach keeps an alarm within its 16 bits. One that is set short of its
	// tick rings for nothing, and is set again.
	alarmReach = 1 << 15
)

// advance moves a periodic instance on to its next cycle. The slack carries
// the rounding over, so the schedule never drifts.
func (in *instance) advance(t *timing) {
	in.due += t.wholeTicks
	if in.slack < t.thousandths {
		in.slack += 1000
		in.due++
	}
	in.slack -= t.thousandths
}

// startSchedule makes the first cycle due as for an application made now.
func (g *Engine) startSchedule(in *instance) {
	in.due, in.slack = 0, 0
	if t := &g.timings[in.effect]; t.periodic {
		in.due = uint32(g.now)
		in.advance(t)
	} else {
		g.oweCycle(in)
	}
}

// oweCycle gives an instance without a cooldown one more cycle, on the next tick.
func (g *Engine) oweCycle(in *instance) {
	if g.nextStep == g.now && in.state&fresh == 0 {
		in.due++
	} else {
		in.slack++
	}
	g.counts.Work += g.effectOf(in).cost()
}

// deferred reports whether an instance without a cooldown has cycles that must sit out the next step.
func (g *Engine) deferred(in *instance) bool { return !g.timings[in.effect].periodic && in.due > 0 }

// owed returns the cycles that an instance without a cooldown has yet to run.
func (in *instance) owed() uint32 { return uint32(in.slack) + in.due }

func (g *Engine) dueTick(in *instance) uint64 { return g.now + uint64(int32(in.due-uint32(g.now))) }

// nextCycle returns the tick of the next cycle, whether or not the instance lasts until then.
func (g *Engine) nextCycle(in *instance) uint64 {
	switch {
	case g.timings[in.effect].periodic:
		return g.dueTick(in)
	case in.owed() == 0:
		return never
	case in.slack > 0 && in.state&fresh == 0:
		return g.nextStep
	}
	return g.now + 1
}

// takeCycle takes a cycle off the schedule, if one is due in this step.
func (g *Engine) takeCycle(in *instance) bool {
	t := &g.timings[in.effect]
	switch {
	case t.periodic && g.dueTick(in) <= min(g.now, in.expiry):
		in.advance(t)
	case !t.periodic && in.slack > 0:
		in.slack--
	default:
		return false
	}
	return true
}

// horizon is the furthest tick that an alarm set now may name. It differs
// between entities so that needless alarms do not all ring together.
func (g *Engine) horizon(index uint32) uint64 { return g.now + alarmReach + uint64(index%alarmReach) }

// ringing returns a bit for each alarm that is set for now.
func (e *entity) ringing(now uint16) uint32 {
	var rung uint32
	for i, alarm := range &e.alarms {
		rung |= (uint32(alarm^now) - 1) >> 31 << i
	}
	return rung & e.allAlarms()
}

func (e *entity) allAlarms() uint32 { return 1<<min(len(e.instances), alarmCount) - 1 }

// servedBy returns the instances of one alarm.
func (e *entity) servedBy(alarm int) []instance {
	if alarm == alarmCount-1 {
		return e.instances[alarm:]
	}
	return e.instances[alarm : alarm+1]
}

// rungBy yields the instances of these alarms, oldest first. The others have nothing due.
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

// setAlarms sets these alarms anew, and books the entity's next visit.
func (g *Engine) setAlarms(e *entity, index, alarms uint32) {
	for ; alarms != 0; alarms &= alarms - 1 {
		alarm, tick := bits.TrailingZeros32(alarms), g.horizon(index)
		served := e.servedBy(alarm)
		for i := range served {
			in := &served[i]
			tick = min(tick, in.expiry, g.nextCycle(in))
			if in.state&fresh != 0 || g.deferred(in) {
				tick = g.nextStep // which makes it ready for the step after
			}
		}
		e.alarms[alarm] = uint16(max(tick, g.nextStep))
	}
	g.armForAlarms(e, index)
}

func (g *Engine) armForAlarms(e *entity, index uint32) {
	if len(e.instances) == 0 {
		return
	}
	soonest := ^uint32(0)
	for _, alarm := range e.alarms[:min(len(e.instances), alarmCount)] {
		soonest = min(soonest, uint32(alarm-uint16(g.now)))
	}
	g.stepWheel.arm(index, g.now+uint64(soonest), g.now)
}

// finish ends an operation on an entity: it clamps the stats, and books the visits that are now needed.
func (g *Engine) finish(e *entity) {
	g.settle(e)
	if e.is(retimed) {
		e.instances = slices.DeleteFunc(e.instances, func(in instance) bool { return in.state&ended != 0 })
		g.setAlarms(e, e.handle.Index(), e.allAlarms())
		g.counts.Work += uint64(len(e.instances))
	}
	if e.is(volatile) || e.is(conditional) && e.is(changed) {
		g.stepWheel.arm(e.handle.Index(), g.nextStep, g.now)
	}
	if e.is(changed) && g.catalog.regenerates {
		g.regenWheel.arm(e.handle.Index(), g.nextRegen, g.now)
	}
	e.flags &^= retimed | changed
	g.counts.Work++
}
