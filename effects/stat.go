package effects

import (
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags/diagnose"
)

const healthID = "Health"

// Health is the stat that hits lower.
var Health = schema.AssetOf(healthID)

// stat is a compiled [StatDefinition].
type stat struct {
	named
	initial fixed
	// min and max are as written; base is how they read with no modifier.
	min, max   fixed
	base       shape
	hasMax     bool
	isHealth   bool
	resetToMax bool
	regens     []regeneration
}

// StatValue is a stat as read. Max is +Inf for a stat without a maximum.
type StatValue struct {
	Value, Min, Max float64
	// Stored is the value before Value modifiers.
	Stored float64
}

// storedStat is the value of a stat other than Health, once it has left its initial value.
type storedStat struct {
	stat  *stat
	value fixed
}

func (c *Catalog) compileStats(report *diagnose.Report) {
	for i, name := range c.stats.names {
		c.stats.items[i] = compileStat(name, c.defs.Stats[name.id], report.In(KindStat, name.id))
	}
	c.health = c.stats.find(Health)
	// Regeneration comes second because its conditions can name any stat.
	for i := range c.stats.items {
		s := &c.stats.items[i]
		c.compileRegeneration(s, c.defs.Stats[s.id].Regenerating, report.In(KindStat, s.id).At("Regenerating"))
		c.allStats = append(c.allStats, s)
		if c.defs.Stats[s.id].Shared {
			c.sharedStats = append(c.sharedStats, s)
		}
		if !s.isHealth {
			c.initial = append(c.initial, storedStat{s, s.initial}.record())
		}
		c.regenerates = c.regenerates || len(s.regens) > 0
		if !s.isHealth && s.wouldRegenerate(s.initial, &s.base) {
			c.restless = append(c.restless, s)
		}
	}
}

func compileStat(name named, def StatDefinition, at diagnose.Place) stat {
	// Packs write a huge bound to mean none, so that is no error.
	bound := func(x float64, key string) fixed {
		if math.Abs(x) > MaxValue {
			at.At(key).Warnf("%g is beyond the limit of stats, and reads as %g", x, toFixed(x).float())
			return toFixed(x)
		}
		return toFixed(amountAt(x, at.At(key)))
	}
	s := stat{
		named: name, hasMax: def.Max != nil, isHealth: name.id == healthID,
		min: bound(def.Min, "Min"), max: bound(valueOr(def.Max, MaxValue), "Max"),
		resetToMax: choice(def.ResetType, ResetInitialValue, at.At("ResetType")) == ResetMaxValue,
	}
	s.base = s.shape(noTerm, noTerm, noTerm)
	s.initial = s.base.clamp(bound(def.InitialValue, "InitialValue"))
	if s.max < s.min {
		at.At("Max").Warnf("Max is below Min, and reads as Min")
	}
	if s.resetToMax && !s.hasMax {
		s.resetToMax = false
		at.At("ResetType").Warnf("the stat has no Max to reset to, so revival uses InitialValue")
	}
	if s.isHealth && s.initial <= s.min {
		at.At("InitialValue").Warnf("Health starts at its minimum, so entities spawn dead; raise InitialValue")
	}
	return s
}

func (x *extra) searchStats(s *stat) (int, bool) {
	return slices.BinarySearchFunc(x.stats, s.index, func(v storedStat, index int) int { return v.stat.index - index })
}

func (e *entity) stored(s *stat) fixed {
	if s.isHealth {
		return e.health
	}
	if e.extra != nil {
		if i, found := e.extra.searchStats(s); found {
			return e.extra.stats[i].value
		}
	}
	return s.initial
}

// store sets the stored value, without clamping it.
func (e *entity) store(s *stat, value fixed) {
	if value == e.stored(s) {
		return
	}
	e.flags |= changed
	if s.isHealth {
		e.health = value
		return
	}
	x := e.extras()
	if i, found := x.searchStats(s); found {
		x.stats[i].value = value
	} else {
		x.stats = slices.Insert(x.stats, i, storedStat{s, value})
	}
}

func (e *entity) clamp(s *stat) { e.store(s, e.shape(s).clamp(e.stored(s))) }

// read returns the value with its modifiers.
func (e *entity) read(s *stat) fixed {
	shape := e.shape(s)
	return shape.clamp(shape.value.applyTo(e.stored(s)))
}

func (e *entity) statValue(s *stat) StatValue {
	shape := e.shape(s)
	return StatValue{e.read(s).float(), shape.min.float(), s.maxAsRead(shape), e.stored(s).float()}
}

func (s *stat) maxAsRead(shape *shape) float64 {
	if !s.hasMax {
		return math.Inf(1)
	}
	return shape.max.float()
}

func (g *Engine) findStat(target schema.Entity, id schema.Asset) (*entity, *stat, error) {
	s, e := g.catalog.stats.find(id), g.find(target)
	if s == nil {
		return nil, nil, ErrUnknownStat
	}
	if e == nil {
		return nil, nil, ErrGone
	}
	return e, s, nil
}

// Stat reads a stat.
func (g *Engine) Stat(target schema.Entity, id schema.Asset) (StatValue, error) {
	e, s, err := g.findStat(target, id)
	if err != nil {
		return StatValue{}, err
	}
	return e.statValue(s), nil
}

// SetStat sets a stored value, within its bounds. It is no hit, so nothing
// resists it, but it can kill. The Health of the dead changes only by [Engine.Revive].
func (g *Engine) SetStat(target schema.Entity, id schema.Asset, value float64) error {
	return g.writeStat(target, id, value, false)
}

// ChangeStat adds to a stored value, and is otherwise like [Engine.SetStat].
func (g *Engine) ChangeStat(target schema.Entity, id schema.Asset, amount float64) error {
	return g.writeStat(target, id, amount, true)
}

func (g *Engine) writeStat(target schema.Entity, id schema.Asset, number float64, add bool) error {
	s := g.catalog.stats.find(id)
	if s == nil {
		return ErrUnknownStat
	}
	if !within(number, -MaxValue, MaxValue) {
		return ErrAmount
	}
	return g.edit(target, func(e *entity) error {
		if s.isHealth && e.is(dead) {
			return ErrDead
		}
		value := toFixed(number)
		if add {
			value = value.plus(e.stored(s))
		}
		e.store(s, e.shape(s).clamp(value))
		g.checkDeath(e, source{})
		return nil
	})
}
