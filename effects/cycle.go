package effects

import "slices"

// cycle runs one cycle of an instance, to its end even if the instance is removed on the way.
func (g *Engine) cycle(e *entity, in *instance, f *effect) {
	for _, base := range f.hits {
		h := g.cycleHit(e, in, f, base)
		if h.Amount <= 0 {
			continue
		}
		if g.hooks.Hits != nil {
			h = g.batch.take(h)
		}
		if g.resolve(e, h, source{in.caster, f, base.cause}); e.is(dead) {
			return
		}
	}
	for _, change := range f.changes {
		e.applyChange(in, f, change)
	}
	in.countCycles(1)
	e.flagIf(f.perCycle, stale)
	g.settle(e)
	for _, change := range f.changes {
		e.clamp(change.stat)
	}
	g.checkDeath(e, source{who: in.caster, effect: f})
	if g.hooks.Cycled != nil && !e.is(dead) {
		g.hooks.Cycled(Cycle{e.handle, g.existing(in.caster), f.asset, int(in.stacks), in.cycles})
	}
}

// cycleHit returns one hit of the instance's next cycle.
func (g *Engine) cycleHit(e *entity, in *instance, f *effect, base baseDamage) Hit {
	amount := base.amount * float64(in.stacks) * in.magnitude
	amount *= max(1-float64(f.sequenceStep*float64(in.sinceLatest)), f.sequenceMin)
	if f.spread != 0 {
		amount *= between(1-f.spread, 1+f.spread, mix(mix(g.seedOf(e, in), uint64(in.cycles)), uint64(base.cause.asset)))
	}
	h := Hit{Target: e.handle, Cause: base.cause.asset, Effect: f.asset, Amount: min(amount, MaxValue)}
	if g.hooks.Hits != nil || g.hooks.Damaged != nil {
		h.Attacker = g.existing(in.caster)
	}
	return h
}

// applyChange carries out one entry of StatModifiers, and leaves the clamping to the cycle's end.
func (e *entity) applyChange(in *instance, f *effect, change statChange) {
	before := e.stored(change.stat)
	amount := change.amount * float64(in.stacks) * in.magnitude
	var after fixed
	switch f.valueType {
	case ValuePercent:
		after = before.plus(e.shape(change.stat).max.times(amount / 100))
	case ValuePercentOfCurrent:
		after = before.times(power(max(0, 1+change.amount*in.magnitude/100), in.stacks))
	default:
		after = before.plus(toFixed(amount))
	}
	if after > before || !change.stat.isHealth || !e.is(invulnerable) {
		e.store(change.stat, after)
	}
}

// gatherHits works out the hits of this step on copies of the instances, and shows them to the hook.
func (g *Engine) gatherHits() {
	g.batch.hits, g.batch.next = g.batch.hits[:0], 0
	for due := range slices.Chunk(g.due, chunkSize) {
		for _, v := range g.fetch(due, true) {
			alarms := v.dueAlarms(g.now)
			g.stopCoasting(v.entity, alarms)
			for in := range v.rungBy(alarms) {
				if f := g.effectOf(in); len(f.hits) > 0 && in.state&(ended|fresh|suspended) == 0 {
					g.gatherFrom(v.entity, *in, f)
				}
			}
		}
	}
	g.review(g.batch.hits)
}

func (g *Engine) gatherFrom(e *entity, in instance, f *effect) {
	for ; g.takeCycle(&in); in.countCycles(1) {
		for _, base := range f.hits {
			if h := g.cycleHit(e, &in, f, base); h.Amount > 0 {
				g.batch.hits = append(g.batch.hits, h)
			}
		}
	}
}

// take returns the reviewed form of h, dropping the hits of instances that ended before it.
func (b *hitBatch) take(h Hit) Hit {
	for b.hits[b.next].Effect != h.Effect {
		b.next++
	}
	b.next++
	return b.hits[b.next-1]
}

// dropHits drops whatever is left of an entity's gathered hits.
func (g *Engine) dropHits(e *entity) {
	for b := &g.batch; b.next < len(b.hits) && b.hits[b.next].Target == e.handle; {
		b.next++
	}
}
