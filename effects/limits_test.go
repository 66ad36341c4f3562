package effects_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

func second[T any](_ T, err error) error { return err }

func TestBadInputIsAnErrorAndChangesNothing(t *testing.T) {
	f := withEffects(t, `"A": {"Duration": 9, "Absorb": {"Amount": 5}}`)
	f.apply("A")
	before, a := f.Hash(), id("A")
	fails := func(want error, calls ...error) {
		t.Helper()
		for i, got := range calls {
			if !errors.Is(got, want) {
				t.Errorf("call %d: got %v, want %v", i, got, want)
			}
		}
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e13} {
		h := Hit{Target: hero, Cause: id("Fire"), Amount: x}
		fails(ErrDuration, second(f.Apply(Application{Target: hero, Effect: a, Duration: Some(x)})))
		fails(ErrMagnitude, f.Catalog().Check(Application{Target: hero, Effect: a, Magnitude: Some(x)}))
		fails(ErrAmount, second(f.Damage(h)), f.Review([]Hit{h}), f.SetStat(hero, Health, x), f.ChangeStat(hero, Health, x),
			f.SetModifier(hero, Modifier{Stat: Health, Amount: x}), f.Spawn(nth(5), Spawn{Stats: []InitialStat{{Stat: Health, Value: x}}}))
	}
	for _, stale := range []schema.Entity{schema.Nobody, hero + 1<<32, 1, nth(5), nth(math.MaxInt32), math.MaxUint64} {
		fails(ErrGone, f.Despawn(stale), f.Clear(stale), f.Revive(stale), f.Remove(stale, a, ""), second(f.Stat(stale, Health)))
		expect(t, f.Has(stale) || f.Alive(stale) || f.HasEffect(stale, a) || f.HasTag(stale, 1) || f.Model(stale) != Model{}, false)
	}
	fails(ErrNegative, second(f.Apply(Application{Target: hero, Effect: a, Stacks: -1})), second(f.SpendCharges(hero, a, math.NaN())), second(f.SpendCharges(hero, a, -1)))
	fails(ErrHandle, f.Spawn(schema.Nobody, Spawn{}), f.Spawn(hero+1<<32, Spawn{}), f.Spawn(nth(MaxEntities), Spawn{}), f.Spawn(schema.ProvisionalBit|9, Spawn{}))
	fails(ErrUnknownEffect, second(f.Apply(Application{Target: hero})), f.RemoveStack(hero, 7), second(f.ExplainApply(Application{Target: hero})))
	fails(ErrUnknownStat, f.SetStat(hero, 7, 1), second(f.Stat(hero, 7)), f.SetModifier(hero, Modifier{}), f.Spawn(nth(5), Spawn{Stats: []InitialStat{{}}}))
	fails(ErrUnknownCause, second(f.Land(Hit{Target: hero, Amount: 1})))
	fails(ErrUnknownTag, f.AddTag(hero, 0), f.AddTag(hero, 99))
	fails(ErrChoice, f.Remove(hero, a, "Soon"), f.SetModifier(hero, Modifier{Stat: Health, Target: "Mid"}))
	fails(ErrHealthValue, f.SetModifier(hero, Modifier{Stat: Health, Target: TargetValue}))
	fails(ErrInvalid, ErrAmount, second(New(f.Catalog(), Config{TickRate: -1})), second(New(f.Catalog(), Config{StartTick: math.MaxUint64})))
	expect(t, f.Hash(), before)
}

func TestHugeResultsStopAtTheLimit(t *testing.T) {
	f := withEffects(t, `
		"Giant": {"Duration": 1e10, "MaxStacks": 65535, "OverlapBehavior": "Extend", "Absorb": {"Amount": 1e12},
			"RawStatModifiers": {"Strength": [{"Amount": 1e12}, {"Amount": 1e12, "CalculationType": "Multiplicative"}]},
			"ApplicationEffects": {"HorizontalSpeedMultiplier": 2}, "StatModifiers": {"Strength": 1e12}},
		"Zero": {"Infinite": true, "ApplicationEffects": {"HorizontalSpeedMultiplier": 0}, "RawStatModifiers": {"Strength": [{"CalculationType": "Multiplicative"}]}},
		"Doom": {"MaxStacks": 65535, "DamageCalculator": {"BaseDamage": {"Fire": 1e12, "Poison": 1e12}}}`)
	huge := func(effect string) {
		check(t, second(f.Apply(Application{Target: hero, Effect: id(effect), Stacks: math.MaxInt, Magnitude: Some(MaxFactor)})))
	}
	for range 1000 {
		huge("Giant")
	}
	f.run(1)
	expect(t, f.stat("Strength"), StatValue{Value: MaxValue, Max: MaxValue, Stored: MaxValue})
	expect(t, f.instance("Giant").Charges, MaxValue)
	expect(t, f.instance("Giant").TicksLeft, 1<<47-1)
	expect(t, f.Movement(hero).Speed, MaxFactor)
	f.apply("Zero")
	expect(t, f.stat("Strength").Max, 0)
	expect(t, f.Movement(hero).Speed, 0)
	huge("Doom")
	f.run(1)
	expect(t, f.Alive(hero), false)
	expect(t, f.stat("Health").Value, 0)
}

func TestHandlersNumbersAreMadeHarmless(t *testing.T) {
	for amount, want := range map[float64]float64{math.NaN(): 100, math.Inf(-1): 100, -5: 100, math.Inf(1): 0} {
		f := withEffects(t, `"A": {`+poison(0, 0, 1, "")+`}`)
		f.SetHooks(Hooks{Hits: func(hits []Hit) { hits[0].Amount = amount }})
		f.apply("A")
		f.run(1)
		expect(t, f.stat("Health").Value, want)
	}
}

func TestFloodsAreRefused(t *testing.T) {
	defs := parse(t, `{"Effects": {"Sip": {"StatModifiers": {"Luck": 1}}, "Blur": {`+poison(1, 0.001, 0, "")+`}}}`)
	for i := range MaxInstances {
		defs.Effects[fmt.Sprint(i)] = Definition{Infinite: true}
	}
	f := newFixture(t, defs, Config{MaxLoad: 1500})
	for i := range MaxPendingCycles + 5 {
		expect(t, f.apply("Sip").Outcome.Refused(), i >= MaxPendingCycles)
	}
	f.run(1)
	expect(t, f.stat("Luck").Value, MaxPendingCycles)

	expect(t, f.apply("Blur").Outcome, Added)
	expect(t, f.Counts().Load, 1000)
	result, err := f.Apply(Application{Target: witch, Effect: id("Blur")})
	check(t, err)
	expect(t, result.Outcome, RefusedLimit)

	for i := range MaxInstances {
		expect(t, f.apply(fmt.Sprint(i)).Outcome == RefusedLimit, i == MaxInstances-1)
	}
	for i := range MaxModifiers + 1 {
		expect(t, errors.Is(f.SetModifier(hero, Modifier{Key: schema.Asset(i), Stat: Health}), ErrFull), i == MaxModifiers)
	}
	for i := range MaxTags + 1 {
		tag, err := f.Catalog().Registry().GetOrCreate(fmt.Sprint(i))
		check(t, err)
		expect(t, errors.Is(f.AddTag(hero, tag), ErrFull), i == MaxTags)
	}
}

func TestHooksCannotChangeTheEngine(t *testing.T) {
	f := withEffects(t, `"A": {`+poison(0, 0, 1, "")+`}`)
	var got []error
	f.SetHooks(Hooks{Damaged: func(Damage) {
		a := Application{Target: hero, Effect: id("A")}
		got = []error{f.Despawn(hero), second(f.Apply(a)), f.Spawn(nth(5), Spawn{}), f.Review(nil), second(f.Judge(nil, nil)), second(f.ExplainApply(a))}
	}})
	f.apply("A")
	f.run(1)
	expect(t, len(got), 6)
	for _, err := range got {
		expect(t, err, ErrBusy)
	}
}

func TestEditingSharedTagsLeavesOthersAlone(t *testing.T) {
	f := withEffects(t, "")
	shared, err := f.Catalog().Registry().NewSet(map[string][]string{"Family": {"Undead"}})
	check(t, err)
	undead := f.Catalog().Registry().Get("Undead")
	check(t, errors.Join(f.Spawn(nth(2), Spawn{Tags: shared}), f.Spawn(nth(3), Spawn{Tags: shared}), f.RemoveTag(nth(2), undead)))
	own, _ := f.Tags(nth(2))
	expect(t, own.Len(), 2)
	expect(t, f.HasTag(nth(3), undead), true)
}
