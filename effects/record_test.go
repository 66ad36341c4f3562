package effects_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

const savedEffects = `{"Effects": {
	"Venom": {"Duration": 10, "MaxStacks": 3, "DamageCalculatorCooldown": 0.25, "DamageCalculator": {"BaseDamage": {"Poison": 1}}},
	"Vigour": {"Infinite": true, "RawStatModifiers": {"Health": [{"Amount": 50}]}, "ApplyConditions": [{"Id": "HasTag", "Tag": "brave"}]},
	"Ward": {"Duration": 5, "Absorb": {"Amount": 20, "Causes": ["Fire"]}},
	"Guard": {"Infinite": true, "Deflect": {"Charges": 2}},
	"Potion": {"StatModifiers": {"Luck": 1}}}}`

// veteran returns a fixture whose hero has something of everything.
func veteran(t testing.TB) fixture {
	f := newFixture(t, parse(t, savedEffects), Config{})
	for _, name := range []string{"brave", "watched"} {
		tag, err := f.Catalog().Registry().GetOrCreate(name)
		check(t, errors.Join(err, f.AddTag(hero, tag)))
	}
	f.apply("Vigour", "Venom", "Venom", "Ward")
	check(t, errors.Join(f.SetStat(hero, Health, 140), f.SetStat(hero, id("Strength"), 12.5), f.SetModel(hero, id("Human")),
		f.SetModifier(hero, Modifier{Key: id("ring"), Source: id("mod"), Stat: id("Strength"), Target: TargetValue, Amount: 17})))
	f.run(10)
	f.hit("Fire", 5)
	f.apply("Potion", "Potion")
	return f
}

func (f fixture) record() []byte {
	f.t.Helper()
	record, err := f.AppendRecord(nil, hero)
	check(f.t, err)
	return record
}

// versionOne is the veteran's record in the first format. Never change it: every release must read it.
const versionOne = "011e02044c75636b0008537472656e67746880dac4091380808080101480dacd830104baf383e28ce5b9f394010108537472656e677468c0f0f50b01" +
	"8bb685c5ff8393aeb201e39d9cbb91a396840808537472656e67746804c0620205627261766507776174636865640422065669676f75720100000101" +
	"0100008180808010030556656e6f6d0200d804010102f403904ec40481808080100a04576172640100ac020101010000980281808080108087a70e02" +
	"06506f74696f6e010a000000000200008180808010"

func TestARecordOfTheFirstFormatIsRead(t *testing.T) {
	record, err := hex.DecodeString(versionOne)
	check(t, err)
	f := veteran(t)
	want := f.Hash()
	check(t, errors.Join(f.Despawn(hero), f.Restore(hero, record)))
	expect(t, f.Hash(), want)

	described, err := DescribeRecord(record)
	check(t, err)
	text, err := json.Marshal(described)
	check(t, err)
	for _, part := range []string{`"Health":138,`, `{"Stat":"Strength","Value":12.5}`, `"Tags":["brave","watched"]`, `"Effect":"Ward","Caster":"4294967297"`, `"Charges":15,`} {
		if !strings.Contains(string(text), part) {
			t.Errorf("%s lacks %s", text, part)
		}
	}
}

func TestTimeStandsStillInARecordAtAnyTickAndRate(t *testing.T) {
	const moved schema.Entity = 3<<32 | 500
	for _, config := range []Config{{}, {StartTick: 1 << 40}, {TickRate: 60}, {TickRate: 150, StartTick: 3}} {
		home, away := veteran(t), newEngine(t, parse(t, savedEffects), config)
		_, err := home.Apply(Application{Target: hero, Caster: hero, Effect: id("Venom")})
		check(t, errors.Join(err, away.Restore(moved, home.record())))
		venom, _ := away.Instance(moved, id("Venom"))
		expect(t, venom.Caster, moved)
		for range 12 {
			for _, stat := range []string{"Health", "Strength"} {
				got, _ := away.Stat(moved, id(stat))
				expect(t, got, home.stat(stat))
			}
			expect(t, away.Counts().Instances, home.Counts().Instances)
			home.run(30)
			fixture{away, t}.run(away.TickRate())
		}
	}
}

func TestAnEntityGetsEveryStepInWhicheverPartOfATickItMoves(t *testing.T) {
	parts := []func(*Engine){func(*Engine) {}, (*Engine).BeginTick, func(g *Engine) { g.BeginTick(); g.Step() }}
	for _, leave := range parts {
		for _, arrive := range parts {
			home, away := veteran(t), newFixture(t, parse(t, savedEffects), Config{StartTick: 77})
			leave(home.Engine)
			home.apply("Potion")
			arrive(away.Engine)
			check(t, away.Restore(hero, home.record()))
			home.run(400)
			away.run(400)
			expect(t, ownView(away.Engine, hero), ownView(home.Engine, hero))
		}
	}
}

func TestARecordTakesTodaysDefinitionsAsAReloadDoes(t *testing.T) {
	defs := parse(t, strings.NewReplacer(`"MaxStacks": 3`, `"MaxStacks": 1`, "0.25", "0.1", `"Amount": 20`, `"Amount": 4`, `"Amount": 50`, `"Amount": 9`).Replace(savedEffects))
	defs.Stats["Luck"] = StatDefinition{InitialValue: 99}
	reloaded, restored := veteran(t), newFixture(t, defs, Config{StartTick: 10})
	check(t, errors.Join(restored.Restore(hero, reloaded.record()), reloaded.Reload(restored.Catalog(), 0)))
	expect(t, ownView(restored.Engine, hero), ownView(reloaded.Engine, hero))
	expect(t, [...]float64{restored.stat("Health").Value, restored.stat("Luck").Value, restored.instance("Ward").Charges}, [...]float64{109, 0, 4})
}

func TestInvulnerabilityAndDeathAreRecorded(t *testing.T) {
	f := veteran(t)
	check(t, f.SetInvulnerable(hero, true))
	check(t, f.Restore(hero, f.record()))
	f.run(30)
	f.hit("Poison", 500)
	expect(t, f.stat("Health").Value, 138)
	expect(t, f.Movement(hero).Invulnerable, true)

	check(t, f.SetInvulnerable(hero, false))
	f.run(200)
	f.hit("Poison", 500)
	want, _ := f.Death(hero)
	f.SetHooks(Hooks{Died: func(Death) { t.Error("a hook fired") }})
	check(t, f.Restore(hero, f.record()))
	got, dead := f.Death(hero)
	expect(t, dead && got == want, true)
}

func TestAnOwnersRecordTellsOfNothingElse(t *testing.T) {
	f := veteran(t)
	record := ownerRecord(t, f.Engine, hero)
	r, err := DescribeRecord(record)
	check(t, err)
	expect(t, fmt.Sprint(r.Entity == 0, r.Tags, r.Modifiers[0].Key, r.Modifiers[0].Source), "true [brave] 0 0")
	expect(t, slices.ContainsFunc(r.Effects, func(in InstanceRecord) bool { return in.Caster != 0 }), false)

	_, err = f.Damage(Hit{Target: hero, Attacker: witch, Cause: id("Poison"), Amount: 500})
	check(t, err)
	r, err = DescribeRecord(ownerRecord(t, f.Engine, hero))
	check(t, err)
	expect(t, r.Death, DeathRecord{Cause: "Poison"})
}

func TestABadRecordChangesNothing(t *testing.T) {
	f := veteran(t)
	record, before := f.record(), f.Hash()
	for n := range record {
		expect(t, errors.Is(f.Restore(hero, record[:n]), ErrRecord), true)
	}
	expect(t, errors.Is(f.Restore(hero, append(slices.Clone(record), 0)), ErrRecord), true)
	expect(t, errors.Is(f.Restore(hero, bytes.Replace(record, []byte("Potion"), []byte("Vigour"), 1)), ErrRecord), true)
	expect(t, strings.Contains(f.Restore(hero, append([]byte{2}, record[1:]...)).Error(), "use a newer release"), true)
	for _, handle := range []schema.Entity{schema.Nobody, hero + 1<<32, 1<<32 | MaxEntities} {
		expect(t, f.Restore(handle, record), ErrHandle)
	}
	expect(t, f.Hash(), before)
}

// FuzzRestore checks that whatever is accepted runs, and can be saved again.
func FuzzRestore(f *testing.F) {
	seed := veteran(f)
	f.Add(seed.record(), false)
	seed.apply("Guard")
	f.Add(seed.record(), false)
	check(f, seed.SetStat(hero, Health, 0))
	f.Add(seed.record(), true)
	f.Fuzz(func(t *testing.T, record []byte, midTick bool) {
		defs := parse(t, savedEffects)
		defs.Stats["Luck"] = StatDefinition{Regenerating: []Regeneration{{Interval: 0.1, Amount: 1, Conditions: []Condition{{Id: "NoDamageTaken"}}}}}
		g := newFixture(t, defs, Config{})
		if midTick {
			g.BeginTick()
		}
		if g.Restore(hero, record) != nil {
			return
		}
		for range 4 {
			g.Regenerate()
			twin := loaded(t, snapshotOf(t, g.Engine), g.Catalog(), Config{})
			g.run(9)
			fixture{twin, t}.run(9)
			expect(t, twin.Hash(), g.Hash())
			g.apply("Potion", "Venom")
			g.hit("Fire", 1)
		}
	})
}

func TestWhatIsNotDefinedLiesDormantUntilItReturns(t *testing.T) {
	lean := parse(t, savedEffects)
	delete(lean.Effects, "Venom")
	delete(lean.Stats, "Strength")
	without := newEngine(t, lean, Config{}).Catalog()
	sleeper := func() (fixture, *Catalog) {
		f := veteran(t)
		full := f.Catalog()
		f.SetHooks(Hooks{Removed: func(r Removal) { expect(t, r.Effect == id("Venom"), false) }})
		check(t, f.Reload(without, 0))
		f.SetHooks(Hooks{})
		return f, full
	}
	const asleep = "[{effect Venom 1} {stat Strength 2}]"

	f, full := sleeper()
	want := veteran(t).instance("Venom")
	f.run(100)
	check(t, errors.Join(f.Restore(hero, f.record()), f.Reload(without, 0), f.Remove(hero, id("Vigour"), "")))
	f.apply("Vigour")
	hash := f.Hash()
	f.Engine = loaded(t, snapshotOf(t, f.Engine), without, Config{})
	expect(t, f.Hash(), hash)
	expect(t, fmt.Sprint(f.Dormant()), asleep)
	expect(t, f.stat("Health").Value, 100)
	check(t, f.Reload(full, 0))
	want.NextCycle += 100
	expect(t, f.AppendInstances(nil, hero)[0], want)
	expect(t, fmt.Sprint(f.stat("Strength").Value, f.Dormant(), f.Counts().Instances), "29.5 [] 3")

	for want, change := range map[string]func(fixture) error{
		"[{stat Strength 2}]":                  func(f fixture) error { return errors.Join(f.SetStat(hero, Health, 0), f.Revive(hero)) },
		"[{effect Venom 1} {stat Strength 1}]": func(f fixture) error { return f.SetModifier(hero, Modifier{Key: id("ring"), Stat: id("Luck")}) },
		"[{stat Strength 1}]":                  func(f fixture) error { return errors.Join(f.Clear(hero), f.ClearModifier(hero, id("ring"))) },
		"[]":                                   func(f fixture) error { return errors.Join(f.Despawn(hero), f.Spawn(hero, Spawn{})) },
		"[{effect Venom 1}]": func(f fixture) error {
			purged, err := f.Purge(func(kind tags.Kind, id string) bool { return kind == KindStat && id == "Strength" })
			expect(t, purged, 2)
			return err
		},
	} {
		f, _ := sleeper()
		earlier := snapshotOf(t, f.Engine)
		check(t, change(f))
		expect(t, fmt.Sprint(f.Dormant()), want)
		expect(t, fmt.Sprint(loaded(t, earlier, without, Config{}).Dormant()), asleep)
	}
}
