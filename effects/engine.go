package effects

import (
	"cmp"
	"fmt"
	"math"

	"github.com/modhost/modhost/schema"
)

// Config sets up an [Engine]. The zero value is valid.
type Config struct {
	// TickRate is the number of ticks in a second. Default: 30.
	TickRate int
	// Seed decides random damage and scales.
	Seed uint64
	// StartTick is the first value of [Engine.Now].
	StartTick uint64
	// World answers for what the engine does not hold. If it is nil, nobody is
	// a player, no flag is set, and only the engine's own entities exist.
	World World
	// MaxLoad is the [Counts.Load] beyond which new instances are refused. Default: 50 million.
	MaxLoad uint64
}

const (
	defaultMaxLoad = 50_000_000
	maxStartTick   = 1 << 62
)

// World is what the engine needs to know about entities from its host.
type World interface {
	// Exists reports whether a caster or attacker is still there. It need not have stats.
	Exists(schema.Entity) bool
	// Player reports whether the entity is a player, and the hash of its game mode's name.
	Player(schema.Entity) (gameMode schema.Asset, isPlayer bool)
	Flags(schema.Entity) Flags
}

// Flags are states of an entity that conditions of the same names test.
type Flags uint8

// The flags.
const (
	Sprinting Flags = 1 << iota
	Gliding
	Charging
	Wielding
	Suffocating
	RegenHealth
)

// Counts measures an engine, so that a host can limit its callers and charge them.
type Counts struct {
	Entities, Instances int
	// Extras is the keyed modifiers, changed stats, own tags and dormant data of all entities.
	Extras int
	// Load is the hits and stat changes that periodic instances make in a second,
	// and a quarter of the conditions that are judged on every tick.
	Load uint64
	// Visits counts the entities that steps and regeneration have looked at. It is no part of the state.
	Visits uint64
}

// Engine holds the stats, effects and tags of a world's entities. Methods that
// only read may run side by side; those that change it need it to themselves.
type Engine struct {
	catalog *Catalog
	timings []timing // by effect
	world   World
	hooks   Hooks
	rate    uint64
	seed    uint64
	maxLoad uint64

	now uint64
	// nextStep and nextRegen are the ticks whose Step and Regenerate come next: now, or now+1.
	nextStep, nextRegen uint64

	pages   []*[pageSize]entity
	counts  Counts
	changes Changes
	// conditional counts the conditions of all instances, so that a step can skip their phase.
	conditional           int
	stepWheel, regenWheel wheel
	// saving holds the snapshots that may not have been encoded yet.
	saving []*Snapshot
	// prediction is nil on a server.
	prediction *prediction

	// The rest is scratch, and holds nothing between calls.
	busy    bool
	due     []uint32
	jury    jury
	batch   hitBatch
	stirred []*stat
	visits  [2][chunkSize]visit
	touched uint64
}

// timing is an effect's times at the engine's tick rate, and all that the fast path needs of it.
type timing struct {
	// The cooldown is wholeTicks and thousandths of a tick.
	wholeTicks  uint32
	thousandths uint16
	periodic    bool
	// plain is set if a cycle is at most one hit, of damage × stacks × magnitude, and at most one falls in a tick.
	plain      bool
	damage     float64
	unitDamage fixed // damage, rounded
}

// New returns an engine with no entities.
func New(catalog *Catalog, config Config) (*Engine, error) {
	rate := cmp.Or(config.TickRate, 30)
	if rate < 1 || rate > MaxTickRate {
		return nil, invalid("the tick rate is %d; use 1 to %d", rate, MaxTickRate)
	}
	if config.StartTick > maxStartTick {
		return nil, invalid("the start tick is %d; use at most 2^62", config.StartTick)
	}
	g := &Engine{
		catalog: catalog, world: config.World, rate: uint64(rate), seed: config.Seed,
		maxLoad: cmp.Or(config.MaxLoad, defaultMaxLoad),
		now:     config.StartTick, nextStep: config.StartTick + 1, nextRegen: config.StartTick + 1,
		jury: jury{dockets: make([]docket, len(catalog.customs.items))},
	}
	var err error
	if g.timings, err = timingsAt(g.rate, catalog); err != nil {
		return nil, err
	}
	return g, nil
}

func timingsAt(rate uint64, catalog *Catalog) (timings []timing, err error) {
	for i := range catalog.effects.items {
		f := &catalog.effects.items[i]
		period := f.cooldownMs * rate
		if period/1000 >= math.MaxInt32 {
			return nil, fmt.Errorf("effect %q: the cooldown is over 2^31 ticks at %d ticks a second; shorten it", f.id, rate)
		}
		t := timing{wholeTicks: uint32(period / 1000), thousandths: uint16(period % 1000), periodic: period > 0}
		t.plain = t.wholeTicks > 0 && len(f.hits) <= 1 && len(f.changes) == 0 && !f.perCycle &&
			f.sequenceStep == 0 && f.sequenceMin <= 1 && f.spread == 0
		if len(f.hits) == 1 {
			t.damage, t.unitDamage = f.hits[0].amount, toFixed(f.hits[0].amount)
		}
		timings = append(timings, t)
	}
	return timings, nil
}

// Catalog returns the engine's definitions.
func (g *Engine) Catalog() *Catalog { return g.catalog }

// Now returns the tick in progress, or between ticks the last finished one.
func (g *Engine) Now() uint64 { return g.now }

// TickRate returns the number of ticks in a second.
func (g *Engine) TickRate() int { return int(g.rate) }

// Seed returns [Config.Seed].
func (g *Engine) Seed() uint64 { return g.seed }

// Counts returns the engine's size and effort, in constant time.
func (g *Engine) Counts() Counts { return g.counts }

// BeginTick starts the next tick. What is applied from here to [Engine.Step]
// is first stepped on the tick after. If the last tick was left unfinished, it
// is finished first.
func (g *Engine) BeginTick() {
	g.Regenerate()
	g.now++
}

// Tick runs a whole tick: BeginTick, Step and Regenerate.
func (g *Engine) Tick() {
	g.BeginTick()
	g.Regenerate()
}

func (g *Engine) ticks(ms uint64) uint64 { return (ms*g.rate + 999) / 1000 }

// enter keeps hooks and conditions from changing the engine under the call that runs them.
func (g *Engine) enter() error {
	if g.busy {
		return ErrBusy
	}
	g.busy = true
	return nil
}

func (g *Engine) leave() { g.busy = false }

// mustEnter is for the tick, which only the host's own code can call.
func (g *Engine) mustEnter() {
	if err := g.enter(); err != nil {
		panic(err)
	}
}

// edit runs one whole operation on an entity.
func (g *Engine) edit(target schema.Entity, operation func(*entity) error) error {
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	e := g.find(target)
	if e == nil {
		return ErrGone
	}
	g.preserve(target.Index())
	err := operation(e)
	g.finish(e)
	return err
}

// existing returns the entity, or nobody if it is gone.
func (g *Engine) existing(who schema.Entity) schema.Entity {
	if g.find(who) != nil || who != schema.Nobody && g.world != nil && g.world.Exists(who) {
		return who
	}
	return schema.Nobody
}
