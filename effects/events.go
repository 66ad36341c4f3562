package effects

import "github.com/modhost/modhost/schema"

// Hooks are called as things happen. One that is nil costs nothing. A hook
// cannot change the engine ([ErrBusy]), and apart from Hits it runs in the
// middle of an operation, so it should only take note of its event.
//
// Within a phase of the tick, entities go in the order of their slots.
type Hooks struct {
	// Applied is called when an application is not refused, even if it is ignored.
	Applied func(Application, Result)
	Refused func(Application, Result)
	Cycled  func(Cycle)
	Removed func(Removal)
	// Damaged is called for each hit that a living, vulnerable target meets,
	// however little of it gets through.
	Damaged func(Damage)
	Died    func(Death)
	Revived func(schema.Entity)
	// Hits sees a batch before it lands, and may read the engine. It may set
	// Amount and Cancelled; other changes are ignored. It must not keep the slice.
	Hits func([]Hit)
}

// SetHooks replaces the hooks.
func (g *Engine) SetHooks(hooks Hooks) {
	g.mustEnter()
	defer g.leave()
	g.hooks = hooks
}

// Cycle is a cycle that ran to its end.
type Cycle struct {
	Target, Caster schema.Entity
	Effect         schema.Asset
	Stacks         int
	// Count is the number of cycles that the instance has run, this one included.
	Count uint32
}

// Removal is the end of an instance.
type Removal struct {
	Target, Caster schema.Entity
	Effect         schema.Asset
	Reason         Reason
}

// Reason says why an instance ended.
type Reason uint8

// The reasons for a [Removal].
const (
	Expired Reason = iota
	Removed
	ConditionFailed
	Dispelled
	Spent
	// Replaced is for an instance that was winding down when it was applied again.
	Replaced
	Cleared
	Died
	Despawned
)

func (r Reason) String() string {
	return [...]string{"expired", "removed", "condition failed", "dispelled", "spent", "replaced", "cleared", "died", "despawned"}[r]
}

// Damage is what came of a hit.
type Damage struct {
	Hit
	// Absorbed went to shields, and Dealt came off Health.
	Absorbed, Dealt float64
	Deflected       bool
}
