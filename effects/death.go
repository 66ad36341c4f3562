package effects

import "github.com/modhost/modhost/schema"

const (
	killedBy     = "server.general.killedBy"
	reasonPrefix = "server.general.damageCauses."
)

// Death says how an entity died.
type Death struct {
	Target schema.Entity
	// Killer existed at the time of death, or is nobody.
	Killer schema.Entity
	// Source is the killer, or the effect's caster if that no longer exists. Only the hook Died is told it.
	Source schema.Entity `json:"-"`
	// Effect and Cause are zero where none was involved.
	Effect, Cause schema.Asset
	// Message is a translation key. Reason is the key of its parameter, or "".
	Message, Reason string
}

// source is what lowered Health. Any part may be missing.
type source struct {
	who    schema.Entity
	effect *effect
	cause  *cause
}

// checkDeath kills the entity if its Health, already clamped, has reached the unmodified minimum.
func (g *Engine) checkDeath(e *entity, from source) {
	if e.health > g.catalog.health.min || e.is(dead) {
		return
	}
	death := DeathRecord{Killer: g.existing(from.who)}
	if from.effect != nil {
		death.Effect = from.effect.id
	}
	if from.cause != nil {
		death.Cause = from.cause.id
	}
	e.flags, e.extras().death = e.flags|dead, death
	g.endAll(e, Died)
	g.settle(e)
	if g.hooks.Died != nil {
		told := g.describeDeath(e)
		told.Source = from.who
		g.hooks.Died(told)
	}
}

func (g *Engine) describeDeath(e *entity) Death {
	from := e.extra.death
	d := Death{Target: e.handle, Killer: from.Killer, Message: killedBy, Reason: reasonPrefix + "unknown"}
	if c := g.catalog.causes.find(schema.AssetOf(from.Cause)); c != nil {
		d.Cause, d.Reason = c.asset, c.deathReason
	}
	if f := g.catalog.effects.find(schema.AssetOf(from.Effect)); f != nil {
		d.Effect, d.Message, d.Reason = f.asset, f.deathMessage, f.deathReason
	}
	return d
}

// Death reports whether an entity is dead, and how it died.
func (g *Engine) Death(target schema.Entity) (Death, bool) {
	if e := g.find(target); e != nil && e.is(dead) {
		return g.describeDeath(e), true
	}
	return Death{}, false
}

// Alive reports whether the entity is there and not dead.
func (g *Engine) Alive(target schema.Entity) bool {
	e := g.find(target)
	return e != nil && !e.is(dead)
}

// Revive brings a dead entity back, with every stat reset by its ResetType. If
// that would leave Health at its minimum, Health is filled instead.
func (g *Engine) Revive(target schema.Entity) error {
	return g.edit(target, func(e *entity) error {
		if !e.is(dead) {
			return ErrAlive
		}
		e.flags = e.flags&^dead | changed
		e.extra.death = DeathRecord{}
		for i := range g.catalog.stats.items {
			s := &g.catalog.stats.items[i]
			shape := e.shape(s)
			value := shape.clamp(s.initial)
			if s.resetToMax || s.isHealth && value <= s.min {
				value = shape.max
			}
			e.store(s, value)
		}
		if g.hooks.Revived != nil {
			g.hooks.Revived(target)
		}
		return nil
	})
}
