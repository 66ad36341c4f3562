package living

import (
	"math"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/tags"
)

// Withdraw takes an entity's stats and effects out of the engine, with no event, and appends their record. One that has none appends nothing.
func (b *Binding) Withdraw(out []byte, e ecs.Entity) []byte {
	out, err := b.Engine.AppendRecord(out, e)
	if err == nil {
		b.withdrawing = true
		_ = b.Engine.Despawn(e) // the engine has it
		b.withdrawing = false
		_ = b.Engine.Release(e) // no other operation is under way
	}
	return out
}

// Overloaded reports whether the world has more than twice [Limits.Load], which applying effects cannot cause, but readmitting them can.
func (b *Binding) Overloaded() bool { return b.Engine.Counts().Load > 2*b.limits.Load }

// CheckRecord reports whether [Binding.Readmit] can take the record.
func (b *Binding) CheckRecord(record []byte) (err error) {
	if len(record) > 0 {
		_, err = effects.DescribeRecord(record)
	}
	return err
}

// Readmit gives a withdrawn entity its stats and effects back, from [ecs.Bundle.OnSpawn].
func (b *Binding) Readmit(e ecs.Entity, record []byte) {
	if len(record) > 0 && b.world.Has(e, b.Living) && b.Engine.Restore(e, record) == nil {
		b.agree(e)
	}
}

// PurgeRecord is [effects.Engine.Purge] for the record of a withdrawn entity. One that loses nothing is returned as it is.
func (b *Binding) PurgeRecord(record []byte, chosen func(kind tags.Kind, id string) bool) (rest []byte, purged int, err error) {
	if len(record) == 0 {
		return record, 0, nil
	}
	r, err := effects.DescribeRecord(record)
	if !slices.ContainsFunc(r.Effects, func(in effects.InstanceRecord) bool { return chosen(effects.KindEffect, in.Effect) }) &&
		!slices.ContainsFunc(r.Stats, func(v effects.StatRecord) bool { return chosen(effects.KindStat, v.Stat) }) &&
		!slices.ContainsFunc(r.Modifiers, func(m effects.ModifierRecord) bool { return chosen(effects.KindStat, m.Stat) }) {
		return record, 0, err
	}
	// In an engine of its own it takes the first slot, under a handle that no caster is likely to have.
	const alone = ecs.Entity(math.MaxInt32) << 32
	engine, err := effects.New(b.Engine.Catalog(), effects.Config{TickRate: b.world.TickRate()})
	if err == nil {
		err = engine.Restore(alone, record)
	}
	if err == nil {
		purged, err = engine.Purge(chosen)
	}
	if purged == 0 || err != nil {
		return record, 0, err
	}
	rest, err = engine.AppendRecord(nil, alone)
	return rest, purged, err
}
