package integration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/schema"
)

func effect(id string) abi.EffectID { return abi.EffectID(schema.AssetOf(id)) }

var fire = abi.CauseID(schema.AssetOf("Fire"))

func (s *server) health(e ecs.Entity) float64 {
	s.t.Helper()
	stat, err := s.Effects().Stat(e, effects.Health)
	if err != nil {
		s.t.Fatal(err)
	}
	return stat.Value
}

func (s *server) apply(id string, to ecs.Entity) effects.Outcome {
	s.t.Helper()
	result, err := s.Effects().Apply(effects.Application{Target: to, Effect: schema.AssetOf(id)})
	if err != nil {
		s.t.Fatal(err)
	}
	return result.Outcome
}

func TestAConditionThatLoopsRefusesApplicationsAndThenFails(t *testing.T) {
	// The condition holds until tick 3, and never returns from then on.
	mod := watMod{
		name:         "moody",
		declarations: [][]byte{named(abi.DeclareSystem{Trigger: abi.TriggerCondition}, "Moody")},
		run: `(if (i64.ge_u (i64.load (local.get $frame)) (i64.const 3)) (then ` + forever + `))
			(memory.fill (local.get $flags) (i32.const 1) (local.get $rows))`,
		files: map[string]string{
			"Server/Entity/Effects/Glow.json":  `{"Infinite": true, "ApplyConditions": [{"Id": "Moody"}]}`,
			"Server/Entity/Effects/Gloom.json": `{"Infinite": true, "ApplyConditions": [{"Id": "Moody", "Inverse": true}]}`,
		},
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := openCrowd(t, engine, smallBudgets, mod)
		glowing := func() bool { return s.Effects().HasEffect(firstEntity, schema.AssetOf("Glow")) }
		if glow, gloom := s.apply("Glow", firstEntity), s.apply("Gloom", firstEntity); glow != effects.Added || gloom != effects.RefusedCondition {
			t.Fatalf("the outcomes are %v and %v", glow, gloom)
		}
		why, err := s.ExplainApply(effects.Application{Target: firstEntity, Effect: schema.AssetOf("Gloom")})
		if err != nil || !strings.Contains(why, "Moody is from test:moody") {
			t.Errorf("the explanation is %q (%v)", why, err)
		}
		s.step(4)
		if outcome := s.apply("Glow", firstEntity+1); outcome != effects.RefusedFault || !glowing() {
			t.Errorf("while it faults, the outcome is %v and glowing is %v", outcome, glowing())
		}
		s.step(4)
		if outcome := s.apply("Gloom", firstEntity); outcome != effects.RefusedCondition || glowing() {
			t.Errorf("in quarantine, the outcome is %v and glowing is %v", outcome, glowing())
		}
		if f := s.Faults()[0]; f.Mod != "test:moody" || f.System != "Moody" || f.Error != "ran out of fuel" {
			t.Errorf("the first fault is %v", f)
		}
	})
}

// native opens a host whose only mod is data, with systems that are made once it is loaded.
func native(t *testing.T, files map[string]string, setup func(*host.Host) []ecs.System) *server {
	return open(t, writeMods(t, "", watMod{name: "data", files: files}), host.Options{Setup: func(h *host.Host) error {
		for _, system := range setup(h) {
			if err := h.World().AddSystem(system); err != nil {
				return err
			}
		}
		return nil
	}})
}

// logEvents returns a handler that appends each event of a built-in type to log.
func logEvents[T any](t *testing.T, h *host.Host, name string, log *[]string, describe func(ecs.Entity, T) any) ecs.System {
	event, err := ecs.EventOf[T](h.World(), name)
	if err != nil {
		t.Fatal(err)
	}
	return ecs.System{Name: "log " + name, On: ecs.Outcome(event), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			for i, value := range event.In(c) {
				*log = append(*log, fmt.Sprint(t.Now(), " ", name, " ", describe(c.Entities()[i], value)))
			}
		}
	}}
}

func TestACommitsApplicationsAreJudgedOnceAndThoseToItsSpawnsAtItsEnd(t *testing.T) {
	var batches [][]ecs.Entity
	var old ecs.Entity
	s := native(t, map[string]string{
		"Server/Entity/Effects/Mark.json": `{"ApplyConditions": [{"Id": "Counted", "N": 2}]}`,
		"Server/Prefabs/Imp.json":         `{"Stats": {"Health": 40}, "Components": {"Position": {"Y": 2}}}`,
	}, func(h *host.Host) []ecs.System {
		err := host.AddCondition(h, "Counted", number{1}, func(entities []ecs.Entity, params []number, holds []bool) {
			batches = append(batches, slices.Clone(entities))
			for i := range holds {
				holds[i] = params[i].N == 2
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		return []ecs.System{{Name: "curse", On: ecs.Startup(), Run: func(t *ecs.Tick) {
			imp := t.Spawn(h.Prefab("Imp"), ecs.ReasonSpawn)
			for _, target := range []ecs.Entity{old, imp, old + 1} {
				host.Do(h, t, abi.ApplyEffect{Target: target, Effect: effect("Mark"), Caster: imp})
			}
		}}}
	})
	old = s.World().Spawn(s.Living.Value(abi.Living{}))
	s.World().Spawn(s.Living.Value(abi.Living{}))
	s.step(1)
	imp := old + 2
	if want := [][]ecs.Entity{{old, old + 1}, {imp}}; len(batches) < 2 || !slices.EqualFunc(batches[:2], want, slices.Equal) {
		t.Errorf("the condition was asked about %v", batches)
	}
	if mark, ok := s.Effects().Instance(imp, schema.AssetOf("Mark")); !ok || mark.Caster != imp || s.health(imp) != 40 {
		t.Errorf("the imp has %+v and %v health", mark, s.health(imp))
	}
	expectValue(s, s.Position, imp, abi.Position{Y: 2})
}

func TestHitsAreHandledThenLandAndDeathIsMarked(t *testing.T) {
	var log []string
	var hero, witch ecs.Entity
	s := native(t, map[string]string{
		"Server/Entity/Effects/Rot.json": `{"Duration": 1, "DamageCalculatorCooldown": 0.03, "DamageCalculator": {"BaseDamage": {"Poison": 25}}}`,
	}, func(h *host.Host) []ecs.System {
		hit, _ := ecs.EventOf[abi.Hit](h.World(), "Hit")
		return []ecs.System{
			{Name: "attack", On: ecs.Startup(), Run: func(t *ecs.Tick) {
				host.Do(h, t, abi.Damage{Target: hero, Attacker: witch, Cause: fire, Amount: 10})
				host.Do(h, t, abi.Damage{Target: hero, Cause: fire, Amount: 13})
				host.Do(h, t, abi.ApplyEffect{Target: hero, Caster: witch, Effect: effect("Rot")})
			}},
			{Name: "curse and thorns", On: ecs.Handle(hit), Run: func(t *ecs.Tick) {
				for c := range t.Chunks {
					for i := range hit.In(c) {
						blow := &hit.In(c)[i]
						blow.Amount, c.Cancelled()[i] = 2*blow.Amount, blow.Amount == 13
						if blow.Attacker != ecs.Nobody && blow.Effect == 0 {
							host.Do(h, t, abi.Damage{Target: blow.Attacker, Cause: fire, Amount: 1})
						}
					}
				}
			}},
			logEvents(t, h, "Damaged", &log, func(e ecs.Entity, d abi.Damaged) any { return fmt.Sprint(e, " ", d.Dealt) }),
			logEvents(t, h, "EffectApplied", &log, func(_ ecs.Entity, a abi.EffectApplied) any { return a.Result == abi.ApplyResultAdded }),
			logEvents(t, h, "EffectRemoved", &log, func(_ ecs.Entity, r abi.EffectRemoved) any { return r.Ending == abi.EndingDied }),
			logEvents(t, h, "Died", &log, func(e ecs.Entity, d abi.Died) any { return fmt.Sprint(d.Killer, " ", h.World().Has(e, h.Dead)) }),
		}
	})
	hero, witch = s.World().Spawn(s.Living.Value(abi.Living{})), s.World().Spawn(s.Living.Value(abi.Living{}))
	s.step(4)
	slices.Sort(log)
	want := []string{
		"1 Damaged 0v1 20", "1 Damaged 1v1 2", "1 EffectApplied true", "2 Damaged 0v1 50", "3 Damaged 0v1 30", "3 Died 1v1 true", "3 EffectRemoved true",
	}
	if !slices.Equal(log, want) {
		t.Errorf("the events are %q", log)
	}
	expectValue(s, s.Dead, hero, abi.Dead{Tick: 3, Killer: witch})
	if message, _ := s.DeathMessage(hero, "en-US"); !strings.Contains(message, "rot") {
		t.Errorf("the message is %q", message)
	}
	if err := s.Effects().Revive(hero); err != nil {
		t.Fatal(err)
	}
	if s.Settle(); s.World().Has(hero, s.Dead) || s.health(hero) != 100 {
		t.Error("the hero is still dead")
	}
}

func TestEndlessThornsEndAsAFault(t *testing.T) {
	s := native(t, nil, func(h *host.Host) []ecs.System {
		hit, _ := ecs.EventOf[abi.Hit](h.World(), "Hit")
		prick := func(t *ecs.Tick) { host.Do(h, t, abi.Damage{Target: firstEntity, Cause: fire, Amount: 0.001}) }
		return []ecs.System{{Name: "start", On: ecs.Startup(), Run: prick}, {Name: "thorns", On: ecs.Handle(hit), Run: prick}}
	})
	s.World().Spawn(s.Living.Value(abi.Living{}))
	if s.step(2); len(s.Faults()) != 1 || s.Faults()[0].System != "thorns" {
		t.Errorf("faults are %v", s.Faults())
	}
}

func TestBuiltInConditionsReadPlayerAndActivity(t *testing.T) {
	s := native(t, map[string]string{
		"Server/Entity/Effects/Rush.json": `{"Infinite": true, "ApplyConditions": [{"Id": "Player", "GameMode": "Adventure"}, {"Id": "Sprinting"}]}`,
	}, func(*host.Host) []ecs.System { return nil })
	player, activity := componentOf[abi.Player](s, "Player"), componentOf[abi.Activity](s, "Activity")
	spawn := func(mode string) ecs.Entity {
		return s.World().Spawn(s.Living.Value(abi.Living{}), activity.Value(abi.Activity{Sprinting: true}),
			player.Value(abi.Player{GameMode: schema.TextOf[[16]byte](mode)}))
	}
	runner, builder := spawn("Adventure"), spawn("Creative")
	if a, b := s.apply("Rush", runner), s.apply("Rush", builder); a != effects.Added || b != effects.RefusedCondition {
		t.Fatalf("the outcomes are %v and %v", a, b)
	}
	if err := activity.Set(s.World(), runner, abi.Activity{}); err != nil {
		t.Fatal(err)
	}
	if s.step(1); s.Effects().HasEffect(runner, schema.AssetOf("Rush")) {
		t.Error("the effect outlasted the sprint")
	}
}

func TestTwoModsModifiersWithOneKeyAddUpAndAreExplained(t *testing.T) {
	ring := func(name string, amount float64) watMod {
		return watMod{
			name:         name,
			declarations: [][]byte{named(abi.DeclareAsset{Kind: text("Modifier")}, "ring"), named(abi.DeclareSystem{}, "equip")},
			data:         record(abi.SetModifier{Target: firstEntity, Key: abi.ModifierID(schema.AssetOf("ring")), Stat: abi.StatID(effects.Health), Amount: amount}),
			run:          `(call $submit_data)`,
			files:        map[string]string{"Server/Entity/Effects/" + name + ".json": `{"Infinite": true, "RawStatModifiers": {"Health": [{"Amount": 1}]}}`},
		}
	}
	s := openCrowd(t, host.Wazero(), "", ring("gold", 10), ring("iron", 5))
	s.apply("gold", firstEntity)
	s.step(2)
	why, err := s.ExplainStat(firstEntity, "Health")
	for _, want := range []string{"116", "ring", "test:iron", "gold is from test:gold"} {
		if err != nil || !strings.Contains(why, want) {
			t.Errorf("want %q in %s (%v)", want, why, err)
		}
	}
}

func TestAModCannotFillTheWorldWithModifiers(t *testing.T) {
	var many []byte
	for i := range 30 {
		many = append(many, record(abi.SetModifier{Target: firstEntity, Key: abi.ModifierID(i), Stat: abi.StatID(effects.Health)})...)
	}
	// Each tick moves on to the next entity.
	s := openCrowd(t, host.Wazero(), `{"Limits": {"Effects": 100}}`, watMod{
		name: "hoarder", declarations: [][]byte{named(abi.DeclareSystem{}, "hoard")}, data: many,
		run: `(local.set $rows (i32.const 30))` + eachRow(fmt.Sprintf(
			`(i32.store offset=%d (i32.mul (local.get $i) (i32.const %d)) (i32.load (local.get $frame)))`, dataAddress+8, len(many)/30)) + `(call $submit_data)`,
	})
	if s.step(4); len(s.Faults()) != 1 || s.Faults()[0].Tick != 4 || !strings.Contains(s.Faults()[0].Error, "past 100 effects") {
		t.Errorf("faults are %v", s.Faults())
	}
}
