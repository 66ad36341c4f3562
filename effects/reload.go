package effects

import (
	"cmp"
	"slices"

	"github.com/modhost/modhost/tags"
)

// Reload changes the engine's definitions between ticks, matching assets by id.
//
// Instances keep their time left, stacks, charges and caster, within what the new
// definition allows, and their next cycle unless a shorter cooldown brings it
// forward. Stats keep their values, clamped to the new bounds. The instances of an
// effect that has gone lie dormant until it returns, and so do the values and modifiers
// of a stat. After an error, nothing has changed.
func (g *Engine) Reload(catalog *Catalog, maxLoad uint64) error {
	timings, err := timingsAt(g.rate, catalog)
	if err != nil {
		return err
	}
	if g.nextRegen == g.now {
		return ErrMidTick
	}
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	r := g.planReload(catalog)
	g.catalog, g.timings, g.maxLoad = catalog, timings, cmp.Or(maxLoad, defaultMaxLoad)
	g.jury, g.batch, g.stirred = jury{dockets: make([]docket, len(catalog.customs.items))}, hitBatch{}, nil
	g.counts.Load, g.conditional = 0, 0
	if catalog.regenerates {
		g.regenWheel.grow(len(g.pages) * pageSize)
	}
	for handle := range g.Entities() {
		g.preserve(handle.Index())
		r.move(g.find(handle))
	}
	return nil
}

// reload maps what the old catalog compiled to the new, with nil for what has gone.
type reload struct {
	*Engine
	// old has the clock and the old definitions.
	old     *Engine
	effects []*effect
	stats   []*stat
	tags    []tags.Tag
	// sets holds the new form of each set of tags that entities share.
	sets   map[*tags.Set]*tags.Set
	pinned []storedStat
	record Record
}

func (g *Engine) planReload(catalog *Catalog) *reload {
	r := &reload{Engine: g, old: g.still(), tags: []tags.Tag{0}, sets: map[*tags.Set]*tags.Set{nil: nil}, pinned: catalog.pins(g.catalog.initial)}
	for _, name := range g.catalog.effects.names {
		r.effects = append(r.effects, catalog.effects.find(name.asset))
	}
	for _, name := range g.catalog.stats.names {
		r.stats = append(r.stats, catalog.stats.find(name.asset))
	}
	for i := range g.catalog.registry.Len() {
		r.tags = append(r.tags, catalog.tagNamed(g.catalog.registry.Name(tags.Tag(i+1))))
	}
	return r
}

func (r *reload) move(e *entity) {
	r.old.stopCoasting(e, e.allAlarms())
	if r.involvesDormancy(e) {
		r.readmit(e)
	} else {
		r.repoint(e)
	}
	r.retag(e)
	r.resume(e, r.pinned)
}

func (r *reload) involvesDormancy(e *entity) bool {
	x := e.extra
	return slices.ContainsFunc(e.instances, func(in instance) bool { return r.effects[in.effect] == nil }) ||
		x != nil && (x.dormant != nil ||
			slices.ContainsFunc(x.stats, func(v storedStat) bool { return r.stats[v.stat.index] == nil }) ||
			slices.ContainsFunc(x.keyed, func(m keyedModifier) bool { return r.stats[m.stat.index] == nil }))
}

// readmit takes the entity through a record, as a load would.
func (r *reload) readmit(e *entity) {
	r.old.capture(&r.record, e)
	r.counts.Instances -= len(e.instances)
	x := e.extras()
	e.instances, x.stats, x.keyed = e.instances[:0], x.stats[:0], x.keyed[:0]
	r.admit(e, r.record.Stats, r.record.Modifiers, r.record.Effects)
}

// repoint is the quick way for an entity all of whose effects and stats stay.
func (r *reload) repoint(e *entity) {
	for i := range e.instances {
		in := &e.instances[i]
		was := r.old.effectOf(in)
		r.redefine(in, terms{was.cooldownMs, was.absorbs, was.deflects}, r.effects[in.effect])
	}
	if x := e.extra; x != nil {
		for i := range x.stats {
			x.stats[i].stat = r.stats[x.stats[i].stat.index]
		}
		for i := range x.keyed {
			x.keyed[i].stat = r.stats[x.keyed[i].stat.index]
		}
	}
}

// resume ends a reload or a restore of an entity, by working out all that follows from its state.
func (g *Engine) resume(e *entity, pinned []storedStat) {
	for _, v := range pinned {
		e.extras().keep(v)
	}
	for _, s := range g.catalog.restless {
		e.extras().keep(storedStat{s, s.initial})
	}
	e.flags |= stale | retimed | changed
	g.settle(e)
	g.checkDeath(e, source{})
	g.finish(e)
}

// terms is the part of a definition that gives an instance's schedule and charges their meaning.
type terms struct {
	cooldownMs        uint64
	absorbs, deflects bool
}

// redefine fits an instance to its effect's definition of today, and counts its load.
func (g *Engine) redefine(in *instance, was terms, now *effect) {
	in.effect, in.stacks = uint16(now.index), min(in.stacks, now.maxStacks)
	if full := in.fullCharges(now); was.absorbs != now.absorbs || was.deflects != now.deflects {
		in.charges = full
	} else {
		in.charges = min(in.charges, full)
	}
	if !now.suspends || len(now.conditions.list) == 0 {
		in.state &^= suspended
	}
	switch {
	case now.cooldownMs == was.cooldownMs:
	case now.cooldownMs == 0:
		in.due, in.slack = 0, 0
	case was.cooldownMs == 0 || g.dueTick(in) > g.now+g.ticks(now.cooldownMs):
		g.startSchedule(in)
	}
	g.counts.Load += now.load(g.rate)
	g.conditional += len(now.conditions.list)
}

func (r *reload) retag(e *entity) {
	own := e.ownsTags()
	set, known := r.sets[e.tags]
	if !known {
		set = &tags.Set{}
		for tag := range e.tags.All() {
			set.Add(r.tags[tag])
		}
	}
	if own {
		e.extra.ownTags = *set
	} else {
		r.sets[e.tags], e.tags = set, set
	}
}

// keep stores a value for a stat that has none.
func (x *extra) keep(v storedStat) {
	if i, found := x.searchStats(v.stat); !found {
		x.stats = slices.Insert(x.stats, i, v)
	}
}
