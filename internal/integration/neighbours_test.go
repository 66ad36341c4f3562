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
	"github.com/modhost/modhost/schema"
)

// These tests are about what mods can do to the host and to each other by
// commands that are each valid. The code under test is the same for both engines.

type (
	number   struct{ N int32 }
	kilobyte struct{ Bytes [1024]uint8 }
)

const submitData = `(call $submit_data)`

func times(n int, body string) string {
	return fmt.Sprintf(`(local.set $rows (i32.const %d))`, n) + eachRow(body)
}

func inSystem(number int, body string) string {
	return fmt.Sprintf(`(if (i32.eq (i32.load offset=24 (local.get $frame)) (i32.const %d)) (then %s))`, number, body)
}

func burn(turns int) string {
	return fmt.Sprintf(`(local.set $first (i32.const %d)) (loop $burn (br_if $burn (local.tee $first (i32.sub (local.get $first) (i32.const 1)))))`, turns)
}

func system(name string) []byte { return named(abi.DeclareSystem{}, name) }

func startup(name string) []byte { return named(abi.DeclareSystem{Trigger: abi.TriggerStartup}, name) }

func event[T any](name string) []byte {
	return declareType(name, abi.DeclareType{Role: abi.RoleEvent}, *new(T))
}

func handler(name string, subject uint32) []byte {
	return named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: subject}, name)
}

func repeated(n int, declare func(i int) []byte) (data []byte) {
	for i := range n {
		data = append(data, declare(i)...)
	}
	return data
}

func (s *server) expectFault(want string) {
	s.t.Helper()
	if faults := s.Faults(); len(faults) == 0 || !strings.Contains(faults[0].Error, want) {
		s.t.Errorf("want %q, got %v", want, faults)
	}
}

func TestAModIsNotQuarantinedForWhatAnotherDid(t *testing.T) {
	modifier := func(key int) []byte {
		return record(abi.SetModifier{Target: firstEntity, Key: abi.ModifierID(key), Stat: abi.StatID(effects.Health)})
	}
	for name, c := range map[string]struct {
		config, want string
		hog, victim  watMod
	}{
		"filling the world with modifiers": {
			`{"Limits": {"Effects": 100}}`, "past 100 effects",
			watMod{declarations: [][]byte{startup("fill")}, data: repeated(100, modifier), run: submitData},
			watMod{declarations: [][]byte{system("bless")}, data: modifier(500), run: submitData},
		},
		"filling its storage with its prefabs": {
			`{"Limits": {"StorageBytes": 4000}}`, "past 4000 bytes",
			watMod{declarations: [][]byte{startup("fill")}, data: record(abi.SpawnPrefab{Prefab: abi.PrefabID(schema.AssetOf("Thing"))}), run: times(1000, submitData)},
			watMod{declarations: [][]byte{component[number]("Number"), system("grow")}, data: valued(abi.Put{Entity: firstEntity, Type: 1}, number{}), run: submitData,
				files: map[string]string{"Server/Prefabs/Thing.json": `{"Components": {"Number": {}}}`}},
		},
		"flooding its hit handler": {
			`{"Limits": {"Fuel": 5000000}}`, "out of fuel",
			watMod{declarations: [][]byte{system("flood")}, data: record(abi.Damage{Cause: fire, Amount: 1}), run: times(4000, submitData)},
			watMod{declarations: [][]byte{event[struct{}]("host/Hit"), handler("soften", 1), system("upkeep"), named(abi.DeclareOrder{}, "host/Late")},
				run: inSystem(1, eachRow(burn(200))) + inSystem(2, burn(200000))},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.hog.name, c.victim.name = "hog", "victim"
			s := openCrowd(t, host.Wazero(), c.config, c.hog, c.victim)
			s.step(8)
			s.expectFault(c.want)
			if faults := s.Faults(); len(faults) < 8 || slices.ContainsFunc(faults, func(f host.Fault) bool { return f.Quarantined }) {
				t.Errorf("faults are %v", faults)
			}
		})
	}
}

func TestIndirectCostsAreLimitedToo(t *testing.T) {
	const config = `{"Limits": {"StorageBytes": 100000, "CommandBytes": 100000, "Fuel": 3000000}}`
	bundleOfLarge := slices.Concat(component[kilobyte]("Large"), record(abi.DeclareBundle{}), valued(abi.DeclareBundleValue{Type: 1}, kilobyte{}))
	markers := repeated(200, func(i int) []byte { return named(abi.DeclareType{}, fmt.Sprint("M", i)) })
	for name, c := range map[string]struct {
		want string
		mod  watMod
	}{
		"observers' copies": {"bytes of commands", watMod{
			declarations: [][]byte{bundleOfLarge, system("churn"), named(abi.DeclareSystem{Trigger: abi.TriggerObserve, Subject: 1}, "see")},
			data: repeated(200, func(i int) []byte {
				return slices.Concat(record(abi.Spawn{Bundle: 1}), record(abi.Despawn{Entity: schema.ProvisionalBit + ecs.Entity(i)}))
			}),
			run: inSystem(1, submitData),
		}},
		"a serial handler's columns": {"bytes of commands", watMod{
			declarations: [][]byte{component[kilobyte]("Large"), event[struct{}]("Poke"), system("poke"), handler("count", 2), column(1, true)},
			data:         slices.Concat(record(abi.Add{Entity: firstEntity, Type: 1}), record(abi.Send{Entity: firstEntity, Type: 2})),
			run:          inSystem(1, times(60, submitData)) + inSystem(2, `(i32.store (local.get $slot1) (i32.add (i32.load (local.get $slot1)) (i32.const 1)))`),
		}},
		"hit handlers that each stay below the limit": {"past 100000 bytes", watMod{
			declarations: [][]byte{bundleOfLarge, event[struct{}]("host/Hit"), system("strike"), handler("a", 2), handler("b", 2)},
			data:         record(abi.Spawn{Bundle: 1}),
			fields:       fmt.Sprintf(`(data (i32.const 512) "%s")`, escape(record(abi.Damage{Target: firstEntity, Cause: fire, Amount: 1}))),
			run:          `(if (local.get $rows) (then ` + times(60, submitData) + `) (else (call $submit (i32.const 512) (i32.const 40))))`,
		}},
		"serial spawns of markers": {"bytes of commands", watMod{
			declarations: [][]byte{markers, record(abi.DeclareBundle{}), repeated(200, func(i int) []byte { return record(abi.DeclareBundleValue{Type: uint32(i + 1)}) }),
				named(abi.DeclareSystem{Serial: true}, "spawn")},
			data: record(abi.Spawn{Bundle: 1}), run: times(100, submitData),
		}},
		"handlers that match nothing": {"finding the rows and events", watMod{
			declarations: [][]byte{event[struct{}]("Poke"), component[number]("Never"), system("poke"),
				repeated(100, func(i int) []byte { return slices.Concat(handler(fmt.Sprint("h", i), 1), column(2, false)) })},
			data: record(abi.Send{Entity: firstEntity, Type: 1}), run: times(2000, submitData),
		}},
		"applications of a heavy effect": {"out of fuel", watMod{
			declarations: [][]byte{system("curse")}, data: record(abi.ApplyEffect{Target: firstEntity, Effect: effect("Heavy")}), run: times(100, submitData),
			files: map[string]string{"Server/Entity/Effects/Heavy.json": `{"ApplyConditions": [` + strings.Repeat(`{"Id": "Alive"},`, 200) + `]}`},
		}},
		"wide archetypes": {"finding the rows and events", watMod{
			declarations: [][]byte{markers, system("widen"), system("idle"), named(abi.DeclareOrder{}, "host/Late")},
			data: slices.Concat(repeated(200, func(i int) []byte { return record(abi.Add{Entity: firstEntity, Type: uint32(i + 1)}) }),
				repeated(200, func(i int) []byte { return record(abi.Remove{Entity: firstEntity, Type: uint32(i + 1)}) })),
			run: submitData,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c.mod.name = "greedy"
			s := openCrowd(t, host.Wazero(), config, c.mod)
			s.step(1)
			s.expectFault(c.want)
		})
	}
}

func postToNewEntities(s *server, name string, values ...int32) {
	for _, n := range values {
		s.World().Send(s.World().Spawn(), s.World().Type(name).ValueBytes(schema.Bytes(&n)))
	}
}

func TestAHandlerAtALimitFaultsOnceAndIsNotRetried(t *testing.T) {
	s := open(t, writeMods(t, `{"Limits": {"Entities": 10}}`, watMod{
		name: "loot", declarations: [][]byte{event[number]("Drop"), handler("drop", 1)}, data: record(abi.Spawn{}), run: eachRow(submitData),
	}), host.Options{})
	postToNewEntities(s, "test:loot/Drop", make([]int32, 1000)...)
	if s.step(1); len(s.Faults()) != 1 || s.World().Len() != 1000 {
		t.Errorf("there are %d faults and %d entities", len(s.Faults()), s.World().Len())
	}
}

func TestDozensOfBadEventsDropNoGoodOne(t *testing.T) {
	s := open(t, writeMods(t, "", watMod{
		name: "picky", declarations: [][]byte{event[number]("Input"), handler("take", 1)}, data: record(abi.Spawn{}),
		run: eachRow(`(if (i32.load (i32.add (local.get $slot0) (i32.shl (local.get $i) (i32.const 2)))) (then unreachable))` + submitData),
	}), host.Options{})
	postToNewEntities(s, "test:picky/Input", slices.Repeat([]int32{1, 0, 0, 0, 0, 0, 0, 0}, 64)...)
	if s.step(1); len(s.Faults()) != 64 || s.World().Len() != 64*(8+7) {
		t.Errorf("there are %d faults and %d entities", len(s.Faults()), s.World().Len())
	}
}

func TestASerialCloneOfAWatchedComponent(t *testing.T) {
	s := openCrowd(t, host.Wazero(), "",
		watMod{name: "cloner", declarations: [][]byte{named(abi.DeclareSystem{Serial: true}, "clone")}, data: record(abi.Clone{Source: firstEntity}), run: submitData},
		watMod{name: "watcher", declarations: [][]byte{component[abi.Position]("host/Position"), system("moved"), record(abi.DeclareAccess{Type: 1, Use: abi.UseChanged})}})
	s.step(3)
	if s.expectNoFaults(); s.World().Query(ecs.Has(s.Position)).Count() != 13 {
		t.Errorf("there are %d entities", s.World().Len())
	}
}

func TestAHitHandlersPutLandsAfterTheCommitThatDealtTheHit(t *testing.T) {
	for _, serial := range []bool{false, true} {
		s := openCrowd(t, host.Wazero(), "", watMod{
			name: "duel",
			declarations: [][]byte{component[number]("Number"), event[struct{}]("host/Hit"), system("attack"),
				named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: 2, Serial: serial}, "parry")},
			data:   slices.Concat(valued(abi.Put{Entity: firstEntity, Type: 1}, number{1}), record(abi.Damage{Target: firstEntity, Cause: fire, Amount: 1})),
			fields: fmt.Sprintf(`(data (i32.const 512) "%s")`, escape(valued(abi.Put{Entity: firstEntity, Type: 1}, number{2}))),
			run:    inSystem(1, submitData) + inSystem(2, `(call $submit (i32.const 512) (i32.const 32))`),
		})
		s.step(1)
		s.expectFields(firstEntity, "test:duel/Number", "map[N:2]")
	}
}

func TestTheWorldCanBeUsedBetweenTicksDuringReloads(t *testing.T) {
	s := open(t, writeMods(t, "", honest), host.Options{})
	reloaded := make(chan error, 5)
	go func() {
		for range cap(reloaded) {
			reloaded <- s.Reload()
		}
	}()
	ticks := 0
	for ; len(reloaded) < cap(reloaded); ticks++ {
		s.Between(func() { s.World().Spawn(s.Position.Value(abi.Position{})) })
		s.Step()
	}
	for range cap(reloaded) {
		if err := <-reloaded; err != nil {
			t.Error(err)
		}
	}
	if s.World().Len() != 2*ticks {
		t.Errorf("there are %d entities after %d ticks", s.World().Len(), ticks)
	}
}

func TestAHitHandlersColumnBuildsOnTheCommitThatDealtTheHit(t *testing.T) {
	type armour struct{ Points float32 }
	for _, c := range []struct {
		command []byte
		want    armour
		has     bool
	}{
		{valued(abi.Put{Entity: firstEntity, Type: 1}, armour{100}), armour{99}, true},
		{record(abi.Remove{Entity: firstEntity, Type: 1}), armour{}, false},
	} {
		s := openCrowd(t, host.Wazero(), "", watMod{
			name:         "duel",
			declarations: [][]byte{component[armour]("Armour"), event[struct{}]("host/Hit"), system("attack"), handler("wear", 2), column(1, true)},
			data:         slices.Concat(c.command, record(abi.Damage{Target: firstEntity, Cause: fire, Amount: 1})),
			run:          inSystem(1, submitData) + inSystem(2, addToFloats(1, 4, -1)),
		})
		worn := componentOf[armour](s, "test:duel/Armour")
		if err := worn.Set(s.World(), firstEntity, armour{10}); err != nil {
			t.Fatal(err)
		}
		s.step(1)
		if got, err := worn.Of(s.World(), firstEntity); got != c.want || (err == nil) != c.has {
			t.Errorf("the armour is %v (%v), want %v", got, err, c.want)
		}
	}
}

func TestHonestWorkIsNotOvercharged(t *testing.T) {
	watching := func(i int) []byte {
		return slices.Concat(named(abi.DeclareSystem{Filter: 1}, fmt.Sprint("watch", i)), slices.Repeat(record(abi.DeclareAccess{Type: 1, Use: abi.UseChanged}), 8))
	}
	for name, mod := range map[string]watMod{
		"despawns after one large put": {
			declarations: [][]byte{component[kilobyte]("Large"), system("tidy"), named(abi.DeclareSystem{Trigger: abi.TriggerObserve, Subject: 1}, "see")},
			data: slices.Concat(record(abi.Add{Entity: firstEntity, Type: 1}),
				repeated(500, func(i int) []byte { return record(abi.Despawn{Entity: firstEntity + 1 + ecs.Entity(i)}) })),
			run: inSystem(1, submitData),
		},
		"changes to a few of many entities": {
			declarations: [][]byte{component[abi.Position]("host/Position"), component[abi.Living]("host/Living"), record(abi.DeclareFilter{A: 2}), repeated(4, watching)},
		},
		"the spatial index of others' entities": {declarations: [][]byte{named(abi.DeclareSystem{Spatial: true}, "look")}},
	} {
		t.Run(name, func(t *testing.T) {
			mod.name = "modest"
			s := openCrowd(t, host.Wazero(), `{"Limits": {"CommandBytes": 100000, "Fuel": 500000}}`, mod)
			for range 20000 {
				s.World().Spawn(s.Position.Value(abi.Position{}))
			}
			s.step(2)
			s.expectNoFaults()
		})
	}
}

func TestAModsOwnEventsDoNotExcuseItsEndlessLoop(t *testing.T) {
	s := openCrowd(t, host.Wazero(), `{"Limits": {"Fuel": 5000000}}`, watMod{
		name:         "sly",
		declarations: [][]byte{event[struct{}]("Poke"), system("poke"), handler("burn", 1), system("spin"), named(abi.DeclareOrder{}, "host/Late")},
		data:         record(abi.Send{Type: 1}),
		run:          inSystem(1, submitData) + inSystem(2, burn(600000)) + inSystem(3, forever),
	})
	if s.step(6); len(s.Faults()) != 5 || s.Faults()[4].System != "spin" || !s.Faults()[4].Quarantined {
		t.Errorf("faults are %v", s.Faults())
	}
}
