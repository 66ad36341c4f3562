package effects_test

import (
	"fmt"
	"math"
	"os"
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

func poison(duration, cooldown, amount float64, more string) string {
	return fmt.Sprintf(`"Duration": %g, "DamageCalculatorCooldown": %g, "DamageCalculator": {"BaseDamage": {"Poison": %g}%s}`, duration, cooldown, amount, more)
}

func TestWorkedNumbers(t *testing.T) {
	for _, c := range []struct {
		name, effect        string
		applications, ticks int
		stat                string
		want                float64
	}{
		{"before the first cycle", poison(10, 2, 5, ""), 1, 59, "Health", 100},
		{"the cycle on the expiry tick runs", poison(10, 2, 5, ""), 1, 300, "Health", 75},
		{"a period between ticks does not drift", poison(10, 0.25, 1, ""), 1, 300, "Health", 60},
		{"several cycles in a tick", poison(0.1, 0.01, 1, ""), 1, 1, "Health", 97},
		{"ten tenths make one", poison(1, 0.1, 0.1, ""), 1, 30, "Health", 99},
		{"no cooldown is one cycle", poison(5, 0, 7, ""), 1, 200, "Health", 93},
		{"two instant applications", poison(0, 0, 7, ""), 2, 1, "Health", 86},
		{"per second", poison(2, 0.5, 10, `, "Type": "Dps"`), 1, 60, "Health", 80},
		{"sequence", poison(4, 1, 10, `, "SequentialModifierStep": 0.25, "SequentialModifierMinimum": 0.5`), 1, 120, "Health", 72.5},
		{"stacks stop at the cap", poison(1, 1, 5, "") + `, "MaxStacks": 3`, 5, 30, "Health", 85},
		{"extension", poison(1, 1, 5, "") + `, "OverlapBehavior": "Extend"`, 3, 200, "Health", 85},
		{"percent of the maximum", `"StatModifiers": {"Strength": 20}, "ValueType": "Percent"`, 1, 1, "Strength", 210},
		{"percent of the value", `"StatModifiers": {"Health": -50}, "ValueType": "PercentOfCurrent"`, 2, 1, "Health", 25},
		{"factors multiply", `"Duration": 1, "MaxStacks": 2, "RawStatModifiers": {"Strength": [{"Target": "Value", "CalculationType": "Multiplicative", "Amount": 1.1}]}`, 2, 0, "Strength", 12.1},
		{"per cycle", `"Duration": 9, "MaxStacks": 2, "DamageCalculatorCooldown": 1, "RawStatModifiers": {"Strength": [{"Target": "Value", "PerCycle": true, "Amount": 2}]}`, 2, 90, "Strength", 22},
		{"a raised minimum keeps one alive", poison(9, 1, 500, "") + `, "RawStatModifiers": {"Health": [{"Target": "Min", "Amount": 1}]}`, 1, 90, "Health", 1},
		{"a lowered maximum never kills", `"Duration": 1, "RawStatModifiers": {"Health": [{"Amount": -500}]}`, 1, 30, "Health", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, start := range []uint64{0, 1<<32 - 20} {
				f := newFixture(t, parse(t, `{"Effects": {"A": {`+c.effect+`}}}`), Config{StartTick: start})
				for range c.applications {
					f.apply("A")
				}
				f.run(c.ticks)
				expect(t, f.stat(c.stat).Value, c.want)
			}
		})
	}
}

func TestSecondsBecomeTicks(t *testing.T) {
	for seconds, want := range map[float64]int64{8.3: 249, 0.0001: 1, 0.0334: 1, 0.0336: 2, 0: 0, MaxSeconds: 30 * MaxSeconds} {
		f := withEffects(t, fmt.Sprintf(`"A": {"Duration": %g}`, seconds))
		f.apply("A")
		expect(t, f.instance("A").TicksLeft, want)
		expect(t, f.instance("A").Duration, uint64(want))
	}
}

func TestAShieldsMinimumHoldsAgainstTheHitThatBreaksIt(t *testing.T) {
	f := withEffects(t, `"LastStand": {"Duration": 9, "Absorb": {"Amount": 10}, "RawStatModifiers": {"Health": [{"Target": "Min", "Amount": 5}]}}`)
	f.apply("LastStand")
	f.hit("Fire", 500)
	expect(t, f.stat("Health").Value, 5)
	expect(t, f.instance("LastStand").Stacks, 0)
	f.hit("Fire", 5)
	expect(t, f.Alive(hero), false)
}

func TestAlphabeticalOrderIgnoresLetterCase(t *testing.T) {
	f := newFixture(t, parse(t, `{"Causes": {"acid": {}},
		"Stats": {"arc": {"Regenerating": [{"Amount": 1}]}, "Zeal": {"Regenerating": [{"Amount": 1, "Conditions": [{"Id": "Stat", "Stat": "arc", "Amount": 1}]}]}},
		"Effects": {"A": {"Absorb": {"Amount": 1}, "DamageResistance": {"acid": [{"Amount": 4}]}, "DamageCalculator": {"BaseDamage": {"Fire": 10, "acid": 4}}}}}`), Config{})
	f.apply("A")
	f.run(1)
	expect(t, f.stat("Health").Value, 91) // the acid is resisted before the fire breaks the shield
	expect(t, f.stat("Zeal").Value, 1)
}

func TestResistancesFollowTheChain(t *testing.T) {
	f := withEffects(t, `"Ward": {"Duration": 9, "Absorb": {"Amount": 3}, "DamageResistance": {
		"Fire": [{"Amount": 4}, {"Amount": 0.5, "CalculationType": "Percent"}],
		"Elemental": [{"Amount": 0.5, "CalculationType": "Multiplicative"}]}}`)
	f.apply("Ward")
	h := Hit{Target: hero, Attacker: witch, Cause: id("Fire"), Amount: 44}
	got, err := f.Damage(h)
	check(t, err)
	expect(t, got, Damage{Hit: h, Absorbed: 3, Dealt: 7})
	expect(t, f.HasEffect(hero, id("Ward")), false)
}

// Alarms hold 16 bits and the wheel spans 4,096 ticks, so these times go round both.
func TestLongWaits(t *testing.T) {
	defs := parse(t, `{"Effects": {
		"Slow": {`+poison(9000, 2500, 1, "")+`}, "Steady": {`+poison(5000, 1000, 2, "")+`},
		"Quick": {`+poison(7000, 0.1, 0.0001, "")+`}, "Mark": {"Duration": 8000}},
		"Stats": {"Luck": {"Regenerating": [{"Interval": 3000, "Amount": 1}]}}}`)
	f := newFixture(t, defs, Config{StartTick: 1<<32 - 100_000})
	f.apply("Slow", "Steady", "Quick", "Mark")
	for tick := 1; tick <= 270_000; tick++ {
		f.Tick()
		lost := min(tick/75_000, 3)*10_000 + min(tick/30_000, 5)*20_000 + min(tick/3, 70_000)
		if f.stat("Health").Value != float64(1_000_000-lost)/10_000 || f.stat("Luck").Value != float64(tick/90_000) ||
			f.HasEffect(hero, id("Mark")) != (tick < 240_000) || tick < 210_000 && f.instance("Quick").Cycles != uint32(tick/3) {
			t.Fatalf("tick %d: %v, %v, %+v", tick, f.stat("Health"), f.stat("Luck"), f.AppendInstances(nil, hero))
		}
	}
	expect(t, f.Counts().Instances, 0)
	expect(t, f.Counts().Load, 0)
}

func TestRandomDamageIsEvenAndSeeded(t *testing.T) {
	roll := func(seed uint64, hooks Hooks) uint64 {
		f := newFixture(t, parse(t, `{"Effects": {"A": {`+poison(4, 0.001, 0.01, `, "RandomPercentageModifier": 0.2`)+`}}}`), Config{Seed: seed})
		f.SetHooks(hooks)
		f.apply("A")
		f.run(120)
		return f.Hash()
	}
	var quarters [4]int
	watched := roll(1, Hooks{Hits: func(hits []Hit) {
		for _, h := range hits {
			quarters[int((h.Amount-0.008)/0.001)]++
		}
	}})
	for _, count := range quarters {
		if count < 900 || count > 1100 {
			t.Errorf("4,000 hits fall into the quarters of their range as %v", quarters)
		}
	}
	expect(t, roll(1, Hooks{}), watched)
	expect(t, roll(2, Hooks{}) == watched, false)
}

func TestScaleIsDrawnOnceForEachInstance(t *testing.T) {
	f := newFixture(t, parse(t, `{"Effects": {"A": {"Duration": 0.1, "ModelChange": "Toad"}}, "Models": {"Toad": {"MinScale": 2, "MaxScale": 3}}}`), Config{})
	check(t, f.SetModel(hero, id("Elf")))
	seen := map[float64]bool{}
	for range 20 {
		f.apply("A")
		m := f.Model(hero)
		f.run(2)
		expect(t, f.Model(hero), Model{Asset: id("Toad"), ID: "Toad", Effect: id("A"), Scale: min(max(m.Scale, 2), 3)})
		seen[m.Scale] = true
		f.run(1)
		expect(t, f.Model(hero), Model{Asset: id("Elf"), Scale: 1})
	}
	expect(t, len(seen), 20)
}

func TestHashSeesEachPartOfTheState(t *testing.T) {
	f := withEffects(t, `"A": {"Duration": 9, "MaxStacks": 2, "Absorb": {"Amount": 5}, "Tags": {"Kind": []}}`)
	seen := map[uint64]bool{f.Hash(): true}
	for i, change := range []func() error{
		func() error { f.Tick(); return nil },
		func() error { f.apply("A"); return nil },
		func() error { f.apply("A"); return nil },
		func() error { f.hit("Fire", 1); return nil },
		func() error { return f.ChangeStat(hero, id("Luck"), 1) },
		func() error { return f.ChangeStat(hero, Health, -1) },
		func() error { return f.SetModifier(hero, Modifier{Key: 1, Stat: id("Strength"), Amount: 1}) },
		func() error { return f.AddTag(hero, f.Catalog().Registry().Get("Kind")) },
		func() error { return f.SetModel(hero, id("Elf")) },
		func() error { return f.Remove(hero, id("A"), RemoveDuration) },
		func() error { return f.Despawn(witch) },
	} {
		check(t, change())
		seen[f.Hash()] = true
		expect(t, len(seen), i+2)
	}
}

func TestCustomConditionsAreAskedOnceABatch(t *testing.T) {
	var batches [][]schema.Entity
	open := true
	defs := parse(t, `{"Effects": {"A": {"Infinite": true, "ApplyConditions": [{"Id": "AnyOf", "Conditions": [{"Id": "Open"}, {"Id": "IsPlayer"}]}]}}}`)
	defs.Conditions = map[string]CustomCondition{"Open": {Judge: func(entities []schema.Entity, _ [][]byte, holds []bool) Judgement {
		batches = append(batches, append([]schema.Entity(nil), entities...))
		for i := range holds {
			holds[i] = open
		}
		return Judged
	}}}
	f := newFixture(t, defs, Config{})
	batch := []Application{{Target: witch, Effect: id("A")}, {Target: nth(77), Effect: id("A")}, {Target: hero, Effect: id("A")}}
	verdicts, err := f.Judge(nil, batch)
	check(t, err)
	open = false // too late for this batch
	for i, want := range []Outcome{Added, RefusedGone, Added} {
		got, err := f.ApplyJudged(batch[i], verdicts[i])
		check(t, err)
		expect(t, got.Outcome, want)
	}
	f.run(3)
	expect(t, f.Counts().Instances, 0)
	expect(t, fmt.Sprint(batches), "[[1v1 0v1] [0v1 1v1]]")
}

func TestNothingDueIsNoWork(t *testing.T) {
	defs := crowdDefinitions(500, 100)
	defs.Effects["0"] = Definition{Infinite: true, ApplyConditions: []Condition{{Id: "Stat", Stat: "Health"}}}
	g := newCrowd(t, defs, 50)
	g.Tick()
	before := g.Counts().Visits
	for range 5000 {
		g.Tick()
	}
	expect(t, g.Counts().Visits, before)
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	defs := parse(t, `{"Effects": {
		"Dot": {`+poison(0.2, 0.1, 1, "")+`}, "Salve": {"StatModifiers": {"Health": 5}},
		"Buff": {"Duration": 0.1, "Absorb": {"Amount": 1}, "GrantedTags": {"State": ["wet"]}, "RawStatModifiers": {"Strength": [{"Amount": 1}]},
			"DamageResistance": {"Fire": [{"Amount": 1}]}, "ApplyConditions": [{"Id": "Yes"}, {"Id": "Alive"}]}},
		"Stats": {"Luck": {"Regenerating": [{"Amount": 1, "Conditions": [{"Id": "Yes"}]}]}}}`)
	defs.Conditions = map[string]CustomCondition{"Yes": {Judge: func(_ []schema.Entity, _ [][]byte, holds []bool) Judgement {
		for i := range holds {
			holds[i] = true
		}
		return Judged
	}}}
	f := newFixture(t, defs, Config{})
	ring := Modifier{Key: 1, Stat: Health, Amount: 1}
	for _, hooks := range []Hooks{{}, {Hits: func([]Hit) {}, Damaged: func(Damage) {}, Removed: func(Removal) {}, Died: func(Death) {}}} {
		f.SetHooks(hooks)
		expect(t, testing.AllocsPerRun(20, func() {
			f.apply("Dot", "Salve", "Buff")
			check(t, f.SetModifier(hero, ring))
			f.run(4)
			expect(t, f.instance("Dot").Cycles, 1)
			check(t, f.Remove(hero, id("Dot"), RemoveDuration))
			f.run(4)
			f.hit("Fire", math.MaxInt32)
			check(t, f.Despawn(hero))
			check(t, f.Spawn(hero, Spawn{}))
		}), 0)
	}
}

func TestTheManualsExample(t *testing.T) {
	venom, err := os.ReadFile("testdata/Venom.json")
	check(t, err)
	f := withEffects(t, `"Venom": `+string(venom))
	f.apply("Venom", "Venom")
	f.run(300)
	expect(t, f.stat("Health").Value, 50)
	check(t, f.AddTag(hero, f.Catalog().Registry().Get("Family=Undead")))
	expect(t, f.apply("Venom"), Result{Outcome: RefusedCondition, Because: id("HasTag")})
}
