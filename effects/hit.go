package effects

import (
	"math"

	"github.com/modhost/modhost/schema"
)

// Hit is damage on its way to an entity.
type Hit struct {
	Target schema.Entity
	// Attacker is the caster, for the hit of a cycle.
	Attacker schema.Entity
	Cause    schema.Asset
	// Effect is set for the hit of a cycle, and is ignored in a direct hit.
	Effect    schema.Asset
	Amount    float64
	Cancelled bool
}

// hitBatch carries hits to [Hooks.Hits] and back.
type hitBatch struct {
	// hits are as gathered, and shown is the hook's copy.
	hits, shown []Hit
	// next is the first hit of a step that has neither landed nor been dropped.
	next int
}

// review shows hits to the hook, and takes back only what it may change.
func (g *Engine) review(hits []Hit) {
	if g.hooks.Hits == nil || len(hits) == 0 {
		return
	}
	g.batch.shown = append(g.batch.shown[:0], hits...)
	g.hooks.Hits(g.batch.shown)
	for i, shown := range g.batch.shown {
		hits[i].Amount, hits[i].Cancelled = min(max(shown.Amount, 0), MaxValue), shown.Cancelled
		if math.IsNaN(shown.Amount) {
			hits[i].Amount = 0
		}
	}
}

// CheckHit returns the error that dealing h would give, without regard to the state of the world.
func (c *Catalog) CheckHit(h Hit) error {
	_, err := c.causeFor(&h)
	return err
}

func (c *Catalog) causeFor(h *Hit) (*cause, error) {
	found := c.causes.find(h.Cause)
	if found == nil {
		return nil, ErrUnknownCause
	}
	if !within(h.Amount, -MaxValue, MaxValue) {
		return nil, ErrAmount
	}
	return found, nil
}

// SetInvulnerable makes an entity invulnerable as an effect would, until it is set back. It outlasts death.
func (g *Engine) SetInvulnerable(target schema.Entity, on bool) error {
	return g.edit(target, func(e *entity) error {
		if on != (e.extra != nil && e.extra.invulnerable) {
			e.extras().invulnerable = on
			e.flags |= stale
		}
		return nil
	})
}

// Damage deals one direct hit, which [Hooks.Hits] sees first.
func (g *Engine) Damage(h Hit) (Damage, error) { return g.direct(h, true) }

// Review shows a batch of direct hits to [Hooks.Hits], and writes its changes
// to them. Follow it with [Engine.Land] for each.
func (g *Engine) Review(hits []Hit) error {
	for i := range hits {
		if err := g.catalog.CheckHit(hits[i]); err != nil {
			return err
		}
		hits[i].Effect = 0
	}
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	g.review(hits)
	return nil
}

// Land deals a direct hit without showing it to [Hooks.Hits].
func (g *Engine) Land(h Hit) (Damage, error) { return g.direct(h, false) }

func (g *Engine) direct(h Hit, review bool) (Damage, error) {
	c, err := g.catalog.causeFor(&h)
	if err != nil {
		return Damage{}, err
	}
	var result Damage
	err = g.edit(h.Target, func(e *entity) error {
		h.Effect, h.Attacker = 0, g.existing(h.Attacker)
		hits := [1]Hit{h}
		if review && h.Amount > 0 && !e.is(dead) {
			g.review(hits[:])
		}
		result = g.resolve(e, hits[0], source{who: h.Attacker, cause: c})
		return nil
	})
	return result, err
}

// resolve takes a hit through the entity's defences to its Health.
func (g *Engine) resolve(e *entity, h Hit, from source) Damage {
	result, c := Damage{Hit: h}, from.cause
	if h.Cancelled || h.Amount <= 0 || e.is(dead) || e.is(invulnerable) && !c.bypassInvulnerability {
		return result
	}
	amount := h.Amount
	if e.is(resistant) && !c.bypassResistances {
		amount = e.extra.resist(c, amount)
	}
	rest := toFixed(amount)
	if e.is(charged) {
		if !c.bypassResistances {
			rest = g.meetCharges(e, rest, from, &result)
		}
		g.endSpent(e)
	}
	// Nothing is derived again until settle, so the Min of a shield holds against the hit that breaks it.
	floor := g.catalog.health.min
	if e.is(floored) {
		floor = e.shape(g.catalog.health).min
	}
	if lost := min(rest, e.health-floor); lost > 0 {
		e.health, e.lastHit, result.Dealt = e.health-lost, g.now, lost.float()
	}
	e.flags |= changed
	g.settle(e)
	if g.hooks.Damaged != nil {
		g.hooks.Damaged(result)
	}
	g.checkDeath(e, from)
	return result
}

func (x *extra) resist(c *cause, amount float64) float64 {
	for _, link := range c.chain {
		for _, r := range x.resistances {
			if r.cause == link {
				amount = min(max(0, amount-r.flat)*max(0, 1-r.percent), MaxValue)
			}
		}
	}
	return amount
}

// meetCharges returns what guards and shields leave of the amount.
func (g *Engine) meetCharges(e *entity, amount fixed, from source, result *Damage) fixed {
	if from.effect == nil {
		for in, f := range g.active(e) {
			if f.deflects && from.cause.coveredBy(f.covers) {
				in.charges -= one
				result.Deflected = true
				return 0
			}
		}
	}
	rest := amount
	for in, f := range g.active(e) {
		if f.absorbs && from.cause.coveredBy(f.covers) {
			taken := min(in.charges, rest)
			in.charges -= taken
			rest -= taken
		}
	}
	result.Absorbed = (amount - rest).float()
	return rest
}

func (g *Engine) endSpent(e *entity) {
	for in, f := range g.active(e) {
		if in.spent(f) {
			g.end(e, in, Spent)
		}
	}
}
