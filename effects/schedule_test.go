package effects_test

import (
	"fmt"
	"testing"

	. "github.com/modhost/modhost/effects"
)

func TestMoreInstancesThanAlarms(t *testing.T) {
	defs := crowdDefinitions(1, 0)
	const count = 15
	for i := 1; i <= count; i++ {
		defs.Effects[fmt.Sprint(i)] = Definition{
			Duration: float64(i + 3), DamageCalculatorCooldown: float64(i) / 10,
			DamageCalculator: &DamageCalculator{BaseDamage: map[string]float64{"Poison": 1}},
		}
	}
	f := newFixture(t, defs, Config{})
	for i := 1; i <= count; i++ {
		f.apply(fmt.Sprint(i))
	}
	for tick := 1; tick <= 600 && !t.Failed(); tick++ {
		f.Tick()
		hits := 0
		for i := 1; i <= count; i++ {
			hits += min(tick, 30*(i+3)) / (3 * i)
		}
		expect(t, f.stat("Health").Value, 1e9-float64(hits))
	}
}

func TestRegenerationWakesConditions(t *testing.T) {
	f := newFixture(t, parse(t, `{"Stats": {"Luck": {"Regenerating": [{"Interval": 1, "Amount": 1}]}},
		"Effects": {"Jinx": {"Infinite": true, "ApplyConditions": [{"Id": "Stat", "Stat": "Luck", "Comparison": "Lt", "Amount": 2}]}}}`), Config{})
	f.apply("Jinx")
	f.run(60)
	expect(t, f.HasEffect(hero, id("Jinx")), true)
	f.run(1)
	expect(t, f.HasEffect(hero, id("Jinx")), false)
}

func TestEveryHitWakesRegeneration(t *testing.T) {
	// Tick's cycle does nothing, but takes the entity off the fast path after Dot's hit.
	for _, applied := range [][]string{{"Dot"}, {"Dot", "Tick"}} {
		f := newFixture(t, parse(t, `{"Stats": {"Health": {"InitialValue": 100, "Max": 100, "Regenerating": [{"Amount": 1}]}},
			"Effects": {"Dot": {`+poison(9, 1, 10, "")+`}, "Tick": {"Duration": 9, "DamageCalculatorCooldown": 1, "StatModifiers": {"Luck": 0}}}}`), Config{})
		f.apply(applied...)
		f.run(32)
		expect(t, f.stat("Health").Value, 93)
	}
}

func TestCyclesAppliedWithinATickRunOnTheNext(t *testing.T) {
	f := withEffects(t, `"Sip": {"StatModifiers": {"Luck": 1}}`)
	for tick := range 4 {
		f.BeginTick()
		f.apply("Sip", "Sip")
		f.Step()
		expect(t, f.stat("Luck").Value, float64(2*tick))
	}
	f.run(1)
	expect(t, f.stat("Luck").Value, 8)
	expect(t, f.HasEffect(hero, id("Sip")), false)
}
