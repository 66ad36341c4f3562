// Package living joins the effects engine to an ECS world and to mods. An entity
// has stats and effects while it has the component Living; commands for it are
// actions that land in order with the ECS's own; and what the engine reports
// comes back as events.
package living

import (
	"errors"
	"reflect"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

// Config sets up a [Binding].
type Config struct {
	Seed uint64
	// Name gives the id behind a reference, or "".
	Name func(schema.Asset) string
	// Definer gives the id of the mod that supplies an effect or a condition, or "".
	Definer func(id string, isCondition bool) string
}

// Limits bound the whole world's effects.
type Limits struct {
	// Entries counts the effects, modifiers, changed stats and own tags of all entities.
	Entries int
	// Load is MaxLoad of [effects.Config].
	Load uint64
}

// Binding keeps a world and an engine in step.
type Binding struct {
	// Engine is nil until [Binding.Start].
	Engine *effects.Engine
	Living ecs.Component[abi.Living]
	Dead   ecs.Component[abi.Dead]
	// Withdrawn counts the entries of entities that are out of the world, which still take their share of [Limits.Entries].
	Withdrawn int
	// PlayerOf gives the player whose entity this is or last was, or none.
	PlayerOf func(ecs.Entity) abi.PlayerID

	world        *ecs.World
	config       Config
	limits       Limits
	player       ecs.Component[abi.Player]
	activity     ecs.Component[abi.Activity]
	invulnerable ecs.Component[abi.Invulnerable]
	// actions holds an *action[Command] for each type of command.
	actions map[reflect.Type]any
	commit  commit
	events  events
	// unsynced lists the entities whose component Dead may be out of date.
	unsynced []ecs.Entity
	// withdrawing is set while an entity's effects are leaving with it, rather than ending.
	withdrawing bool
}

// New prepares a binding for a world that has the types of [abi.Builtins].
func New(world *ecs.World, config Config) (*Binding, error) {
	b := &Binding{world: world, config: config, actions: map[reflect.Type]any{}, PlayerOf: func(ecs.Entity) abi.PlayerID { return 0 }}
	err := errors.Join(b.Living.Bind(world), b.Dead.Bind(world), b.player.Bind(world), b.activity.Bind(world),
		b.invulnerable.Bind(world), b.events.bind(world), b.defineActions())
	return b, err
}

// Start makes the engine. Call it after [ecs.World.Start], when it is known which events have handlers.
func (b *Binding) Start(catalog *effects.Catalog, limits Limits) (err error) {
	b.limits = limits
	if b.Engine, err = b.newEngine(catalog); err != nil {
		return err
	}
	b.world.OnCommit(ecs.CommitHook{Preview: b.preview, Before: b.beforeCommit, After: b.afterCommit})
	b.world.Watch(b.Living, b.livingChanged)
	b.world.Watch(b.invulnerable, b.invulnerableChanged)
	b.enlivenAll()
	return nil
}

// Reload changes the definitions, once the world has adopted the systems that go with them.
func (b *Binding) Reload(catalog *effects.Catalog, limits Limits) error {
	b.limits = limits
	b.Engine.SetHooks(b.hooks())
	return b.Engine.Reload(catalog, limits.Load)
}

func (b *Binding) livingChanged(e ecs.Entity, reason ecs.Reason) {
	if reason.Added() {
		b.Enliven(e, effects.Spawn{})
		return
	}
	// The engine lacks an entity only if it refused the spawn.
	_ = b.Engine.Despawn(e)
	if reason == ecs.ReasonDetach {
		b.unsynced = append(b.unsynced, e)
	}
}

// Enliven gives a new entity its stats, model and tags, from [ecs.Bundle.OnSpawn].
// An entity whose slot is beyond [effects.MaxEntities] goes without.
func (b *Binding) Enliven(e ecs.Entity, spawn effects.Spawn) {
	if !b.Engine.Has(e) && b.Engine.Spawn(e, spawn) == nil && b.world.Has(e, b.invulnerable) {
		b.invulnerableChanged(e, ecs.ReasonSpawn)
	}
}

// Step runs the effect step and regeneration of the tick in progress.
func (b *Binding) Step() {
	b.Engine.Step()
	b.Settle()
	b.Engine.Regenerate()
	b.Settle()
}

// Settle marks the dead, and delivers the events that are waiting.
func (b *Binding) Settle() {
	b.syncDead()
	b.world.Settle()
}

// syncDead does what the engine's hooks cannot, as they run in the middle of other work.
func (b *Binding) syncDead() {
	for _, e := range b.unsynced {
		// An entity that has gone since needs nothing.
		if death, dead := b.Engine.Death(e); dead {
			_ = b.Dead.Set(b.world, e, abi.Dead{Tick: b.world.Now(), Killer: death.Killer})
		} else {
			_ = b.world.Remove(e, b.Dead)
		}
	}
	b.unsynced = b.unsynced[:0]
}

// surroundings answers the engine's questions about entities from their components.
type surroundings struct{ *Binding }

func (s surroundings) Exists(e ecs.Entity) bool { return s.world.Alive(e) }

func (s surroundings) Player(e ecs.Entity) (gameMode schema.Asset, isPlayer bool) {
	if !s.world.Has(e, s.player) {
		return 0, false
	}
	player, _ := s.player.Of(s.world, e)
	return player.GameMode.Asset(), true
}

func (s surroundings) Flags(e ecs.Entity) (flags effects.Flags) {
	if !s.world.Has(e, s.activity) {
		return 0
	}
	a, _ := s.activity.Of(s.world, e)
	return effects.FlagsOf(a.Sprinting, a.Gliding, a.Charging, a.Wielding, a.Suffocating, a.RegenHealth)
}
