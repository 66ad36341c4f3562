package effects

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
		g.counts.Work += uint64(len(x.stats))
	}
}

// derive works out everything that instances and keyed modifiers contribute,
// from nothing, so that a removal restores exactly.
func (g *Engine) derive(e *entity) {
	e.flags = e.flags&^(derivedFlags|stale) | changed
	if x := e.extra; x != nil {
		x.modified, x.movement = x.modified[:0], unhindered
		x.granted.Clear()
	}
	for in, f := range g.present(e) {
		if f.passive {
			g.deriveInstance(e, in, f)
		}
	}
	g.counts.Work += uint64(len(e.instances))
	x := e.extra
	if x == nil {
		return
	}
	for i := range x.keyed {
		x.addModifier(&x.keyed[i].modifier, x.keyed[i].amount)
	}
	g.counts.Work += uint64(len(x.keyed))
	for i := range x.modified {
		m := &x.modified[i]
		m.shape = m.stat.shape(m.low, m.high, m.value)
		e.flagIf(m.stat.isHealth && m.min != m.stat.min, defended)
	}
	e.flagIf(x.movement.Invulnerable, invulnerable)
}

func (g *Engine) deriveInstance(e *entity, in *instance, f *effect) {
	e.flagIf(len(f.conditions.list) > 0, conditional)
	e.flagIf(f.conditions.volatile, volatile)
	if in.state&suspended != 0 {
		return
	}
	e.flagIf(f.defends(), defended)
	e.flagIf(len(f.immunity) > 0, immunised)
	for i := range f.modifiers {
		e.extras().addModifier(&f.modifiers[i], f.modifiers[i].total(in))
	}
	if f.granted.Len() > 0 {
		e.extras().granted.AddAll(f.granted)
	}
	if f.movement != unhindered {
		e.extras().movement.add(f.movement, in.stacks)
	}
	g.counts.Work += uint64(len(f.modifiers) + f.granted.Len())
}

func (e *entity) flagIf(on bool, flag entityFlags) {
	if on {
		e.flags |= flag
	}
}
