package living

import (
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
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
