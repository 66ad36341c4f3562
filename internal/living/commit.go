package living

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
)

// commit holds the applications and hits of the commit in progress. They are
// gathered first, so that mods' conditions and hit handlers each get one batch,
// and are then taken in the same order as their commands land.
type commit struct {
	applyType, damageType *ecs.Type

	judged   []effects.Application
	verdicts []effects.Verdict
	// late holds the applications to entities that have no stats until this commit gives them some.
	late []effects.Application
	// isLate has an entry for each application, in order.
	isLate []bool
	hits   []effects.Hit

	nextApplication, nextJudged, nextHit int
}

// The commands were checked when they were given, so the engine can now fail
// only for a target that has gone or died since, which is ordinary play.

func (b *Binding) preview(action *ecs.Type, value []byte) {
	switch c := &b.commit; action {
	case c.applyType:
		a := application(&guest.ViewAction[stamped[abi.ApplyEffect]](value).Command)
		late := !b.Engine.Has(a.Target)
		if c.isLate = append(c.isLate, late); late {
			c.late = append(c.late, a)
		} else {
			c.judged = append(c.judged, a)
		}
	case c.damageType:
		c.hits = append(c.hits, hit(&guest.ViewAction[stamped[abi.Damage]](value).Command))
	}
}

func (b *Binding) beforeCommit() {
	c := &b.commit
	c.verdicts, _ = b.Engine.Judge(c.verdicts[:0], c.judged)
	_ = b.Engine.Review(c.hits)
}

func (b *Binding) landApplication() {
	c := &b.commit
	if !c.isLate[c.nextApplication] {
		_, _ = b.Engine.ApplyJudged(c.judged[c.nextJudged], c.verdicts[c.nextJudged])
		c.nextJudged++
	}
	c.nextApplication++
}

func (b *Binding) landHit() {
	c := &b.commit
	if h := c.hits[c.nextHit]; !h.Cancelled {
		_, _ = b.Engine.Land(h)
	}
	c.nextHit++
}

func (b *Binding) afterCommit() {
	c := &b.commit
	b.syncDead()
	c.verdicts, _ = b.Engine.Judge(c.verdicts[:0], c.late)
	for i, a := range c.late {
		_, _ = b.Engine.ApplyJudged(a, c.verdicts[i])
	}
	b.syncDead()
	c.judged, c.late, c.isLate, c.hits = c.judged[:0], c.late[:0], c.isLate[:0], c.hits[:0]
	c.nextApplication, c.nextJudged, c.nextHit = 0, 0, 0
}

func application(c *abi.ApplyEffect) effects.Application {
	return effects.Application{
		Target: c.Target, Effect: abi.Asset(c.Effect), Caster: c.Caster, Stacks: int(min(c.Stacks, effects.MaxStacks)),
		Duration:  effects.Optional{Value: c.Duration.Value, Set: c.Duration.Given},
		Magnitude: effects.Optional{Value: c.Magnitude.Value, Set: c.Magnitude.Given},
	}
}

func hit(c *abi.Damage) effects.Hit {
	return effects.Hit{Target: c.Target, Attacker: c.Attacker, Cause: abi.Asset(c.Cause), Amount: c.Amount}
}
