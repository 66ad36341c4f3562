package effects

import (
	"iter"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

const pageSize = 256

// entity is two cache lines. The first is all that a plain periodic hit touches.
type entity struct {
	clock
	flags   entityFlags
	health  fixed
	lastHit uint64 // never, until a hit lowers Health

	instances []instance    // oldest first
	handle    schema.Entity // nobody in a free slot
	spawned   uint64
	model     schema.Asset
	tags      *tags.Set // the spawner's, until an edit copies it to extra.ownTags
	extra     *extra
}

// extra is what most entities do without. A slot keeps it for its next entity.
type extra struct {
	stats        []storedStat    // by stat index
	keyed        []keyedModifier // by key
	ownTags      tags.Set
	dormant      *dormant
	counted      int // the four together, as of the last recount
	death        DeathRecord
	invulnerable bool // whatever its effects

	// These are derived from the instances and keyed modifiers.
	modified    []modifiedStat // by stat index
	resistances []resistance   // summed, one for each cause
	granted     tags.Set
	movement    Movement
}

type entityFlags uint16

const (
	dead     entityFlags = 1 << iota
	affected             // it has instances, so its clock is set

	// These are derived from the instances and keyed modifiers.
	invulnerable
	resistant   // an active instance has resistances
	charged     // an active instance is a shield or guard
	floored     // the minimum of Health is modified
	immunised   // an active instance has an Immunity
	conditional // an instance has conditions
	volatile    // and they must be judged on every tick

	// These last for one operation, and say what [Engine.finish] must do.
	stale   // derive again
	retimed // drop ended instances and set the alarms
	changed // judge conditions and regeneration again

	derivedFlags = invulnerable | resistant | charged | floored | immunised | conditional | volatile
)

func (e *entity) is(flags entityFlags) bool { return e.flags&flags != 0 }

func (e *entity) extras() *extra {
	if e.extra == nil {
		e.extra = &extra{movement: unhindered}
	}
	return e.extra
}

func (g *Engine) slot(index uint32) *entity { return &g.pages[index/pageSize][index%pageSize] }

// find returns nil for a handle that is stale or made up.
func (g *Engine) find(handle schema.Entity) *entity {
	page := int(handle.Index() / pageSize)
	if page >= len(g.pages) || g.pages[page] == nil || handle == schema.Nobody {
		return nil
	}
	if e := g.slot(handle.Index()); e.handle == handle {
		return e
	}
	return nil
}

// Spawn describes a new entity. The zero value gives every stat its initial value.
type Spawn struct {
	Stats []InitialStat
	Model schema.Asset
	// Tags are from the catalog's registry. The set is shared, not copied: do not change it afterwards.
	Tags *tags.Set
}

// InitialStat replaces a stat's initial value for one spawn.
type InitialStat struct {
	Stat  schema.Asset
	Value float64
}

// Spawn gives an entity every stat. The caller chooses the handle, and should
// keep slot indices dense. An entity whose Health starts at its minimum dies at once.
func (g *Engine) Spawn(handle schema.Entity, spawn Spawn) error {
	if !validHandle(handle) {
		return ErrHandle
	}
	for _, s := range spawn.Stats {
		if g.catalog.stats.find(s.Stat) == nil {
			return ErrUnknownStat
		}
		if !within(s.Value, -MaxValue, MaxValue) {
			return ErrAmount
		}
	}
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	e := g.makeSlot(handle.Index())
	if e.handle != schema.Nobody {
		return ErrHandle
	}
	g.preserve(handle.Index())
	*e = entity{
		instances: e.instances, extra: e.extra, flags: changed,
		handle: handle, spawned: g.now, lastHit: never,
		health: g.catalog.health.initial, model: spawn.Model, tags: spawn.Tags,
	}
	g.counts.Entities++
	for _, s := range g.catalog.restless {
		e.extras().stats = append(e.extras().stats, storedStat{s, s.initial})
	}
	for _, initial := range spawn.Stats {
		s := g.catalog.stats.find(initial.Stat)
		e.store(s, s.base.clamp(toFixed(initial.Value)))
	}
	g.checkDeath(e, source{})
	g.finish(e)
	return nil
}

func validHandle(handle schema.Entity) bool {
	return handle != schema.Nobody && !handle.Provisional() && handle.Index() < MaxEntities
}

func (g *Engine) makeSlot(index uint32) *entity {
	page := int(index / pageSize)
	if page >= len(g.pages) {
		g.pages = append(g.pages, make([]*[pageSize]entity, page+1-len(g.pages))...)
		g.changes = append(g.changes, make(Changes, len(g.pages)*pageSize/64-len(g.changes))...)
		g.stepWheel.grow(len(g.pages) * pageSize)
		if g.catalog.regenerates {
			g.regenWheel.grow(len(g.pages) * pageSize)
		}
	}
	if g.pages[page] == nil {
		g.pages[page] = new([pageSize]entity)
	}
	return g.slot(index)
}

// Despawn removes an entity with its effects. Effects that it cast on others stay.
func (g *Engine) Despawn(target schema.Entity) error {
	return g.edit(target, func(e *entity) error {
		g.markChanged(target.Index())
		g.vacate(e)
		return nil
	})
}

func (g *Engine) vacate(e *entity) {
	g.endAll(e, Despawned)
	if x := e.extra; x != nil {
		x.stats, x.keyed = x.stats[:0], x.keyed[:0]
		x.dormant, x.death, x.invulnerable = nil, DeathRecord{}, false
		x.ownTags.Clear()
		x.clearDerived()
		g.recount(x)
	}
	*e = entity{instances: e.instances[:0], extra: e.extra}
	g.counts.Entities--
}

// Has reports whether the entity has been spawned here and not despawned.
func (g *Engine) Has(target schema.Entity) bool { return g.find(target) != nil }

// Entities yields every entity, in the order of their slots.
func (g *Engine) Entities() iter.Seq[schema.Entity] {
	return func(yield func(schema.Entity) bool) {
		for _, page := range g.pages {
			for i := 0; page != nil && i < pageSize; i++ {
				if handle := page[i].handle; handle != schema.Nobody && !yield(handle) {
					return
				}
			}
		}
	}
}
