package effects_test

import (
	"cmp"
	"math"
	"slices"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

func (in *modelInstance) full() float64 {
	if in.def.Absorb != nil {
		return max(0, millionths(in.def.Absorb.Amount*in.magnitude*float64(in.stacks)))
	}
	return millionths(float64(orElse(in.def.Deflect, Deflect{}).Charges * in.stacks))
}

func (in *modelInstance) spent() bool {
	return (in.def.Absorb != nil || in.def.Deflect != nil) && in.charges <= 0
}

func (in *modelInstance) loseStack() {
	in.stacks--
	in.charges = min(in.charges, in.full())
}

func namesAny(list []string, def Definition) bool {
	return slices.ContainsFunc(def.Tags.Expand(), func(tag string) bool { return slices.Contains(list, tag) })
}

func (m *model) apply(id string, a Application) Outcome {
	e, def := m.entities[a.Target], m.defs.Effects[id]
	switch {
	case e == nil:
		return RefusedGone
	case e.death != nil:
		return RefusedDead
	case slices.ContainsFunc(e.active(), func(in *modelInstance) bool { return in.id != id && namesAny(in.def.Immunity, def) }):
		return RefusedImmune
	case m.faults(def.ApplyConditions):
		return RefusedFault
	}
	holds := m.allHold(e, def.ApplyConditions)
	if !holds && def.OnConditionFail != FailSuspend {
		return RefusedCondition
	}
	defer m.clamp(e)
	m.end(e, Dispelled, func(in *modelInstance) bool { return in.id != id && namesAny(def.Dispels, in.def) })
	m.end(e, Replaced, func(in *modelInstance) bool { return in.id == id && in.winding })

	duration, infinite, magnitude := m.ticks(millis(def.Duration)), def.Infinite, 1.0
	if a.Duration.Set {
		duration, infinite = m.ticks(millis(a.Duration.Value)), false
	}
	if a.Magnitude.Set {
		magnitude = a.Magnitude.Value
	}
	maxStacks, overlap := orElse(def.MaxStacks, 1), def.OverlapBehavior
	if overlap == "" && maxStacks > 1 {
		overlap = OverlapOverwrite
	}
	in := e.find(id)
	switch {
	case in == nil:
		in = &modelInstance{
			id: id, def: def, start: m.now, expiry: m.now + duration, duration: duration, infinite: infinite, suspended: !holds,
			stacks: min(max(a.Stacks, 1), maxStacks), magnitude: magnitude, caster: a.Caster,
		}
		in.charges = in.full()
		m.restartSchedule(in)
		e.instances = append(e.instances, in)
		return map[bool]Outcome{true: Added, false: AddedSuspended}[holds]
	case !def.Infinite && def.Duration == 0 && def.DamageCalculatorCooldown == 0:
		in.pending, in.caster = append(in.pending, m.now+1), cmp.Or(a.Caster, in.caster)
		return Reapplied
	case cmp.Or(overlap, OverlapIgnore) == OverlapIgnore:
		return Ignored
	}
	in.infinite = in.infinite || infinite
	in.expiry = map[OverlapBehavior]int64{
		OverlapExtend: in.expiry + duration, OverlapOverwrite: m.now + duration, OverlapLongest: max(in.expiry, m.now+duration),
	}[overlap]
	in.stacks, in.duration, in.magnitude, in.since = min(in.stacks+1, maxStacks), duration, magnitude, 0
	in.caster, in.charges = cmp.Or(a.Caster, in.caster), in.full()
	return Reapplied
}

func (m *model) restartSchedule(in *modelInstance) {
	in.scheduled, in.k = m.now, 1
	if in.def.DamageCalculatorCooldown == 0 && len(in.pending) == 0 {
		in.pending = []int64{m.now + 1}
	}
}

func (m *model) remove(e *modelEntity, in *modelInstance, behavior RemovalBehavior) {
	switch cmp.Or(behavior, in.def.RemovalBehavior, RemoveComplete) {
	case RemoveComplete:
		m.end(e, Removed, only(in))
	case RemoveDuration:
		in.infinite, in.winding, in.expiry = false, true, m.now
	case RemoveInfinite:
		if in.infinite {
			in.infinite, in.winding, in.expiry = false, true, m.now+in.duration
		}
	}
}

func (m *model) chain(cause string) (chain []string) {
	for ; cause != ""; cause = m.defs.Causes[cause].Inherits {
		chain = append(chain, cause)
	}
	return chain
}

func (m *model) covers(list []string, cause string) bool {
	return len(list) == 0 || slices.ContainsFunc(m.chain(cause), func(link string) bool { return slices.Contains(list, link) })
}

// hit resolves a hit that any handler has already seen. effect is "" for a direct one.
func (m *model) hit(e *modelEntity, h Hit, effect, cause string) {
	def := m.defs.Causes[cause]
	if h.Cancelled || h.Amount <= 0 || e.death != nil || e.invulnerable() && !def.BypassInvulnerability {
		return
	}
	rest, absorbed := millionths(h.Amount), 0.0
	guard := slices.IndexFunc(e.active(), func(in *modelInstance) bool {
		return !def.BypassResistances && effect == "" && in.def.Deflect != nil && m.covers(in.def.Deflect.Causes, cause)
	})
	if guard >= 0 {
		e.active()[guard].charges -= 1e6
		rest = 0
	} else if !def.BypassResistances {
		rest = millionths(m.resist(e, cause, h.Amount))
		for _, in := range e.active() {
			if in.def.Absorb != nil && m.covers(in.def.Absorb.Causes, cause) {
				taken := min(rest, in.charges)
				rest, in.charges, absorbed = rest-taken, in.charges-taken, absorbed+taken
			}
		}
	}
	before := e.stored["Health"]
	e.stored["Health"] -= rest
	m.clamp(e)
	dealt := before - e.stored["Health"]
	m.end(e, Spent, func(in *modelInstance) bool { return !in.suspended && in.spent() })
	m.clamp(e)
	if dealt > 0 {
		e.lastHit = new(m.now)
	}
	m.log(e.handle, "damaged", m.existing(h.Attacker), h.Cause, h.Effect, absorbed, dealt, guard >= 0)
	if effect == "" {
		h.Attacker = m.existing(h.Attacker)
	}
	m.checkDeath(e, h.Attacker, effect, cause)
}

func (m *model) resist(e *modelEntity, cause string, amount float64) float64 {
	for _, link := range m.chain(cause) {
		var flat, percent float64
		for _, in := range e.active() {
			for _, r := range slices.Repeat(in.def.DamageResistance[link], in.stacks) {
				if r.CalculationType == ResistPercent || r.CalculationType == ResistMultiplicative {
					percent += r.Amount
				} else {
					flat += r.Amount
				}
			}
		}
		amount = max(0, amount-flat) * max(0, 1-percent)
	}
	return amount
}

// dueCycles takes the cycles of this tick off the schedule.
func (m *model) dueCycles(in *modelInstance) (count int) {
	ms := millis(in.def.DamageCalculatorCooldown)
	for ; len(in.pending) > 0 && in.pending[0] <= m.now; in.pending = in.pending[1:] {
		count++
	}
	for ; ms > 0; in.k++ {
		if due := in.scheduled + m.ticks(in.k*ms); due > m.now || !in.infinite && due > in.expiry {
			break
		}
		count++
	}
	return count
}

type modelCycle struct {
	e    *modelEntity
	in   *modelInstance
	hits map[string]*Hit
}

// step runs the three phases, and returns the hits as they were before the handler.
func (m *model) step() (gathered []Hit) {
	handles := sorted(m.entities)
	slices.SortFunc(handles, func(a, b schema.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	for _, handle := range handles {
		m.judge(m.entities[handle])
	}
	var cycles []modelCycle
	for _, handle := range handles {
		e := m.entities[handle]
		for _, in := range e.instances {
			for i := range m.dueCycles(in) {
				if !in.suspended {
					cycles = append(cycles, m.gather(e, in, in.since+i, &gathered))
				}
			}
		}
	}
	for _, c := range cycles {
		if !c.in.ended {
			m.cycle(c)
		}
	}
	for _, handle := range handles {
		m.expire(m.entities[handle])
	}
	return gathered
}

func (m *model) judge(e *modelEntity) {
	fails := map[*modelInstance]bool{}
	for _, in := range e.instances {
		if in.start < m.now && !m.faults(in.def.ApplyConditions) {
			fails[in] = !m.allHold(e, in.def.ApplyConditions)
		}
	}
	m.end(e, ConditionFailed, func(in *modelInstance) bool { return fails[in] && in.def.OnConditionFail != FailSuspend })
	for in, failed := range fails {
		in.suspended = failed
	}
	m.clamp(e)
}

func (m *model) gather(e *modelEntity, in *modelInstance, since int, gathered *[]Hit) modelCycle {
	c := modelCycle{e, in, map[string]*Hit{}}
	calculator := orElse(in.def.DamageCalculator, DamageCalculator{})
	for _, cause := range alphabetically(calculator.BaseDamage) {
		amount := calculator.BaseDamage[cause]
		if ms := millis(in.def.DamageCalculatorCooldown); calculator.Type == DamageDps && ms > 0 {
			amount *= float64(ms) / 1000
		}
		amount = amount * float64(in.stacks) * in.magnitude * max(1-calculator.SequentialModifierStep*float64(since), calculator.SequentialModifierMinimum)
		if amount > 0 {
			h := Hit{Target: e.handle, Attacker: m.existing(in.caster), Cause: schema.AssetOf(cause), Effect: schema.AssetOf(in.id), Amount: amount}
			*gathered = append(*gathered, h)
			m.handler(&h)
			c.hits[cause] = &h
		}
	}
	return c
}

func (m *model) cycle(c modelCycle) {
	e, in := c.e, c.in
	for _, cause := range alphabetically(c.hits) {
		c.hits[cause].Attacker = in.caster
		if m.hit(e, *c.hits[cause], in.id, cause); e.death != nil {
			return
		}
	}
	for stat, amount := range in.def.StatModifiers {
		value, scaled := e.stored[stat], amount*float64(in.stacks)*in.magnitude
		switch _, high := m.bounds(e, stat); in.def.ValueType {
		case ValuePercent:
			value += math.Round(high * (scaled / 100))
		case ValuePercentOfCurrent:
			value = math.Round(value * math.Pow(max(0, 1+amount*in.magnitude/100), float64(in.stacks)))
		default:
			value += millionths(scaled)
		}
		if stat != "Health" || value > e.stored[stat] || !e.invulnerable() {
			e.stored[stat] = value
		}
	}
	in.cycles, in.since, in.cumulative = in.cycles+1, in.since+1, in.cumulative+in.stacks
	m.clamp(e)
	if m.checkDeath(e, in.caster, in.id, ""); e.death == nil {
		m.log(e.handle, Cycle{Target: e.handle, Caster: m.existing(in.caster), Effect: schema.AssetOf(in.id), Stacks: in.stacks, Count: uint32(in.cycles)})
	}
}

func (m *model) expire(e *modelEntity) {
	m.end(e, Expired, func(in *modelInstance) bool {
		if in.infinite || in.expiry > m.now || in.start == m.now || len(in.pending) > 0 && !in.winding {
			return false
		}
		if in.def.StackExpiry == ExpireOne && in.stacks > 1 && !in.winding {
			in.loseStack()
			in.expiry = m.now + in.duration
			return false
		}
		return true
	})
	m.clamp(e)
}
