package effects

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// Restore spawns an entity from a record, or replaces its state, and fires no hook.
//
// No time has passed for the entity, whatever the tick and the tick rate. What the catalog
// now defines differently is treated as by [Engine.Reload], and what it lacks lies dormant.
// Where the record names its own old handle, as a caster or killer, that becomes target.
// After an error, nothing has changed.
func (g *Engine) Restore(target schema.Entity, record []byte) error {
	r := spareRecords.Get().(*Record)
	defer spareRecords.Put(r)
	d := newDecoder(record)
	if err := d.only(r); err != nil {
		return err
	}
	return g.newRestorer(d).restore(target, r)
}

// Load restores the entities of one segment of a [Snapshot], under their own handles.
// To resume a world, load every segment, in any order, into an engine with the same Seed
// whose StartTick is [Snapshot.Tick]. An error may leave part of the segment loaded.
func (g *Engine) Load(segment []byte) error {
	return g.LoadChecked(segment, func(schema.Entity) error { return nil })
}

// LoadChecked is [Engine.Load] for a segment from other hands. Check may refuse each handle before room is made for it.
func (g *Engine) LoadChecked(segment []byte, check func(schema.Entity) error) error {
	d := newDecoder(segment)
	restorer := g.newRestorer(d)
	for r := new(Record); d.next(r); {
		if err := check(r.Entity); err != nil {
			return err
		}
		if err := restorer.restore(r.Entity, r); err != nil {
			return fmt.Errorf("entity %v: %w", r.Entity, err)
		}
	}
	return d.err
}

// restorer installs the entities of one record or segment.
type restorer struct {
	*Engine
	pinned []storedStat
	// sets lets entities share their tags again. Its keys are encoded lists of names.
	sets map[string]*tags.Set
	key  encoder
}

func (g *Engine) newRestorer(d *decoder) *restorer {
	return &restorer{Engine: g, pinned: g.catalog.pins(d.initial), sets: map[string]*tags.Set{}}
}

// pins returns the old initial value of each stat that has a new one, since entities store only values that differ from it.
func (c *Catalog) pins(initial []StatRecord) (pinned []storedStat) {
	for _, was := range initial {
		if now := c.stats.find(schema.AssetOf(was.Stat)); now != nil && now.initial != fixed(was.Value) {
			pinned = append(pinned, storedStat{now, fixed(was.Value)})
		}
	}
	return pinned
}

func (g *restorer) restore(target schema.Entity, r *Record) error {
	if !validHandle(target) {
		return ErrHandle
	}
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	e := g.makeSlot(target.Index())
	if e.handle != schema.Nobody && e.handle != target {
		return ErrHandle
	}
	g.preserve(target.Index())
	hooks := g.hooks
	defer func() { g.hooks = hooks }()
	if g.hooks = (Hooks{}); e.handle == target {
		g.vacate(e)
	}
	r.adapt(target, int(g.rate))
	g.install(e, r)
	return nil
}

func (g *restorer) install(e *entity, r *Record) {
	g.counts.Entities++
	e.handle, e.model, e.health = r.Entity, r.Model, fixed(r.Health)
	// These two may wrap around in a young world, which their differences from now survive.
	e.spawned, e.lastHit = g.nextRegen-1-uint64(r.Age), never
	if r.WasHit {
		e.lastHit = min(g.lastStep()-uint64(max(r.SinceHit, int64(g.lastStep()-g.now))), never-1)
	}
	if r.Invulnerable {
		e.extras().invulnerable = true
	}
	if r.Dead {
		e.flags, e.extras().death = e.flags|dead, r.Death
	}
	g.installTags(e, r)
	g.admit(e, r.Stats, r.Modifiers, r.Effects)
	g.resume(e, g.pinned)
}

func (g *restorer) installTags(e *entity, r *Record) {
	if len(r.Tags) == 0 && !r.TagsEdited {
		return
	}
	g.key = g.key[:0]
	for _, name := range r.Tags {
		g.key.text(name)
	}
	if e.tags = g.sets[string(g.key)]; e.tags == nil {
		e.tags = &tags.Set{}
		for _, name := range r.Tags {
			e.tags.Add(g.catalog.tagNamed(name))
		}
		g.sets[string(g.key)] = e.tags
	}
	if r.TagsEdited {
		g.editTags(e)
	}
}

// tagNamed registers a tag. Only a name whose hash collides with another's fails, and it then reads as no tag.
func (c *Catalog) tagNamed(name string) tags.Tag {
	tag, _ := c.registry.GetOrCreate(name)
	return tag
}

// admit gives an entity that has no instances and nothing dormant what the catalog defines, and lays the rest dormant.
func (g *Engine) admit(e *entity, stats []StatRecord, modifiers []ModifierRecord, instances []InstanceRecord) {
	var d dormant
	for _, v := range stats {
		if s := g.catalog.stats.find(schema.AssetOf(v.Stat)); s != nil {
			e.extras().keep(storedStat{s, fixed(v.Value)})
		} else {
			d.stats = append(d.stats, v)
		}
	}
	for _, m := range modifiers {
		if s := g.catalog.stats.find(schema.AssetOf(m.Stat)); s != nil {
			x := e.extras()
			x.keyed = append(x.keyed, keyedModifier{m.Key, m.Source, modifier{stat: s, target: m.Target, multiply: m.Multiply, amount: m.Amount}})
		} else {
			d.modifiers = append(d.modifiers, m)
		}
	}
	if cap(e.instances) < len(instances) {
		e.instances = make([]instance, 0, len(instances))
	}
	for i := range instances {
		if f := g.catalog.effects.find(schema.AssetOf(instances[i].Effect)); f != nil {
			e.instances = append(e.instances, g.thaw(&instances[i], f))
		} else {
			d.instances = append(d.instances, dormantInstance{instances[i], len(e.instances)})
		}
	}
	slices.SortFunc(d.stats, func(a, b StatRecord) int { return cmp.Compare(a.Stat, b.Stat) })
	e.setDormant(d)
}

// thaw makes an instance of f from a record, and counts it.
func (g *Engine) thaw(r *InstanceRecord, f *effect) instance {
	in := instance{
		expiry: never, caster: r.Caster, stacks: r.Stacks, magnitude: r.Magnitude, charges: fixed(r.Charges),
		duration: toUint48(uint64(min(r.Duration, maxTicksLeft))), slack: r.Owed, due: uint32(r.OwedLater),
		cycles: r.Cycles, sinceLatest: r.SinceLatest, cumulative: r.Cumulative, born: r.Seed,
		state: instanceState(bit(r.Suspended, uint64(suspended)) | bit(r.WindingDown, uint64(winding)) | bit(r.Fresh, uint64(fresh))),
	}
	if !r.Infinite {
		in.expiry = uint64(max(int64(g.lastStep())+min(r.TicksLeft, maxTicksLeft+1), 0))
	}
	if r.CooldownMs > 0 {
		// The wait is at most one cooldown, counted from the tick after the last step.
		wait := min(r.NextCycle, int64(min(g.ticks(uint64(r.CooldownMs))+1, math.MaxInt32))*1000)
		ticks := (wait + 999) / 1000
		in.due, in.slack = uint32(g.lastStep()+uint64(ticks)), uint16(ticks*1000-wait)
	}
	g.counts.Instances++
	g.redefine(&in, terms{uint64(r.CooldownMs), r.Absorbs, r.Deflects}, f)
	return in
}

// adapt moves a record to another handle and tick rate.
func (r *Record) adapt(handle schema.Entity, tickRate int) {
	rehandle := func(who *schema.Entity) {
		if *who == r.Entity && *who != schema.Nobody {
			*who = handle
		}
	}
	// Times are rounded up to whole ticks, like those of definitions.
	retime := func(n *int64, limit int64) {
		if *n > 0 && tickRate != r.TickRate {
			*n = min((*n*int64(tickRate)+int64(r.TickRate)-1)/int64(r.TickRate), limit)
		}
	}
	rehandle(&r.Death.Killer)
	retime(&r.Age, maxRecordTicks)
	retime(&r.SinceHit, maxRecordTicks)
	for i := range r.Effects {
		in := &r.Effects[i]
		rehandle(&in.Caster)
		retime(&in.TicksLeft, maxTicksLeft)
		retime(&in.Duration, maxTicksLeft)
		retime(&in.NextCycle, maxNextCycle)
	}
	r.Entity, r.TickRate = handle, tickRate
}
