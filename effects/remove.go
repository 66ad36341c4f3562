package effects

import (
	"cmp"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// end removes an instance. Its record stays in place until the operation is
// finished, so that loops over the instances are not disturbed.
func (g *Engine) end(e *entity, in *instance, reason Reason) {
	f := g.effectOf(in)
	in.state |= ended
	e.touch(f)
	g.counts.Instances--
	g.counts.Load -= f.load(g.rate)
	g.conditional -= len(f.conditions.list)
	if g.hooks.Removed != nil {
		g.hooks.Removed(Removal{e.handle, g.existing(in.caster), f.asset, reason})
	}
}

func (g *Engine) endAll(e *entity, reason Reason) {
	for in := range g.present(e) {
		g.end(e, in, reason)
	}
	e.dropDormantInstances()
}

// editInstance runs one whole operation on an instance.
func (g *Engine) editInstance(target schema.Entity, id schema.Asset, operation func(*entity, *instance, *effect)) error {
	f := g.catalog.effects.find(id)
	if f == nil {
		return ErrUnknownEffect
	}
	return g.edit(target, func(e *entity) error {
		in := e.instance(f)
		if in == nil {
			return ErrNoInstance
		}
		g.stopCoasting(e, e.allAlarms())
		operation(e, in, f)
		e.touch(f)
		return nil
	})
}

func (b RemovalBehavior) check() error {
	if b != "" && !slices.Contains(b.Values(), string(b)) {
		return ErrChoice
	}
	return nil
}

// Remove ends an instance, or winds it down. An empty behaviour means the effect's own.
func (g *Engine) Remove(target schema.Entity, id schema.Asset, behavior RemovalBehavior) error {
	if err := behavior.check(); err != nil {
		return err
	}
	return g.editInstance(target, id, func(e *entity, in *instance, f *effect) {
		switch behavior := cmp.Or(behavior, f.removal); {
		case behavior == RemoveComplete:
			g.end(e, in, Removed)
		case behavior == RemoveDuration:
			in.expiry, in.state = g.now, in.state|winding
		case in.expiry == never:
			in.expiry, in.state = g.now+in.duration.get(), in.state|winding
		}
	})
}

// Clear removes all of an entity's effects at once, dormant ones included.
func (g *Engine) Clear(target schema.Entity) error {
	return g.edit(target, func(e *entity) error {
		g.endAll(e, Cleared)
		return nil
	})
}

// RemoveStack takes one stack off an instance, and cuts its charges to match.
// Taking the last one removes the instance.
func (g *Engine) RemoveStack(target schema.Entity, id schema.Asset) error {
	return g.editInstance(target, id, func(e *entity, in *instance, f *effect) {
		if in.stacks > 1 {
			in.loseStack(f)
		} else {
			g.end(e, in, Removed)
		}
	})
}

// SpendCharges takes up to amount from a shield or guard, and returns what it
// took. A guard pays in whole charges, rounded up. A spent instance is removed.
func (g *Engine) SpendCharges(target schema.Entity, id schema.Asset, amount float64) (float64, error) {
	if !within(amount, 0, math.Inf(1)) {
		return 0, ErrNegative
	}
	var spent fixed
	err := g.editInstance(target, id, func(e *entity, in *instance, f *effect) {
		if f.deflects {
			amount = math.Ceil(amount)
		}
		spent = min(in.charges, toFixed(amount))
		in.charges -= spent
		if in.spent(f) {
			g.end(e, in, Spent)
		}
	})
	return spent.float(), err
}

func (in *instance) spent(f *effect) bool { return (f.absorbs || f.deflects) && in.charges == 0 }

// RefillCharges fills a shield or guard.
func (g *Engine) RefillCharges(target schema.Entity, id schema.Asset) error {
	return g.editInstance(target, id, func(_ *entity, in *instance, f *effect) { in.charges = in.fullCharges(f) })
}

// RestartDuration gives a finite instance the whole duration of its latest application again.
func (g *Engine) RestartDuration(target schema.Entity, id schema.Asset) error {
	return g.editInstance(target, id, func(_ *entity, in *instance, _ *effect) {
		if in.expiry != never {
			in.expiry = g.now + in.duration.get()
		}
	})
}

// RestartSchedule makes the next cycle due one cooldown from now. Without a
// cooldown, one falls due on the next tick, unless one is waiting already.
func (g *Engine) RestartSchedule(target schema.Entity, id schema.Asset) error {
	return g.editInstance(target, id, func(_ *entity, in *instance, f *effect) {
		if f.cooldownMs > 0 || in.owed() == 0 {
			g.startSchedule(in)
		}
	})
}
