package effects

import (
	"iter"
	"slices"
)

// Step runs the effects of the tick in progress: conditions, cycles, expiry.
// It does nothing if this tick has had its step.
func (g *Engine) Step() {
	g.mustEnter()
	defer g.leave()
	if g.nextStep != g.now {
		return
	}
	g.nextStep++
	g.due = g.stepWheel.take(g.due[:0], g.now)
	g.counts.Visits += uint64(len(g.due))
	g.preserve(g.due...)
	g.markChanged(g.due...)
	if g.conditional > 0 {
		g.judgeInstances()
	}
	if g.hooks.Hits != nil {
		g.gatherHits()
	}
	// No entity's cycles touch another's, so each can go on to its expiry at once.
	observed := g.hooks.Hits != nil || g.hooks.Damaged != nil || g.hooks.Cycled != nil
	for due := range slices.Chunk(g.due, chunkSize) {
		for i, v := range g.fetch(due, observed) {
			if observed || !g.stepPlain(v.entity, due[i], v.rung) {
				g.stepEntity(v.entity, due[i])
			}
		}
	}
}

// stepping yields the instances that take part in this step.
func (g *Engine) stepping(e *entity) iter.Seq2[*instance, *effect] {
	return g.each(e, ended|fresh)
}

// judgeInstances is the conditions phase. An entity that is not due has not
// changed since it was last judged, and has no volatile condition.
func (g *Engine) judgeInstances() {
	for _, index := range g.due {
		if e := g.slot(index); e.is(volatile) {
			for _, f := range g.stepping(e) {
				if len(f.conditions.customs) > 0 {
					g.jury.ask(e.handle, &f.conditions)
				}
			}
		}
	}
	verdicts := g.jury.deliberate(&g.catalog.customs)
	for _, index := range g.due {
		if e := g.slot(index); e.is(conditional) {
			g.judgeEntity(e, &verdicts)
		}
	}
}

func (g *Engine) judgeEntity(e *entity, verdicts *verdictQueue) {
	for in, f := range g.stepping(e) {
		v := verdicts.next(&f.conditions)
		if v.faulted != 0 && in.state&suspended != 0 || v.faulted == 0 && g.firstFailure(e, &f.conditions, v) != nil {
			in.state |= failing
		}
	}
	for in, f := range g.stepping(e) {
		fails := in.state&failing != 0
		in.state &^= failing
		if fails && !f.suspends {
			g.end(e, in, ConditionFailed)
		} else if fails != (in.state&suspended != 0) {
			in.state ^= suspended
			e.touch(f)
		}
	}
	g.settle(e)
}

// stepEntity runs the cycles and expiry phases for one entity.
func (g *Engine) stepEntity(e *entity, index uint32) {
	if len(e.instances) == 0 {
		return
	}
	rung := e.dueAlarms(g.now)
	g.stopCoasting(e, rung)
	e.flagIf(e.lastHit == g.now, changed) // the fast path may have got part of the way
	for in := range e.rungBy(rung) {
		for in.state&(ended|fresh) == 0 && g.takeCycle(in) {
			switch {
			case in.state&suspended != 0:
			case g.prediction != nil:
				g.predictCycle(e, in, g.effectOf(in))
			default:
				g.cycle(e, in, g.effectOf(in))
			}
		}
	}
	g.dropHits(e)
	for in := range e.rungBy(rung) {
		if in.state&ended == 0 {
			g.expire(e, in, g.effectOf(in))
		}
	}
	if !e.is(retimed) {
		g.setAlarms(e, index, rung)
	}
	g.finish(e)
}

func (g *Engine) expire(e *entity, in *instance, f *effect) {
	if in.state&fresh != 0 {
		in.state &^= fresh
		e.flags |= changed
		return
	}
	waiting := g.deferred(in)
	if waiting {
		in.slack, in.due = uint16(in.due), 0
	}
	switch {
	case in.expiry > g.now:
	case in.state&winding != 0:
		g.end(e, in, Expired)
	case waiting:
		// It was applied again earlier in this tick, and stays for that cycle.
	case f.expireOne && in.stacks > 1:
		in.loseStack(f)
		in.expiry = g.now + in.duration.get()
		e.touch(f)
	default:
		g.end(e, in, Expired)
	}
}
