package effects

import (
	"cmp"
	"slices"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags/diagnose"
)

// regeneration is a compiled [Regeneration]. Its schedule follows from the
// spawn tick alone, so entities keep no state for it, and one whose stats it
// cannot change is not visited until something else changes them.
type regeneration struct {
	intervalMs  uint64
	amount      float64
	ofMax       bool
	clampAtZero bool
	conditions  conditions
}

const (
	// maxRegenLoad bounds the rules that fall due in a second, and their conditions, over all stats.
	maxRegenLoad = 50_000
	usualTickMs  = 33
)

func (c *Catalog) compileRegeneration(s *stat, defs []Regeneration, at diagnose.Place) {
	checkCount(len(defs), at)
	for i, def := range defs {
		at := at.Item(i)
		r := regeneration{
			intervalMs:  millisAt(def.Interval, at.At("Interval")),
			amount:      amountAt(def.Amount, at.At("Amount")),
			ofMax:       choice(def.RegenType, RegenAdditive, at.At("RegenType")) == RegenPercentage,
			clampAtZero: def.ClampAtZero,
			conditions:  c.compileConditions(def.Conditions, at.At("Conditions")),
		}
		if r.ofMax && !s.hasMax {
			at.At("RegenType").Errorf("Percentage is a fraction of the maximum, and %s has none; give it a Max, or use Additive", s.id)
		}
		before := c.regenLoad
		c.regenLoad += (1 + uint64(r.conditions.weight)) * 1000 / cmp.Or(r.intervalMs, usualTickMs)
		if before <= maxRegenLoad && c.regenLoad > maxRegenLoad {
			at.Errorf("with this rule, regeneration takes over %d steps a second for each entity; use longer intervals, or fewer rules and conditions", maxRegenLoad)
		}
		s.regens = append(s.regens, r)
		c.regenAsks = c.regenAsks || len(r.conditions.customs) > 0
	}
}

// after returns the stored value after one regeneration.
func (r *regeneration) after(value fixed, shape *shape) fixed {
	amount := toFixed(r.amount)
	if r.ofMax {
		amount = shape.max.times(r.amount)
	}
	result := value.plus(amount)
	if r.clampAtZero {
		result = max(result, min(value, 0))
	}
	return shape.clamp(result)
}

func (s *stat) wouldRegenerate(value fixed, shape *shape) bool {
	for i := range s.regens {
		if s.regens[i].after(value, shape) != value {
			return true
		}
	}
	return false
}

// regenSchedule returns how often r is due on this tick, and the next tick on which it is.
func (g *Engine) regenSchedule(e *entity, r *regeneration) (times, next uint64) {
	age := g.now - e.spawned
	if r.intervalMs == 0 {
		return min(age, 1), g.now + 1
	}
	period := r.intervalMs * g.rate
	done := age * 1000 / period
	return done - (max(age, 1)-1)*1000/period, e.spawned + g.ticks((done+1)*r.intervalMs)
}

// regenerating lists the stats of a living entity that regeneration could change, in the order of their ids.
func (g *Engine) regenerating(e *entity) []*stat {
	list := g.stirred[:0]
	if e.handle == schema.Nobody || e.is(dead) {
		return list
	}
	consider := func(s *stat, value fixed) {
		if len(s.regens) > 0 && s.wouldRegenerate(value, e.shape(s)) {
			i, found := slices.BinarySearchFunc(list, s, func(a, b *stat) int { return a.index - b.index })
			if !found {
				list = slices.Insert(list, i, s)
			}
		}
	}
	consider(g.catalog.health, e.health)
	if x := e.extra; x != nil {
		for _, v := range x.stats {
			consider(v.stat, v.value)
		}
		for i := range x.modified {
			consider(x.modified[i].stat, e.stored(x.modified[i].stat))
		}
	}
	g.stirred = list
	return list
}

// Regenerate runs the regeneration of the tick in progress, after its step.
// It does nothing if this tick has had it.
func (g *Engine) Regenerate() {
	g.Step()
	g.mustEnter()
	defer g.leave()
	if g.nextRegen != g.now {
		return
	}
	g.nextRegen++
	g.due = g.regenWheel.take(g.due[:0], g.now)
	g.counts.Visits += uint64(len(g.due))
	g.preserve(g.due...)
	g.markChanged(g.due...)
	if g.catalog.regenAsks {
		for _, index := range g.due {
			g.askRegenerations(g.slot(index))
		}
	}
	verdicts := g.jury.deliberate(&g.catalog.customs)
	for _, index := range g.due {
		g.regenerateEntity(g.slot(index), &verdicts)
	}
}

func (g *Engine) askRegenerations(e *entity) {
	for _, s := range g.regenerating(e) {
		for i := range s.regens {
			r := &s.regens[i]
			if times, _ := g.regenSchedule(e, r); times > 0 && len(r.conditions.customs) > 0 {
				g.jury.ask(e.handle, &r.conditions)
			}
		}
	}
}

func (g *Engine) regenerateEntity(e *entity, verdicts *verdictQueue) {
	stats := g.regenerating(e)
	if len(stats) == 0 {
		return
	}
	soonest := uint64(never)
	for _, s := range stats {
		for i := range s.regens {
			r := &s.regens[i]
			times, next := g.regenSchedule(e, r)
			soonest = min(soonest, next)
			if times > 0 {
				g.regenerate(e, s, r, times, verdicts.next(&r.conditions))
			}
		}
	}
	// Regeneration moves no bound, so it cannot wake a stat that is not listed.
	if e.is(changed) && e.is(conditional) {
		g.stepWheel.arm(e.handle.Index(), g.nextStep, g.now)
	}
	e.flags &^= changed
	g.finish(e)
	g.regenWheel.arm(e.handle.Index(), soonest, g.now)
}

func (g *Engine) regenerate(e *entity, s *stat, r *regeneration, times uint64, v Verdict) {
	for ; times > 0 && v.faulted == 0 && !e.is(dead) && g.firstFailure(e, &r.conditions, v) == nil; times-- {
		e.store(s, r.after(e.stored(s), e.shape(s)))
		g.checkDeath(e, source{})
	}
}
