package effects_test

import (
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

func TestExplainStat(t *testing.T) {
	f := withEffects(t, `
		"Might": {"Duration": 9, "MaxStacks": 3, "RawStatModifiers": {"Strength": [{"Target": "Value", "Amount": 5}], "Health": [{"Amount": 1}]}},
		"Rage": {"Duration": 9, "OnConditionFail": "Suspend", "ApplyConditions": [{"Id": "Sprinting"}],
			"RawStatModifiers": {"Strength": [{"CalculationType": "Multiplicative", "Amount": 2}]}}`)
	expect(t, f.apply("Might", "Might", "Rage"), Result{Outcome: AddedSuspended, Because: id("Sprinting")})
	check(t, f.SetModifier(hero, Modifier{Key: 0xab, Source: 1, Stat: id("Strength"), Target: TargetValue, Amount: 17}))
	x, err := f.ExplainStat(hero, id("Strength"))
	check(t, err)
	expect(t, x.Text(func(a schema.Asset) string { return map[schema.Asset]string{1: "acme:rings"}[a] }),
		`Strength is 37 (stored 10), within 0 to 1000 (unmodified 0 to 1000)
  Value +10 from effect Might (stacks 2, caster 1v1)
  Max ×2 from effect Rage (stacks 1, caster 1v1), suspended and not counted
  Value +17 from modifier #ab, set by acme:rings`)
}

func TestExplainApply(t *testing.T) {
	defs := parse(t, `{"Effects": {
		"Cool": {"Duration": 9, "Immunity": ["cold", "Element=fire"]},
		"Burn": {"Tags": {"Element": ["fire"]}, "ApplyConditions": [
			{"Id": "HasTag", "Tag": "wet", "Inverse": true},
			{"Id": "AnyOf", "Conditions": [{"Id": "Stat", "Stat": "Health", "Comparison": "Lt", "Amount": 50}, {"Id": "NoDamageTaken", "Delay": 1}, {"Id": "Broken"}]}]}}}`)
	defs.Conditions = map[string]CustomCondition{"Broken": {Judge: func([]schema.Entity, [][]byte, []bool) Judgement { return Faulted }}}
	f := newFixture(t, defs, Config{})
	f.apply("Cool")
	f.hit("Fire", 20)
	f.run(3)
	before := f.Hash()
	x, err := f.ExplainApply(Application{Target: hero, Effect: id("Burn")})
	check(t, err)
	expect(t, f.Hash(), before)
	expect(t, x.Because, id("Cool"))
	expect(t, x.String(), `Burn: refused: the target is immune
  Cool gives immunity to Element=fire
  holds: not HasTag wet
  fails: AnyOf
    fails: Stat Health Lt 50 (it is 80)
    fails: NoDamageTaken for 30 ticks (the last hit was 3 ago)
    faulted: Broken`)
}
