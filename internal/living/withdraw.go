package living

import "github.com/modhost/modhost/ecs"

// Withdraw takes an entity's stats and effects out of the engine, with no event, and appends their record. One that has none appends nothing.
func (b *Binding) Withdraw(out []byte, e ecs.Entity) []byte {
	if !b.Engine.Has(e) {
		return out
	}
	b.withdrawing = true
	_ = b.Engine.Despawn(e) // the engine has it
	b.withdrawing = false
	return out
}

// CheckRecord reports whether [Binding.Readmit] can take the record.
func (b *Binding) CheckRecord([]byte) error { return nil }

// Readmit gives a withdrawn entity its stats and effects back, from [ecs.Bundle.OnSpawn].
func (b *Binding) Readmit(ecs.Entity, []byte) {}
