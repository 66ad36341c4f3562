package living

import (
	"errors"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

type events struct {
	applied ecs.Event[abi.EffectApplied]
	refused ecs.Event[abi.EffectRefused]
	cycled  ecs.Event[abi.EffectCycled]
	removed ecs.Event[abi.EffectRemoved]
	hit     ecs.Event[abi.Hit]
	damaged ecs.Event[abi.Damaged]
	died    ecs.Event[abi.Died]
	revived ecs.Event[abi.Revived]

	// The batch of hits that handlers are looking at.
	targets   []ecs.Entity
	hits      []abi.Hit
	cancelled []bool
}

func (ev *events) bind(w *ecs.World) error {
	return errors.Join(ev.applied.Bind(w), ev.refused.Bind(w), ev.cycled.Bind(w), ev.removed.Bind(w),
		ev.hit.Bind(w), ev.damaged.Bind(w), ev.died.Bind(w), ev.revived.Bind(w))
}

var results = [...]abi.ApplyResult{
	effects.Added: abi.ApplyResultAdded, effects.AddedSuspended: abi.ApplyResultSuspended, effects.Reapplied: abi.ApplyResultReapplied,
	effects.Ignored: abi.ApplyResultIgnored, effects.RefusedGone: abi.ApplyResultGone, effects.RefusedDead: abi.ApplyResultDead,
	effects.RefusedImmune: abi.ApplyResultImmune, effects.RefusedCondition: abi.ApplyResultCondition,
	effects.RefusedFault: abi.ApplyResultFault, effects.RefusedLimit: abi.ApplyResultLimit,
}

var endings = [...]abi.Ending{
	effects.Expired: abi.EndingExpired, effects.Removed: abi.EndingRemoved, effects.ConditionFailed: abi.EndingConditionFailed,
	effects.Dispelled: abi.EndingDispelled, effects.Spent: abi.EndingSpent, effects.Replaced: abi.EndingReplaced,
	effects.Cleared: abi.EndingCleared, effects.Died: abi.EndingDied, effects.Despawned: abi.EndingDespawned,
}

// ifHandled leaves out the hook for an event that no system handles, which then costs the engine nothing.
func ifHandled[Hook any](event ecs.Typed, hook Hook) (none Hook) {
	if event.Type().Handled() {
		return hook
	}
	return none
}

func (b *Binding) hooks() effects.Hooks {
	w, ev := b.world, &b.events
	return effects.Hooks{
		Hits: ifHandled(ev.hit, b.consult),
		Applied: ifHandled(ev.applied, func(a effects.Application, r effects.Result) {
			ev.applied.Post(w, a.Target, abi.EffectApplied{Effect: abi.EffectID(a.Effect), Caster: a.Caster, Result: results[r.Outcome]})
		}),
		Refused: ifHandled(ev.refused, func(a effects.Application, r effects.Result) {
			ev.refused.Post(w, a.Target, abi.EffectRefused{Effect: abi.EffectID(a.Effect), Caster: a.Caster, Because: r.Because, Result: results[r.Outcome]})
		}),
		Cycled: ifHandled(ev.cycled, func(c effects.Cycle) {
			ev.cycled.Post(w, c.Target, abi.EffectCycled{Effect: abi.EffectID(c.Effect), Caster: c.Caster, Stacks: uint32(c.Stacks), Cycles: c.Count})
		}),
		Removed: ifHandled(ev.removed, func(r effects.Removal) {
			if b.withdrawing {
				return
			}
			ev.removed.Post(w, r.Target, abi.EffectRemoved{Effect: abi.EffectID(r.Effect), Caster: r.Caster, Ending: endings[r.Reason]})
		}),
		Damaged: ifHandled(ev.damaged, func(d effects.Damage) {
			ev.damaged.Post(w, d.Target, abi.Damaged{
				Cause: abi.CauseID(d.Cause), Attacker: d.Attacker, Effect: abi.EffectID(d.Effect), Dealt: d.Dealt, Absorbed: d.Absorbed, Deflected: d.Deflected,
			})
		}),
		Died: func(d effects.Death) {
			b.unsynced = append(b.unsynced, d.Target)
			ev.died.Post(w, d.Target, abi.Died{Killer: d.Killer, Cause: abi.CauseID(d.Cause), Effect: abi.EffectID(d.Effect), Player: b.PlayerOf(d.Source)})
		},
		Revived: func(e schema.Entity) {
			b.unsynced = append(b.unsynced, e)
			ev.revived.Post(w, e, abi.Revived{})
		},
	}
}

// consult shows a batch of hits to their handlers.
func (b *Binding) consult(hits []effects.Hit) {
	ev := &b.events
	ev.targets, ev.hits = ev.targets[:0], ev.hits[:0]
	for _, h := range hits {
		ev.targets = append(ev.targets, h.Target)
		ev.hits = append(ev.hits, abi.Hit{Cause: abi.CauseID(h.Cause), Attacker: h.Attacker, Effect: abi.EffectID(h.Effect), Amount: h.Amount})
	}
	ev.cancelled = slices.Grow(ev.cancelled[:0], len(hits))[:len(hits)]
	b.world.Consult(ev.hit, ev.targets, schema.SliceBytes(ev.hits), ev.cancelled)
	for i := range hits {
		hits[i].Amount, hits[i].Cancelled = ev.hits[i].Amount, ev.cancelled[i]
	}
}
