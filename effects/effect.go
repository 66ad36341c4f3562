package effects

import (
	"cmp"
	"strings"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
	"github.com/modhost/modhost/tags/diagnose"
)

// maxEntries bounds each list and map of a definition that the tick walks.
const maxEntries = 256

// effect is a compiled [Definition].
type effect struct {
	named
	durationMs, cooldownMs uint64
	infinite, instant      bool
	overlap                OverlapBehavior
	removal                RemovalBehavior
	maxStacks              uint16
	expireOne              bool

	conditions conditions
	suspends   bool

	hits                      []baseDamage
	sequenceStep, sequenceMin float64
	spread                    float64
	changes                   []statChange
	valueType                 ValueType

	modifiers   []modifier
	perCycle    bool
	resistances []resistance
	// charges is what one stack holds: points if absorbs, hits if deflects.
	charges           float64
	absorbs, deflects bool
	covers            []*cause

	tags, granted     *tags.Set
	immunity, dispels []tags.Tag
	movement          Movement
	model             modelChange

	// passive is set if an instance has a part in what [Engine.derive] works out.
	passive                   bool
	deathMessage, deathReason string
}

type baseDamage struct {
	cause  *cause
	amount float64
}

type statChange struct {
	stat   *stat
	amount float64
}

type resistance struct {
	cause         *cause
	flat, percent float64
}

func (c *Catalog) compileEffect(name named, def Definition, at diagnose.Place) effect {
	f := effect{
		named:      name,
		conditions: c.compileConditions(def.ApplyConditions, at.At("ApplyConditions")),
		suspends:   choice(def.OnConditionFail, FailRemove, at.At("OnConditionFail")) == FailSuspend,
		tags:       c.tagSet(def.Tags, at.At("Tags")),
		granted:    c.tagSet(def.GrantedTags, at.At("GrantedTags")),
		immunity:   c.tagList(def.Immunity, at.At("Immunity")),
		dispels:    c.tagList(def.Dispels, at.At("Dispels")),
		movement:   compileMovement(def, at.At("ApplicationEffects")),
		model:      newModelChange(def.ModelChange, c.defs.Models[def.ModelChange]),

		deathMessage: def.DeathMessageKey,
	}
	if f.deathMessage == "" {
		f.deathMessage, f.deathReason = killedBy, reasonPrefix+cmp.Or(def.Locale, strings.ToLower(name.id))
	}
	f.compileTiming(def, at)
	c.compileDamage(&f, valueOr(def.DamageCalculator, DamageCalculator{}), at.At("DamageCalculator"))
	c.compileStatChanges(&f, def, at)
	c.compileModifiers(&f, def.RawStatModifiers, at.At("RawStatModifiers"))
	c.compileResistances(&f, def.DamageResistance, at.At("DamageResistance"))
	c.compileCharges(&f, def, at)
	checkCount(len(f.immunity), at.At("Immunity"))
	checkCount(len(f.dispels), at.At("Dispels"))
	checkCount(f.granted.Len(), at.At("GrantedTags"))
	f.passive = f.absorbs || f.deflects || f.movement != unhindered ||
		len(f.modifiers)+len(f.resistances)+len(f.conditions.list)+len(f.immunity)+f.granted.Len() > 0
	return f
}

// cost is the number of hits and stat changes in a cycle, and at least 1.
func (f *effect) cost() uint64 { return uint64(max(1, len(f.hits)+len(f.changes))) }

// load is the cost of a second's cycles, and of the conditions that are judged on every tick, four of which count as one.
func (f *effect) load(rate uint64) (load uint64) {
	if f.cooldownMs > 0 {
		load = (1000*f.cost() + f.cooldownMs - 1) / f.cooldownMs
	}
	if f.conditions.volatile {
		load += uint64(f.conditions.weight) * rate / 4
	}
	return load
}

// Weight returns the work of applying an effect and running one cycle: one for each
// hit, stat change and condition, and at least 1. It is 0 for an unknown effect.
func (c *Catalog) Weight(effect schema.Asset) int {
	if f := c.effects.find(effect); f != nil {
		return int(f.cost()) + f.conditions.weight
	}
	return 0
}

func checkCount(n int, at diagnose.Place) {
	if n > maxEntries {
		at.Errorf("there are %d entries here; the limit is %d", n, maxEntries)
	}
}

func (f *effect) compileTiming(def Definition, at diagnose.Place) {
	if def.Duration >= 0 || !def.Infinite {
		if def.Duration < 0 {
			at.At("Duration").Errorf(`Duration is negative; for an effect that never ends, write "Infinite": true`)
		} else {
			f.durationMs = millisAt(def.Duration, at.At("Duration"))
		}
	}
	f.cooldownMs = toMillis(inRange(def.DamageCalculatorCooldown, 0, MaxCooldown, at.At("DamageCalculatorCooldown")))
	f.infinite = def.Infinite
	f.instant = !f.infinite && f.durationMs == 0 && f.cooldownMs == 0
	f.maxStacks = uint16(inRange(float64(valueOr(def.MaxStacks, 1)), 1, MaxStacks, at.At("MaxStacks")))
	f.overlap = OverlapIgnore
	if f.maxStacks > 1 {
		f.overlap = OverlapOverwrite
	}
	f.overlap = choice(def.OverlapBehavior, f.overlap, at.At("OverlapBehavior"))
	f.removal = choice(def.RemovalBehavior, RemoveComplete, at.At("RemovalBehavior"))
	f.expireOne = choice(def.StackExpiry, ExpireAll, at.At("StackExpiry")) == ExpireOne
	if !f.infinite && f.cooldownMs > f.durationMs {
		at.At("DamageCalculatorCooldown").Warnf(
			"the cooldown (%g s) is longer than the duration (%g s), so the effect ends before its first cycle; for a single cycle, use a cooldown of 0",
			def.DamageCalculatorCooldown, def.Duration)
	}
	if !f.infinite && f.removal == RemoveInfinite {
		at.At("RemovalBehavior").Warnf("RemovalBehavior Infinite leaves a finite effect as it is, so this one cannot be removed; use Complete or Duration")
	}
}

func (c *Catalog) compileDamage(f *effect, def DamageCalculator, at diagnose.Place) {
	f.sequenceStep = amountAt(def.SequentialModifierStep, at.At("SequentialModifierStep"))
	f.sequenceMin = amountAt(def.SequentialModifierMinimum, at.At("SequentialModifierMinimum"))
	f.spread = inRange(def.RandomPercentageModifier, -MaxFactor, MaxFactor, at.At("RandomPercentageModifier"))
	perSecond := choice(def.Type, DamageAbsolute, at.At("Type")) == DamageDps && f.cooldownMs > 0
	for _, id := range sortedKeys(def.BaseDamage) {
		at := at.At("BaseDamage", id)
		hit := baseDamage{c.causes.resolve(id, at), amountAt(def.BaseDamage[id], at)}
		if perSecond {
			hit.amount *= float64(f.cooldownMs) / 1000
		}
		f.hits = append(f.hits, hit)
	}
	checkCount(len(f.hits), at.At("BaseDamage"))
}

func (c *Catalog) compileStatChanges(f *effect, def Definition, at diagnose.Place) {
	f.valueType = choice(def.ValueType, ValueAbsolute, at.At("ValueType"))
	for _, id := range sortedKeys(def.StatModifiers) {
		at := at.At("StatModifiers", id)
		change := statChange{c.stats.resolve(id, at), amountAt(def.StatModifiers[id], at)}
		if change.stat != nil && f.valueType == ValuePercent && !change.stat.hasMax {
			at.Errorf("Percent is a share of the maximum, and %s has none; give it a Max, or use another ValueType", id)
		}
		f.changes = append(f.changes, change)
	}
	checkCount(len(f.changes), at.At("StatModifiers"))
}

func (c *Catalog) compileModifiers(f *effect, defs map[string][]StatModifier, at diagnose.Place) {
	for _, id := range sortedKeys(defs) {
		target := c.stats.resolve(id, at.At(id))
		for i, def := range defs[id] {
			at := at.At(id).Item(i)
			m := modifier{
				stat: target, amount: amountAt(def.Amount, at.At("Amount")),
				target:   choice(def.Target, TargetMax, at.At("Target")),
				multiply: choice(def.CalculationType, Additive, at.At("CalculationType")) == Multiplicative,
			}
			m.perCycle = def.PerCycle && !m.multiply
			if def.PerCycle && m.multiply {
				at.At("PerCycle").Warnf("PerCycle counts only on an Additive modifier, and is ignored here")
			}
			if m.multiply && m.amount == 0 {
				at.Warnf("this multiplies %s by 0; give it an Amount, such as 1.5, unless that is meant", id)
			}
			if target == c.health && m.target == TargetValue {
				at.At("Target").Errorf("Health takes no Value modifier; modify its Max, or change it with StatModifiers")
			}
			if target != nil && m.target == TargetMax && !target.hasMax {
				at.Warnf(`%s has no maximum to modify; give it a Max, or write "Target": "Value"`, id)
			}
			f.perCycle = f.perCycle || m.perCycle
			f.modifiers = append(f.modifiers, m)
		}
	}
	checkCount(len(f.modifiers), at)
}

func (c *Catalog) compileResistances(f *effect, defs map[string][]Resistance, at diagnose.Place) {
	for _, id := range sortedKeys(defs) {
		sum := resistance{cause: c.causes.resolve(id, at.At(id))}
		for i, def := range defs[id] {
			at := at.At(id).Item(i)
			amount := amountAt(def.Amount, at.At("Amount"))
			switch choice(def.CalculationType, ResistFlat, at.At("CalculationType")) {
			case ResistFlat, ResistAdditive:
				sum.flat += amount
			default:
				sum.percent += amount
			}
		}
		f.resistances = append(f.resistances, sum)
	}
	checkCount(len(f.resistances), at)
}

func (c *Catalog) compileCharges(f *effect, def Definition, at diagnose.Place) {
	f.absorbs, f.deflects = def.Absorb != nil, def.Deflect != nil
	if f.absorbs {
		f.charges = inRange(def.Absorb.Amount, 0, MaxValue, at.At("Absorb", "Amount"))
		f.covers = c.causeList(def.Absorb.Causes, at.At("Absorb", "Causes"))
	}
	if f.deflects {
		f.charges = inRange(float64(def.Deflect.Charges), 1, MaxFactor, at.At("Deflect", "Charges"))
		f.covers = c.causeList(def.Deflect.Causes, at.At("Deflect", "Causes"))
	}
	if f.absorbs && f.deflects {
		at.At("Deflect").Errorf("an effect has Absorb or Deflect, not both; split it in two")
	} else if f.absorbs && def.Absorb.Amount == 0 {
		at.At("Absorb").Warnf("the shield absorbs nothing, and the first hit removes it; give it an Amount")
	}
}
