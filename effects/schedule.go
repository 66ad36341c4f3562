package effects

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

// finish ends an operation on an entity: it clamps the stats, and books the visits that are now needed.
func (g *Engine) finish(e *entity) {
	g.markChanged(e.handle.Index())
	g.settle(e)
	if e.is(retimed) {
		g.stopCoasting(e, e.allAlarms())
		e.dropEnded()
		g.setAlarms(e, e.handle.Index(), e.allAlarms())
	}
	if e.is(volatile) || e.is(conditional) && e.is(changed) {
		g.stepWheel.arm(e.handle.Index(), g.nextStep, g.now)
	}
	if e.is(changed) && g.catalog.regenerates {
		g.regenWheel.arm(e.handle.Index(), g.nextRegen, g.now)
	}
	if e.extra != nil {
		g.recount(e.extra)
	}
	e.flags &^= retimed | changed
}
