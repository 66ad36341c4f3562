package effects

import (
	"cmp"
	"slices"
	"sync"

	"github.com/modhost/modhost/schema"
)

var spareRecords = sync.Pool{New: func() any { return new(Record) }}

// AppendRecord appends an entity's whole state to out, for [Engine.Restore].
func (g *Engine) AppendRecord(out []byte, target schema.Entity) ([]byte, error) {
	return g.appendRecord(out, target, false)
}

// AppendOwnerRecord appends what the entity's own player needs for [Predictor.Reconcile].
// It leaves out casters, the killer, dormant data, the names of keyed modifiers,
// and the tags that no built-in condition tests. It allocates nothing.
func (g *Engine) AppendOwnerRecord(out []byte, target schema.Entity) ([]byte, error) {
	return g.appendRecord(out, target, true)
}

func (g *Engine) appendRecord(out []byte, target schema.Entity, forOwner bool) ([]byte, error) {
	e := g.find(target)
	if e == nil {
		return out, ErrGone
	}
	r := spareRecords.Get().(*Record)
	defer spareRecords.Put(r)
	w := encoder(out)
	if forOwner {
		g.captureForOwner(r, e)
		w.header(g.rate, nil)
	} else {
		g.capture(r, e)
		w.header(g.rate, g.catalog.initial)
	}
	w.entity(r)
	return w, nil
}

// capture describes all of an entity in r, reusing its storage.
func (g *Engine) capture(r *Record, e *entity) {
	g.captureAwake(r, e)
	for tag := range e.tags.All() {
		r.Tags = append(r.Tags, g.catalog.registry.Name(tag))
	}
	slices.Sort(r.Tags)
	r.TagsEdited = e.ownsTags()
	if d := e.dormant(); d != nil {
		r.Stats, r.Modifiers = append(r.Stats, d.stats...), append(r.Modifiers, d.modifiers...)
		slices.SortFunc(r.Modifiers, func(a, b ModifierRecord) int { return cmp.Compare(a.Key, b.Key) })
		for i, s := range d.instances {
			r.Effects = slices.Insert(r.Effects, min(s.older+i, len(r.Effects)), s.InstanceRecord)
		}
	}
}

func (g *Engine) captureForOwner(r *Record, e *entity) {
	g.captureAwake(r, e)
	r.Entity, r.Death.Killer = schema.Nobody, schema.Nobody
	for i := range r.Effects {
		r.Effects[i].Caster = schema.Nobody
	}
	for i := range r.Modifiers {
		r.Modifiers[i].Key, r.Modifiers[i].Source = schema.Asset(i), 0
	}
	for tag := range e.tags.All() {
		if g.catalog.tested.Has(tag) {
			r.Tags = append(r.Tags, g.catalog.registry.Name(tag))
		}
	}
}

// captureAwake describes all but the tags and what is dormant.
func (g *Engine) captureAwake(r *Record, e *entity) {
	*r = r.emptied()
	r.Entity, r.Model, r.Health, r.Dead = e.handle, e.model, Millionths(e.health), e.is(dead)
	r.Age = min(int64(g.nextRegen-1-e.spawned), maxRecordTicks)
	if r.WasHit = e.lastHit != never; r.WasHit {
		r.SinceHit = min(int64(g.lastStep()-e.lastHit), maxRecordTicks)
	}
	for in := range g.snapshots(e) {
		r.Effects = append(r.Effects, g.freeze(&in))
	}
	x := e.extra
	if x == nil {
		return
	}
	r.Invulnerable, r.Death = x.invulnerable, x.death
	for _, v := range x.stats {
		r.Stats = append(r.Stats, v.record())
	}
	for i := range x.keyed {
		r.Modifiers = append(r.Modifiers, x.keyed[i].record())
	}
}

// lastStep is what a record's times count from. An entity thus gets the same
// number of steps in whichever part of a tick it leaves and returns.
func (g *Engine) lastStep() uint64 { return g.nextStep - 1 }

func (v storedStat) record() StatRecord { return StatRecord{v.stat.id, Millionths(v.value)} }

func (m *keyedModifier) record() ModifierRecord {
	return ModifierRecord{m.key, m.source, m.stat.id, m.target, m.multiply, m.amount}
}

// freeze describes an instance that is not coasting.
func (g *Engine) freeze(in *instance) InstanceRecord {
	f := g.effectOf(in)
	r := InstanceRecord{
		Effect: f.id, Caster: in.caster, Stacks: in.stacks, Magnitude: in.magnitude, Charges: Millionths(in.charges),
		Duration: int64(in.duration.get()), CooldownMs: int64(f.cooldownMs), Absorbs: f.absorbs, Deflects: f.deflects,
		Cycles: in.cycles, SinceLatest: in.sinceLatest, Cumulative: in.cumulative, Seed: in.born,
		Infinite: in.expiry == never, Suspended: in.state&suspended != 0, WindingDown: in.state&winding != 0, Fresh: in.state&fresh != 0,
	}
	if !r.Infinite {
		r.TicksLeft = max(int64(in.expiry-g.lastStep()), -maxRecordTicks)
	}
	if f.cooldownMs > 0 {
		r.NextCycle = max(int64(g.dueTick(in)-g.lastStep())*1000-int64(in.slack), minNextCycle)
	} else {
		r.Owed, r.OwedLater = in.slack, uint16(in.due)
	}
	return r
}
