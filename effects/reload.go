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
// effect that has gone are removed, and so are the values and modifiers of a stat
// that has. After an error, nothing has changed.
func (g *Engine) Reload(catalog *Catalog, maxLoad uint64) error {
	timings, err := timingsAt(g.rate, catalog)
	if err != nil {
		return err
	}
	if g.nextRegen == g.now {
		return ErrBusy
	}
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	r := g.planReload(catalog)
	for handle := range g.Entities() {
		r.leaveOld(g.find(handle))
	}
	g.catalog, g.timings, g.maxLoad = catalog, timings, cmp.Or(maxLoad, defaultMaxLoad)
	g.jury, g.batch, g.stirred = jury{dockets: make([]docket, len(catalog.customs.items))}, hitBatch{}, nil
	g.counts.Load, g.conditional = 0, 0
	if catalog.regenerates {
		g.regenWheel.grow(len(g.pages) * pageSize)
	}
	for handle, from := range g.deaths {
		g.deaths[handle] = r.source(from)
	}
	for handle := range g.Entities() {
		r.enterNew(g.find(handle))
		g.markChanged(handle.Index())
	}
	return nil
}

// reload maps what the old catalog compiled to the new, with nil for what has gone.
type reload struct {
	*Engine
	old     *Catalog
	effects []*effect
	stats   []*stat
	tags    []tags.Tag
	// sets holds the new form of each set of tags that entities share.
	sets map[*tags.Set]*tags.Set
	// pinned holds the old initial value of each stat that has a new one, since entities store only values that differ from it.
	pinned []storedStat
}

func (g *Engine) planReload(catalog *Catalog) *reload {
	r := &reload{Engine: g, old: g.catalog, tags: []tags.Tag{0}, sets: map[*tags.Set]*tags.Set{nil: nil}}
	for _, name := range r.old.effects.names {
		r.effects = append(r.effects, catalog.effects.find(name.asset))
	}
	for i, name := range r.old.stats.names {
		was, now := &r.old.stats.items[i], catalog.stats.find(name.asset)
		r.stats = append(r.stats, now)
		if now != nil && !now.isHealth && now.initial != was.initial {
			r.pinned = append(r.pinned, storedStat{now, was.initial})
		}
	}
	for i := range r.old.registry.Len() {
		// Only a name whose hash collides with a new one fails, and it then reads as no tag.
		tag, _ := catalog.registry.GetOrCreate(r.old.registry.Name(tags.Tag(i + 1)))
		r.tags = append(r.tags, tag)
	}
	return r
}

// leaveOld does what needs the old definitions.
func (r *reload) leaveOld(e *entity) {
	r.stopCoasting(e, e.allAlarms())
	for in := range r.present(e) {
		if r.effects[in.effect] == nil {
			r.end(e, in, Removed)
		}
	}
	e.instances = slices.DeleteFunc(e.instances, func(in instance) bool { return in.state&ended != 0 })
}

func (r *reload) enterNew(e *entity) {
	for i := range e.instances {
		in := &e.instances[i]
		r.redefine(in, &r.old.effects.items[in.effect], r.effects[in.effect])
	}
	r.retag(e)
	r.restat(e)
	e.flags |= stale | retimed | changed
	r.settle(e)
	r.checkDeath(e, source{})
	r.finish(e)
}

func (r *reload) redefine(in *instance, was, now *effect) {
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
	case was.cooldownMs == 0 || r.dueTick(in) > r.now+r.ticks(now.cooldownMs):
		r.startSchedule(in)
	}
	r.counts.Load += now.load(r.rate)
	r.conditional += len(now.conditions.list)
}

func (r *reload) retag(e *entity) {
	own := e.extra != nil && e.tags == &e.extra.ownTags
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

func (r *reload) restat(e *entity) {
	if x := e.extra; x != nil {
		for i := range x.stats {
			x.stats[i].stat = r.stats[x.stats[i].stat.index]
		}
		for i := range x.keyed {
			x.keyed[i].stat = r.stats[x.keyed[i].stat.index]
		}
		x.stats = slices.DeleteFunc(x.stats, func(v storedStat) bool { return v.stat == nil })
		x.keyed = slices.DeleteFunc(x.keyed, func(m keyedModifier) bool { return m.stat == nil })
	}
	for _, v := range r.pinned {
		e.extras().keep(v)
	}
	for _, s := range r.catalog.restless {
		e.extras().keep(storedStat{s, s.initial})
	}
}

// keep stores a value for a stat that has none.
func (x *extra) keep(v storedStat) {
	if i, found := x.searchStats(v.stat); !found {
		x.stats = slices.Insert(x.stats, i, v)
	}
}

func (r *reload) source(from source) source {
	if from.effect != nil {
		from.effect = r.effects[from.effect.index]
	}
	if from.cause != nil {
		from.cause = r.catalog.causes.find(from.cause.asset)
	}
	return from
}
