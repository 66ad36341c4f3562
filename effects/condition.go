package effects

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
	"github.com/modhost/modhost/tags/diagnose"
)

const (
	maxConditionDepth = 64 // of the path; each AnyOf adds two steps
	maxCustomUses     = 64 // in one list, since a Verdict has a bit for each
)

type test uint8

// The tests from testNoDamage on can change their answer while the engine
// changes nothing, so they are judged on every tick.
const (
	testAlive test = iota
	testStat
	testHasEffect
	testHasTag
	testAnyOf
	testNoDamage
	testPlayer
	testFlag
	testCustom
)

var builtIns = map[string]struct {
	test test
	flag Flags
	keys []string
}{
	"Alive":               {test: testAlive},
	"Stat":                {test: testStat, keys: []string{"Stat", "Amount", "Comparison"}},
	"HasEffect":           {test: testHasEffect, keys: []string{"EffectId"}},
	"HasTag":              {test: testHasTag, keys: []string{"Tag"}},
	"AnyOf":               {test: testAnyOf, keys: []string{"Conditions"}},
	"NoDamageTaken":       {test: testNoDamage, keys: []string{"Delay"}},
	"IsPlayer":            {test: testPlayer},
	"Player":              {test: testPlayer, keys: []string{"GameMode"}},
	"CheckPlayerGameMode": {test: testPlayer, keys: []string{"GameMode"}},
	"Sprinting":           {test: testFlag, flag: Sprinting},
	"Gliding":             {test: testFlag, flag: Gliding},
	"Charging":            {test: testFlag, flag: Charging},
	"Wielding":            {test: testFlag, flag: Wielding},
	"Suffocating":         {test: testFlag, flag: Suffocating},
	"RegenHealth":         {test: testFlag, flag: RegenHealth},
}

// BuiltInConditions lists the ids of the conditions that need no [CustomCondition], sorted.
func BuiltInConditions() []string { return sortedKeys(builtIns) }

// conditions is a compiled list, all of which must hold.
type conditions struct {
	list []condition
	// customs are the uses of custom conditions anywhere in the list.
	customs []customUse
	// volatile is set if the list must be judged on every tick.
	volatile bool
	// weight is the work of judging it: one for each condition at any depth, and more for long parameters.
	weight, count int
}

type customUse struct {
	named
	params  []byte
	inverse bool
}

type condition struct {
	named
	test    test
	inverse bool
	// subject is the id or name that the condition is about, for explanations.
	subject string

	stat       *stat
	amount     fixed
	comparison Comparison
	effect     *effect
	tag        tags.Tag
	delayMs    uint64
	gameMode   schema.Asset
	flag       Flags
	use        int
	children   []condition
}

func (c *Catalog) compileCustomConditions(report *diagnose.Report) {
	for i, name := range c.customs.names {
		c.customs.items[i] = c.defs.Conditions[name.id]
		if _, taken := builtIns[name.id]; taken {
			report.In(KindCondition, name.id).Errorf("%q is a built-in condition; choose another id", name.id)
		}
	}
}

func (c *Catalog) compileConditions(defs []Condition, at diagnose.Place) conditions {
	var all conditions
	all.list = c.compileConditionList(defs, &all, at)
	checkCount(all.count, at)
	all.weight = all.count
	for _, use := range all.customs {
		all.weight += len(use.params) / 64
	}
	if len(all.customs) > maxCustomUses {
		at.Errorf("mods' conditions are used %d times here; the limit is %d", len(all.customs), maxCustomUses)
	}
	return all
}

func (c *Catalog) compileConditionList(defs []Condition, all *conditions, at diagnose.Place) []condition {
	if at.Depth() > maxConditionDepth {
		at.Errorf("AnyOf is nested too deeply; flatten it")
		return nil
	}
	all.count += len(defs)
	var list []condition
	for i, def := range defs {
		def.Id = c.conditionID(def.Id)
		cond := condition{named: named{id: def.Id, asset: schema.AssetOf(def.Id)}, inverse: def.Inverse}
		if _, builtIn := builtIns[def.Id]; builtIn {
			c.compileBuiltIn(&cond, def, all, at.Item(i))
		} else {
			cond.test, cond.use = testCustom, len(all.customs)
			all.customs = append(all.customs, c.compileCustomUse(def, at.Item(i)))
		}
		all.volatile = all.volatile || cond.test >= testNoDamage
		list = append(list, cond)
	}
	return list
}

// conditionID forgives the letter case of a built-in id, as for any other keyword.
func (c *Catalog) conditionID(id string) string {
	if _, custom := c.defs.Conditions[id]; custom {
		return id
	}
	return spelledAs(id, BuiltInConditions()...)
}

func spelledAs(word string, keywords ...string) string {
	for _, keyword := range keywords {
		if strings.EqualFold(word, keyword) {
			return keyword
		}
	}
	return word
}

func (c *Catalog) compileBuiltIn(cond *condition, def Condition, all *conditions, at diagnose.Place) {
	builtIn := builtIns[def.Id]
	cond.test, cond.flag = builtIn.test, builtIn.flag
	children := def.Conditions
	if cond.test == testAnyOf {
		def.Conditions = nil
	}
	for _, key := range sortedKeys(def.parameters(at)) {
		if !slices.Contains(builtIn.keys, key) {
			at.At(key).Warnf("%s ignores this: %s", def.Id, at.Unknown("key", key, slices.Values(append([]string{"Inverse"}, builtIn.keys...))))
		}
	}
	switch cond.test {
	case testStat:
		cond.subject, cond.stat = def.Stat, c.stats.resolve(def.Stat, at.At("Stat"))
		cond.amount = toFixed(amountAt(valueOr(def.Amount, 0), at.At("Amount")))
		cond.comparison = choice(def.Comparison, Gte, at.At("Comparison"))
	case testHasEffect:
		// Packs ask after effects of the base game, or of mods that may be absent.
		if cond.subject, cond.effect = def.EffectId, c.effects.find(schema.AssetOf(def.EffectId)); cond.effect == nil {
			at.At("EffectId").Warnf("no entity can have the %s", at.Unknown(KindEffect, def.EffectId, c.effects.ids))
		}
	case testHasTag:
		cond.subject, cond.tag = def.Tag, c.tag(def.Tag, at.At("Tag"))
		c.tested.Add(cond.tag)
	case testNoDamage:
		cond.delayMs = millisAt(valueOr(def.Delay, 0), at.At("Delay"))
	case testPlayer:
		if len(builtIn.keys) > 0 {
			cond.subject = spelledAs(def.GameMode, "Adventure", "Creative")
			cond.gameMode = schema.AssetOf(cond.subject)
		}
	case testAnyOf:
		if len(children) == 0 {
			at.Warnf("AnyOf has no Conditions, so none of them ever holds")
		}
		cond.children = c.compileConditionList(children, all, at.At("Conditions"))
	}
}

func (c *Catalog) compileCustomUse(def Condition, at diagnose.Place) customUse {
	index, known := c.customs.byAsset[schema.AssetOf(def.Id)]
	if def.Id == "" {
		at.Errorf("the condition needs an Id, such as Stat or HasTag")
		return customUse{}
	}
	if !known {
		ids := slices.AppendSeq(BuiltInConditions(), c.customs.ids)
		at.At("Id").Errorf("%s", at.Unknown(KindCondition, def.Id, slices.Values(ids)))
		return customUse{}
	}
	use := customUse{named: c.customs.names[index], inverse: def.Inverse}
	params := def.parameters(at)
	if compile := c.customs.items[index].Compile; compile != nil {
		var err error
		if use.params, err = compile(params); err != nil {
			at.Errorf("condition %q: %v", def.Id, err)
		}
	} else if len(params) > 0 {
		at.Errorf("condition %q takes no parameters; remove %s", def.Id, strings.Join(sortedKeys(params), ", "))
	}
	return use
}

// parameters returns every key that is present, other than Id and Inverse.
func (def Condition) parameters(at diagnose.Place) map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	maps.Copy(params, def.Params)
	add := func(key string, present bool, value any) {
		if present {
			var err error
			params[key], err = json.Marshal(value)
			at.At(key).Check(err)
		}
	}
	add("Stat", def.Stat != "", def.Stat)
	add("Amount", def.Amount != nil, def.Amount)
	add("Comparison", def.Comparison != "", def.Comparison)
	add("EffectId", def.EffectId != "", def.EffectId)
	add("Delay", def.Delay != nil, def.Delay)
	add("GameMode", def.GameMode != "", def.GameMode)
	add("Tag", def.Tag != "", def.Tag)
	add("Conditions", len(def.Conditions) > 0, def.Conditions)
	return params
}
