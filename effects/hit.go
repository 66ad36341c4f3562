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
	rest := toFixed(h.Amount)
	if e.is(defended) && !c.bypassResistances {
		if result.Deflected = from.effect == nil && g.deflect(e, c); result.Deflected {
			rest = 0
		} else {
			resisted := toFixed(g.resist(e, c, h.Amount))
			rest = g.absorb(e, c, resisted)
			result.Absorbed = (resisted - rest).float()
		}
	}
	before := e.health
	e.store(g.catalog.health, before.plus(-rest))
	if e.is(defended) {
		g.endSpent(e)
	}
	g.settle(e)
	e.clamp(g.catalog.health)
	if lost := min(rest, before-e.health); lost > 0 {
		e.lastHit, result.Dealt = g.now, lost.float()
	}
	if g.hooks.Damaged != nil {
		g.hooks.Damaged(result)
	}
	g.checkDeath(e, from)
	return result
}

func (g *Engine) deflect(e *entity, c *cause) bool {
	for in, f := range g.active(e) {
		if f.deflects && c.coveredBy(f.covers) {
			in.charges -= one
			return true
		}
	}
	return false
}

func (g *Engine) resist(e *entity, c *cause, amount float64) float64 {
	for _, link := range c.chain {
		var flat, percent float64
		for in, f := range g.active(e) {
			for _, r := range f.resistances {
				if r.cause == link {
					flat += float64(r.flat * float64(in.stacks))
					percent += float64(r.percent * float64(in.stacks))
				}
			}
		}
		amount = min(max(0, amount-flat)*max(0, 1-percent), MaxValue)
	}
	g.counts.Work += uint64(len(c.chain) * len(e.instances))
	return amount
}

// absorb returns what the shields leave of the amount.
func (g *Engine) absorb(e *entity, c *cause, amount fixed) fixed {
	for in, f := range g.active(e) {
		if f.absorbs && c.coveredBy(f.covers) {
			taken := min(in.charges, amount)
			in.charges -= taken
			amount -= taken
		}
	}
	return amount
}

func (g *Engine) endSpent(e *entity) {
	for in, f := range g.active(e) {
		if in.spent(f) {
			g.end(e, in, Spent)
		}
	}
}
