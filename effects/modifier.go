package effects

import (
	"cmp"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Modifier is a keyed modifier: one that code sets on an entity, with no effect
// behind it. It stays until it is cleared, even through death.
type Modifier struct {
	// Key names the modifier on its entity. Setting a key again replaces it.
	Key schema.Asset
	// Source says who set it, for explanations.
	Source schema.Asset
	Stat   schema.Asset
	// Target defaults to Max, and CalculationType to Additive.
	Target          Target
	CalculationType CalculationType
	Amount          float64
}

// modifier is a compiled [StatModifier] or [Modifier].
type modifier struct {
	stat               *stat
	target             Target
	multiply, perCycle bool
	amount             float64
}

type keyedModifier struct {
	key, source schema.Asset
	modifier
}

func (m *modifier) calculation() CalculationType {
	if m.multiply {
		return Multiplicative
	}
	return Additive
}

// total is what the modifier adds, or multiplies by, for an instance.
func (m *modifier) total(in *instance) float64 {
	switch {
	case m.multiply:
		return power(m.amount, in.stacks)
	case m.perCycle:
		return m.amount * in.magnitude * float64(in.cumulative)
	}
	return m.amount * in.magnitude * float64(in.stacks)
}

// term is the modifiers of one target, summed up.
type term struct {
	sum     fixed
	product float64
}

var noTerm = term{product: 1}

func (t term) applyTo(base fixed) fixed { return base.plus(t.sum).times(t.product) }

// shape is how a stat reads on one entity.
type shape struct {
	min, max fixed
	value    term
}

func (s *shape) clamp(value fixed) fixed { return min(max(value, s.min), s.max) }

func (s *stat) shape(low, high, value term) shape {
	result := shape{min: low.applyTo(s.min), max: maxFixed, value: value}
	if s.hasMax {
		result.max = max(high.applyTo(s.max), result.min)
	}
	if s.isHealth {
		result.max = max(result.max, s.min+one)
	}
	return result
}

// modifiedStat is a stat that has modifiers on an entity.
type modifiedStat struct {
	stat      *stat
	low, high term
	shape
}

func (x *extra) searchModified(s *stat) (int, bool) {
	return slices.BinarySearchFunc(x.modified, s.index, func(m modifiedStat, index int) int { return m.stat.index - index })
}

func (e *entity) shape(s *stat) *shape {
	if e.extra != nil {
		if i, found := e.extra.searchModified(s); found {
			return &e.extra.modified[i].shape
		}
	}
	return &s.base
}

func (x *extra) addModifier(m *modifier, total float64) {
	i, found := x.searchModified(m.stat)
	if !found {
		x.modified = slices.Insert(x.modified, i, modifiedStat{m.stat, noTerm, noTerm, shape{value: noTerm}})
	}
	t := &x.modified[i].high
	switch m.target {
	case TargetMin:
		t = &x.modified[i].low
	case TargetValue:
		t = &x.modified[i].value
	}
	if m.multiply {
		t.product *= total
	} else {
		t.sum = t.sum.plus(toFixed(total))
	}
}

func (x *extra) searchKeyed(key schema.Asset) (int, bool) {
	return slices.BinarySearchFunc(x.keyed, key, func(m keyedModifier, key schema.Asset) int { return cmp.Compare(m.key, key) })
}

// SetModifier sets a keyed modifier.
func (g *Engine) SetModifier(target schema.Entity, m Modifier) error {
	s := g.catalog.stats.find(m.Stat)
	m.Target, m.CalculationType = cmp.Or(m.Target, TargetMax), cmp.Or(m.CalculationType, Additive)
	switch {
	case s == nil:
		return ErrUnknownStat
	case !within(m.Amount, -MaxValue, MaxValue):
		return ErrAmount
	case !slices.Contains(m.Target.Values(), string(m.Target)),
		!slices.Contains(m.CalculationType.Values(), string(m.CalculationType)):
		return ErrChoice
	case s.isHealth && m.Target == TargetValue:
		return ErrHealthValue
	}
	keyed := keyedModifier{m.Key, m.Source, modifier{stat: s, target: m.Target, multiply: m.CalculationType == Multiplicative, amount: m.Amount}}
	return g.edit(target, func(e *entity) error {
		e.dropDormantModifier(m.Key)
		x := e.extras()
		switch i, found := x.searchKeyed(m.Key); {
		case found:
			x.keyed[i] = keyed
		case len(x.keyed)+e.dormantModifiers() >= MaxModifiers:
			return ErrFull
		default:
			x.keyed = slices.Insert(x.keyed, i, keyed)
		}
		e.flags |= stale
		return nil
	})
}

// ClearModifier removes a keyed modifier, if the entity has it.
func (g *Engine) ClearModifier(target schema.Entity, key schema.Asset) error {
	return g.edit(target, func(e *entity) error {
		if e.extra == nil {
			return nil
		}
		e.dropDormantModifier(key)
		if i, found := e.extra.searchKeyed(key); found {
			e.extra.keyed = slices.Delete(e.extra.keyed, i, i+1)
			e.flags |= stale
		}
		return nil
	})
}

// AppendModifiers appends an entity's keyed modifiers to list, in the order of their keys.
func (g *Engine) AppendModifiers(list []Modifier, target schema.Entity) []Modifier {
	if e := g.find(target); e != nil && e.extra != nil {
		for _, m := range e.extra.keyed {
			list = append(list, Modifier{m.key, m.source, m.stat.asset, m.target, m.calculation(), m.amount})
		}
	}
	return list
}
