package living

import (
	"fmt"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/tags"
)

const fuelPerExplanation = 5000

// Serve lets mods give commands for effects, stats and tags, and look them up.
func (b *Binding) Serve(rt *guest.Runtime, patterns *tags.Catalog) {
	b.serveCommands(rt)
	guest.HandleOne(rt, b.readStat)
	guest.HandleMany(rt, b.explainStat)
	guest.HandleOne(rt, b.readEffect)
	guest.HandleMany(rt, b.listEffects)
	guest.HandleOne(rt, func(c *guest.Call, _ *abi.ReadMovement, entities []ecs.Entity, counts []uint32, rows []abi.Movement) error {
		return guest.Each(entities, counts, rows, func(e ecs.Entity) (abi.Movement, bool) { return movement(b.Engine.Movement(e)), c.Tick.Alive(e) })
	})
	guest.HandleOne(rt, func(_ *guest.Call, r *abi.AbilityLocked, entities []ecs.Entity, counts []uint32, _ []struct{}) error {
		ability := effects.Ability(r.Ability.String())
		if ability == 0 {
			return fmt.Errorf("asked about the ability %q, which does not exist", r.Ability.String())
		}
		return guest.Which(entities, counts, func(e ecs.Entity) bool { return b.Engine.Movement(e).Abilities&ability != 0 })
	})
	guest.HandleOne(rt, func(_ *guest.Call, _ *abi.ReadModel, entities []ecs.Entity, counts []uint32, rows []abi.Appearance) error {
		return guest.Each(entities, counts, rows, func(e ecs.Entity) (abi.Appearance, bool) {
			model := b.Engine.Model(e)
			return abi.Appearance{Model: abi.ModelID(model.Asset), Scale: model.Scale}, b.Engine.Has(e)
		})
	})
	guest.HandleOne(rt, func(_ *guest.Call, r *abi.HasTag, entities []ecs.Entity, counts []uint32, _ []struct{}) error {
		tag := b.tag(r.Tag)
		return guest.Which(entities, counts, func(e ecs.Entity) bool { return b.Engine.HasTag(e, tag) })
	})
	guest.HandleOne(rt, func(_ *guest.Call, r *abi.MatchesPattern, entities []ecs.Entity, counts []uint32, _ []struct{}) error {
		pattern := patterns.Pattern(abi.Asset(r.Pattern))
		if pattern == nil {
			return badLookup(b.unknown(tags.KindPattern, abi.Asset(r.Pattern)))
		}
		return guest.Which(entities, counts, func(e ecs.Entity) bool { return b.Engine.Has(e) && pattern.Matches(b.Engine.Tags(e)) })
	})
}

func badLookup(err error) error { return fmt.Errorf("made a bad look-up (%w)", err) }

func (b *Binding) readStat(_ *guest.Call, r *abi.ReadStat, entities []ecs.Entity, counts []uint32, rows []abi.StatValue) error {
	if err := b.known(effects.KindStat, abi.Asset(r.Stat)); err != nil {
		return badLookup(err)
	}
	return guest.Each(entities, counts, rows, func(e ecs.Entity) (abi.StatValue, bool) {
		stat, err := b.Engine.Stat(e, abi.Asset(r.Stat))
		return abi.StatValue{Value: stat.Value, Min: stat.Min, Max: stat.Max}, err == nil
	})
}

func (b *Binding) explainStat(c *guest.Call, r *abi.ExplainStat, e *ecs.Entity) error {
	if err := b.known(effects.KindStat, abi.Asset(r.Stat)); err != nil {
		return badLookup(err)
	}
	if text, err := b.ExplainStat(*e, abi.Asset(r.Stat)); err == nil {
		guest.Answer(c, []byte(text)...)
	}
	return c.Charge(fuelPerExplanation * (1 + b.Engine.Entries(*e)))
}

func (b *Binding) readEffect(c *guest.Call, r *abi.ReadEffect, entities []ecs.Entity, counts []uint32, rows []abi.EffectState) error {
	if err := b.known(effects.KindEffect, abi.Asset(r.Effect)); err != nil {
		return badLookup(err)
	}
	searched := 0
	for _, e := range entities {
		searched += b.Engine.Entries(e)
	}
	if err := c.Charge(searched); err != nil {
		return err
	}
	return guest.Each(entities, counts, rows, func(e ecs.Entity) (abi.EffectState, bool) {
		instance, ok := b.Engine.Instance(e, abi.Asset(r.Effect))
		return effectState(&instance), ok
	})
}

var instanceLists = sync.Pool{New: func() any { return new([]effects.Instance) }}

func (b *Binding) listEffects(c *guest.Call, _ *abi.ListEffects, e *ecs.Entity) error {
	list := instanceLists.Get().(*[]effects.Instance)
	defer instanceLists.Put(list)
	*list = b.Engine.AppendInstances((*list)[:0], *e)
	for i := range *list {
		guest.Answer(c, effectState(&(*list)[i]))
	}
	return c.Charge(len(*list) * fuelPerEntry)
}

func effectState(i *effects.Instance) abi.EffectState {
	return abi.EffectState{
		Effect: abi.EffectID(i.Effect), Caster: i.Caster, TicksLeft: i.TicksLeft, Magnitude: i.Magnitude,
		Charges: i.Charges, Stacks: uint32(i.Stacks), Infinite: i.Infinite, Suspended: i.Suspended,
	}
}

func movement(m effects.Movement) abi.Movement {
	locked := func(lock effects.Locks) bool { return m.Locks&lock != 0 }
	return abi.Movement{
		Speed: m.Speed, Knockback: m.Knockback, Invulnerable: m.Invulnerable,
		ForwardLocked: locked(effects.LockForward), BackwardLocked: locked(effects.LockBackward),
		LeftLocked: locked(effects.LockLeft), RightLocked: locked(effects.LockRight),
		SprintLocked: locked(effects.LockSprint), JumpLocked: locked(effects.LockJump), CrouchLocked: locked(effects.LockCrouch),
	}
}
