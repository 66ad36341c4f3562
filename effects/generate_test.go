package effects_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"

	"pgregory.net/rapid"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

var (
	statIDs   = []string{"Health", "armor", "Mana", "Luck"} // Luck has no maximum
	causeIDs  = []string{"Fire", "Elemental", "blaze", "Physical", "Command", "Void"}
	tagNames  = []string{"hot", "wet", "Kind", "Kind=hot", "State=wet", "holy"}
	flagsByID = map[string]Flags{
		"Sprinting": Sprinting, "Gliding": Gliding, "Charging": Charging,
		"Wielding": Wielding, "Suffocating": Suffocating, "RegenHealth": RegenHealth,
	}
)

// trap is an entity that the host knows, but that has no stats.
const trap schema.Entity = 1<<32 | 9999

// outside plays the host and its mods. Its answers follow from its mood.
type outside struct {
	mood       int
	judgements map[string]Judgement
}

func (o *outside) roll(parts ...any) uint32 {
	h := fnv.New32a()
	fmt.Fprint(h, o.mood, parts)
	return h.Sum32() >> 8
}

func (o *outside) Exists(e schema.Entity) bool { return e == trap && o.mood%2 == 0 }

func (o *outside) Flags(e schema.Entity) Flags { return Flags(e.Index()*37 + uint32(o.mood)*11) }

func (o *outside) Player(e schema.Entity) (schema.Asset, bool) {
	return schema.AssetOf([]string{"Creative", "Adventure"}[o.mood%2]), e.Index()%3 != 0
}

func (o *outside) answer(id string, e schema.Entity, params []byte) bool {
	return o.roll(id, e, params)%3 > 0
}

func (o *outside) condition(id string) CustomCondition {
	return CustomCondition{
		Compile: func(params map[string]json.RawMessage) ([]byte, error) { return params["N"], nil },
		Judge: func(entities []schema.Entity, params [][]byte, holds []bool) Judgement {
			for i, e := range entities {
				holds[i] = o.answer(id, e, params[i])
			}
			return o.judgements[id]
		},
	}
}

// dice draws evenly, where rapid's own generators favour the ends of a range.
type dice struct{ *rapid.T }

func (d dice) below(n int) int {
	value := 0
	for spread := 1; spread < n*4; spread *= 2 {
		if value *= 2; rapid.Bool().Draw(d.T, "") {
			value++
		}
	}
	return value % n
}

func (d dice) oneIn(n int) bool { return d.below(n) == n-1 }

func pick[T any](d dice, options ...T) T { return options[d.below(len(options))] }

func pickEnum[E interface {
	~string
	Values() []string
}](d dice) E {
	return E(pick(d, append([]string{""}, E("").Values()...)...))
}

func upTo[T any](d dice, n int, draw func() T) (list []T) {
	for range 1 + d.below(n) {
		list = append(list, draw())
	}
	return list
}

func mapOf[T any](d dice, keys []string, draw func(key string) T) map[string]T {
	m := map[string]T{}
	for range 1 + d.below(2) {
		key := pick(d, keys...)
		m[key] = draw(key)
	}
	return m
}

func (d dice) tags() tags.Tags {
	return mapOf(d, []string{"Kind", "State"}, func(string) []string { return []string{pick(d, "hot", "wet", "holy")} })
}

func (d dice) tagList() []string { return upTo(d, 2, func() string { return pick(d, tagNames...) }) }

func (d dice) conditions(effectIDs []string, depth int) []Condition {
	return upTo(d, 2, func() Condition {
		c := Condition{Inverse: d.oneIn(3), Id: pick(d, "Alive", "Stat", "Stat", "HasEffect", "HasTag", "NoDamageTaken", "AnyOf", "IsPlayer", "Player", "Lucky", "Brave", "")}
		switch c.Id {
		case "":
			c.Id = pick(d, sorted(flagsByID)...)
		case "Stat":
			c.Stat, c.Amount, c.Comparison = pick(d, statIDs...), new(pick(d, 10.0, 0, 50, 90, 100)), pickEnum[Comparison](d)
		case "HasEffect":
			c.EffectId = pick(d, effectIDs...)
		case "HasTag":
			c.Tag = pick(d, tagNames...)
		case "NoDamageTaken":
			c.Delay = new(pick(d, 0.1, 0, 0.25, 1))
		case "Player":
			c.Id, c.GameMode = pick(d, "Player", "CheckPlayerGameMode"), pick(d, "Creative", "Adventure")
		case "Lucky", "Brave":
			c.Params = map[string]json.RawMessage{"N": fmt.Append(nil, d.below(3))}
		case "AnyOf":
			if depth < 2 {
				c.Conditions = d.conditions(effectIDs, depth+1)
			}
		}
		return c
	})
}

func (d dice) modifier(stat string) StatModifier {
	m := StatModifier{Target: pickEnum[Target](d), CalculationType: pickEnum[CalculationType](d), Amount: pick(d, 5, -5, 1, 0.1, 50, -120)}
	if m.CalculationType == Multiplicative {
		m.Amount = pick(d, 2, 0.5, 1.25, 0, -1)
	}
	if stat == "Health" && m.Target == TargetValue {
		m.Target = TargetMin
	}
	return m
}

// effect draws a definition that has each optional feature one time in rarity.
func (d dice) effect(effectIDs []string, rarity int) Definition {
	def := Definition{
		Duration: pick(d, 1, 0, 0.0001, 0.1, 0.35, 3, 8.3), Infinite: d.oneIn(4),
		DamageCalculatorCooldown: pick(d, 0.1, 0.1, 0.2, 0, 0, 0.01, 0.034, 0.25, 1, 2.5),
		OverlapBehavior:          pickEnum[OverlapBehavior](d), RemovalBehavior: pickEnum[RemovalBehavior](d),
		MaxStacks: pick(d, nil, new(1), new(3)), StackExpiry: pickEnum[StackExpiry](d), OnConditionFail: pickEnum[OnConditionFail](d),
		Tags: d.tags(), ModelChange: pick(d, "", "", "Toad", "Bat"), DeathMessageKey: pick(d, "", "", "burnt"), Locale: pick(d, "", "Local"),
		DamageCalculator: &DamageCalculator{Type: pickEnum[DamageType](d), BaseDamage: map[string]float64{pick(d, causeIDs...): pick(d, 1, 0.1, 4, 15, 0, -2)}},
	}
	causes := func() []string { return pick(d, nil, []string{"Elemental"}, []string{"Fire", "Physical"}) }
	for _, feature := range []func(){
		func() { def.Duration, def.DamageCalculatorCooldown, def.Infinite = 0, 0, false },
		func() { def.DamageCalculator = nil },
		func() { def.ApplyConditions = d.conditions(effectIDs, 0) },
		func() { def.ApplyConditions = d.conditions(effectIDs, 0) },
		func() {
			def.DamageCalculator = &DamageCalculator{
				BaseDamage:             mapOf(d, causeIDs, func(string) float64 { return pick(d, 2, 0.5, 30) }),
				SequentialModifierStep: pick(d, 0.25, 0, -0.125), SequentialModifierMinimum: pick(d, 0.5, 0, 1.5),
			}
		},
		func() {
			def.ValueType = pickEnum[ValueType](d)
			def.StatModifiers = mapOf(d, statIDs[:3], func(string) float64 { return pick(d, 25.0, -25, 50, -50, -150) })
		},
		func() {
			def.RawStatModifiers = mapOf(d, statIDs, func(stat string) []StatModifier {
				return upTo(d, 2, func() StatModifier { m := d.modifier(stat); m.PerCycle = d.oneIn(3); return m })
			})
		},
		func() {
			def.DamageResistance = mapOf(d, causeIDs, func(string) []Resistance {
				return upTo(d, 2, func() Resistance {
					return Resistance{Amount: pick(d, 0.25, 0.5, -0.5, 1, 3), CalculationType: pickEnum[ResistanceType](d)}
				})
			})
		},
		func() { def.Absorb = &Absorb{Amount: pick(d, 5, 0.5, 20), Causes: causes()} },
		func() { def.Absorb, def.Deflect = nil, &Deflect{Charges: pick(d, 1, 2), Causes: causes()} },
		func() { def.Invulnerable = d.oneIn(2) },
		func() { def.GrantedTags = d.tags() },
		func() { def.Immunity = d.tagList() },
		func() { def.Dispels = d.tagList() },
		func() {
			def.ApplicationEffects = &ApplicationEffects{
				HorizontalSpeedMultiplier: pick(d, nil, new(0.5), new(0.0)), KnockbackMultiplier: pick(d, nil, new(2.0)),
				MovementEffects: pick(d, nil, &MovementEffects{DisableJump: true}, &MovementEffects{DisableAll: true}),
				AbilityEffects:  pick(d, nil, &AbilityEffects{Disabled: []string{"Primary"}}, &AbilityEffects{Disabled: []string{"use"}}),
			}
		},
	} {
		if d.oneIn(rarity) {
			feature()
		}
	}
	return def
}

func (d dice) definitions(world *outside) Definitions {
	defs := Definitions{
		Effects: map[string]Definition{},
		Stats: map[string]StatDefinition{
			"Health": {InitialValue: pick(d, 100.0, 60, 400), Min: pick(d, 0.0, 0, -5), Max: new(pick(d, 100.0, 400))},
			"armor":  {InitialValue: 10, Min: -4, Max: new(10.0)},
			"Mana":   {Max: new(pick(d, 0.0, 50))},
			"Luck":   {InitialValue: 3},
		},
		Causes: map[string]CauseDefinition{
			"Elemental": {}, "Fire": {Inherits: "Elemental"}, "blaze": {Inherits: "Fire"}, "Physical": {},
			"Command": {BypassResistances: true}, "Void": {BypassInvulnerability: true},
		},
		Conditions: map[string]CustomCondition{"Lucky": world.condition("Lucky"), "Brave": world.condition("Brave")},
	}
	var effectIDs []string
	for i := range pick(d, 3, 6, 6, 20) {
		effectIDs = append(effectIDs, fmt.Sprint("Fx", i))
	}
	rarity := pick(d, 3, 6, 6, 60)
	for _, id := range effectIDs {
		defs.Effects[id] = d.effect(effectIDs, rarity)
	}
	for _, id := range statIDs {
		stat := defs.Stats[id]
		stat.ResetType = pickEnum[ResetType](d)
		for len(stat.Regenerating) < 2 && d.oneIn(3) {
			r := Regeneration{Interval: pick(d, 0.25, 0, 0.01, 1, 2.3), Amount: pick(d, 1, 0.125, -0.5), ClampAtZero: d.oneIn(2)}
			if stat.Max != nil && d.oneIn(3) {
				r.RegenType = RegenPercentage
			}
			if d.oneIn(2) {
				r.Conditions = d.conditions(effectIDs, 0)
			}
			stat.Regenerating = append(stat.Regenerating, r)
		}
		defs.Stats[id] = stat
	}
	return defs
}
