package effects

import "slices"

// settle brings what is derived up to date, and clamps the stats to their new bounds.
func (g *Engine) settle(e *entity) {
	if !e.is(stale) {
		return
	}
	g.derive(e)
	e.clamp(g.catalog.health)
	if x := e.extra; x != nil {
		for i := range x.modified {
			e.clamp(x.modified[i].stat)
		}
		for i := range x.stats {
			e.clamp(x.stats[i].stat)
		}
	}
}

// derive works out everything that instances and keyed modifiers contribute,
// from nothing, so that a removal restores exactly.
func (g *Engine) derive(e *entity) {
	e.flags = e.flags&^(derivedFlags|stale) | changed
	if e.extra != nil {
		e.extra.clearDerived()
	}
	for in, f := range g.present(e) {
		if f.passive {
			g.deriveInstance(e, in, f)
		}
	}
	x := e.extra
	if x == nil {
		return
	}
	for i := range x.keyed {
		x.addModifier(&x.keyed[i].modifier, x.keyed[i].amount)
	}
	for i := range x.modified {
		m := &x.modified[i]
		m.shape = m.stat.shape(m.low, m.high, m.value)
		e.flagIf(m.stat.isHealth && m.min != m.stat.min, floored)
	}
	x.movement.Invulnerable = x.movement.Invulnerable || x.invulnerable
	e.flagIf(x.movement.Invulnerable, invulnerable)
}

func (g *Engine) deriveInstance(e *entity, in *instance, f *effect) {
	e.flagIf(len(f.conditions.list) > 0, conditional)
	e.flagIf(f.conditions.volatile, volatile)
	if in.state&suspended != 0 {
		return
	}
	e.flagIf(len(f.resistances) > 0, resistant)
	e.flagIf(f.absorbs || f.deflects, charged)
	e.flagIf(len(f.immunity) > 0, immunised)
	for i := range f.modifiers {
		e.extras().addModifier(&f.modifiers[i], f.modifiers[i].total(in))
	}
	for _, r := range f.resistances {
		e.extras().addResistance(r, float64(in.stacks))
	}
	if f.granted.Len() > 0 {
		e.extras().granted.AddAll(f.granted)
	}
	if f.movement != unhindered {
		e.extras().movement.add(f.movement, in.stacks)
	}
}

func (x *extra) clearDerived() {
	x.modified, x.resistances, x.movement = x.modified[:0], x.resistances[:0], unhindered
	x.granted.Clear()
}

func (x *extra) addResistance(r resistance, stacks float64) {
	i := slices.IndexFunc(x.resistances, func(sum resistance) bool { return sum.cause == r.cause })
	if i < 0 {
		i, x.resistances = len(x.resistances), append(x.resistances, resistance{cause: r.cause})
	}
	x.resistances[i].flat += float64(r.flat * stacks)
	x.resistances[i].percent += float64(r.percent * stacks)
}

func (e *entity) flagIf(on bool, flag entityFlags) {
	if on {
		e.flags |= flag
	}
}
