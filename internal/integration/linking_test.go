package integration_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/engines"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
)

func TestAnOlderViewWorksAndLeavesOtherFieldsAlone(t *testing.T) {
	type older struct{ VALUE float32 }
	type grown struct {
		Regen float64
		Max   float32
		Value float32
	}
	const second = firstEntity + 1
	owner := watMod{name: "core", declarations: [][]byte{declareType("Energy", abi.DeclareType{}, grown{Regen: 2, Max: 100})}}
	for _, serial := range []bool{false, true} {
		user := watMod{
			name: "old", dependencies: []string{"test:core"},
			declarations: [][]byte{
				component[older]("test:core/Energy"), component[abi.Position]("host/Position"), record(abi.DeclareFilter{A: 2}),
				named(abi.DeclareSystem{Serial: serial, Filter: 1}, "charge"), column(1, true),
			},
			data: slices.Concat(valued(abi.Put{Entity: second, Type: 1}, older{7}), valued(abi.Put{Entity: second + 1, Type: 1}, older{8}),
				record(abi.Spawn{}), valued(abi.Put{Entity: schema.ProvisionalBit, Type: 1}, older{9})),
			run: addToFloats(0, 4, 1) + `(call $submit_data)`,
		}
		engines.Each(t, func(t *testing.T, engine host.Engine) {
			s := open(t, writeMods(t, "", owner, user), host.Options{Engine: engine})
			c := componentOf[grown](s, "test:core/Energy")
			s.World().Spawn(c.Value(grown{3, 50, 1}), s.Position.Value(abi.Position{}))
			s.World().Spawn(c.Value(grown{4, 60, 1}))
			s.World().Spawn()
			s.step(1)
			s.expectNoFaults()
			for i, want := range []grown{{3, 50, 2}, {4, 60, 7}, {2, 100, 8}, {2, 100, 9}} {
				expectValue(s, c, firstEntity+ecs.Entity(i), want)
			}
		})
	}
}

func TestWhatAModWritesIsMadeHarmless(t *testing.T) {
	type badge struct {
		Friend, Child schema.Entity
		Name          schema.Text[[8]byte]
		On            bool
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := open(t, writeMods(t, "", watMod{
			name:         "sloppy",
			declarations: [][]byte{component[badge]("Badge"), named(abi.DeclareSystem{}, "scrawl"), column(1, true)},
			data:         record(abi.Spawn{}),
			run: `(call $submit_data)
				(i64.store (local.get $slot0) (i64.const 0x8000000000000063))
				(i64.store offset=8 (local.get $slot0) (i64.load offset=16 (local.get $frame)))
				(i64.store offset=16 (local.get $slot0) (i64.const 0x6565656565ff6b6f))
				(i64.store offset=24 (local.get $slot0) (i64.const -1))`,
		}), host.Options{Engine: engine})
		c := componentOf[badge](s, "test:sloppy/Badge")
		e := s.World().Spawn(c.Value(badge{}))
		s.step(1)
		s.expectNoFaults()
		expectValue(s, c, e, badge{Friend: ecs.Nobody, Child: e + 1, Name: schema.TextOf[[8]byte]("ok"), On: true})
	})
}

func TestAnAbsentOptionalDependencyLeavesAStandIn(t *testing.T) {
	s := open(t, writeMods(t, "", watMod{
		name: "addon", dependencies: []string{"test:core?"},
		declarations: [][]byte{
			component[energy]("test:core/Energy"), named(abi.DeclareSystem{}, "boost"), column(1, true),
			named(abi.DeclareOrder{Relation: abi.RelationAfter}, "test:core/drain"),
		},
		run: `unreachable`,
	}), host.Options{})
	s.World().Spawn()
	s.step(1)
	s.expectNoFaults()
}

func TestBatchesSpanArchetypesAndResultsDoNotDependOnHowWorkIsCut(t *testing.T) {
	// Each row spawns an entity, and is numbered by its place in the run.
	mod := watMod{
		name:         "wide",
		declarations: [][]byte{component[abi.Position]("host/Position"), named(abi.DeclareSystem{Parallel: true}, "number"), column(1, true)},
		data:         record(abi.Spawn{}),
		run: eachRow(`(call $submit_data) (f32.store (i32.add (local.get $slot0) (i32.mul (local.get $i) (i32.const 12)))
			(f32.convert_i32_u (i32.add (local.get $first) (local.get $i))))`),
	}
	dir, hashes := writeMods(t, "", mod), map[string]bool{}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		for _, options := range []host.Options{{Workers: 1}, {Workers: 2, BatchRows: 7}, {Workers: 8, BatchRows: 1}} {
			var markers []ecs.Value
			options.Engine, options.Setup = engine, func(h *host.Host) error {
				for i := range 9 {
					markers = append(markers, ecs.NewComponent[struct{}](h.World(), fmt.Sprint("M", i)).Value(struct{}{}))
				}
				return nil
			}
			s := open(t, dir, options)
			var last ecs.Entity
			for i := range 2700 {
				last = s.World().Spawn(s.Position.Value(abi.Position{}), markers[i%9])
			}
			s.step(6)
			s.expectNoFaults()
			expectValue(s, s.Position, last, abi.Position{X: 2699})
			hashes[s.Hash()] = true
		}
	})
	if len(hashes) != 1 {
		t.Errorf("the hashes are %v", hashes)
	}
}

func TestASteadyTickAllocatesNothingOnWazero(t *testing.T) {
	busy := watMod{
		name: "busy", dependencies: []string{"test:honest"},
		declarations: [][]byte{
			component[abi.Position]("host/Position"), component[abi.Velocity]("host/Velocity"),
			named(abi.DeclareSystem{}, "poison"), column(1, true),
			named(abi.DeclareSystem{Trigger: abi.TriggerCondition}, "Always"),
		},
		data: slices.Concat(valued(abi.Put{Entity: firstEntity, Type: 2}, abi.Velocity{}), record(abi.Remove{Entity: firstEntity, Type: 2}),
			record(abi.ApplyEffect{Target: firstEntity, Effect: effect("Itch")})),
		fields: fmt.Sprintf(`(data (i32.const 512) "%s")`, escape(record(abi.BatchEntities{}))),
		run: `(drop (call $lookup (i32.const 512) (i32.const 0) (i32.const 1) (i32.const 40000) (i32.const 41000) (i32.const 100)))
			(if (local.get $flags) (then (i32.store8 (local.get $flags) (i32.const 1))) (else (call $submit_data)))`,
		files: map[string]string{"Server/Entity/Effects/Itch.json": `{"Duration": 1, "OverlapBehavior": "Overwrite", "DamageCalculatorCooldown": 0.1,
			"DamageCalculator": {"BaseDamage": {"Poison": 0.01}}, "ApplyConditions": [{"Id": "Always"}]}`},
	}
	mover := honest
	mover.run = addToFloats(0, 12, 1)
	s := openCrowd(t, host.Wazero(), "", mover, busy)
	s.step(600)
	if allocations := testing.AllocsPerRun(100, s.Step); allocations != 0 {
		t.Errorf("a tick makes %v allocations", allocations)
	}
	if s.expectNoFaults(); s.health(firstEntity) >= 100 {
		t.Error("the effect never hit")
	}
}

func TestCommandsLandAlikeTogetherAndOneByOne(t *testing.T) {
	type flag struct{ On, Spare bool }
	mod := func(run string) watMod {
		return watMod{name: "relay", run: `(local.set $i (i32.add (local.get $slot0) (i32.const 8)))` + run, declarations: [][]byte{
			component[abi.Velocity]("host/Velocity"), component[struct{ Y float32 }]("host/Position"), component[flag]("Flag"), component[struct{}]("Mark"),
			declareType("host/Input", abi.DeclareType{Role: abi.RoleResource}, input{}), system("relay"), record(abi.DeclareAccess{Type: 5, Use: abi.UseResource}),
		}}
	}
	together := mod(`(call $submit (local.get $i) (i32.load (local.get $slot0)))`)
	oneByOne := mod(`(loop $next (if (i32.load (local.get $i)) (then
		(call $submit (local.get $i) (i32.load offset=4 (local.get $i)))
		(local.set $i (i32.add (local.get $i) (i32.and (i32.add (i32.load offset=4 (local.get $i)) (i32.const 7)) (i32.const -8))))
		(br $next))))`)
	var servers []*server
	for _, m := range []watMod{together, oneByOne} {
		servers = append(servers, open(t, writeMods(t, "", m), host.Options{
			Setup: func(h *host.Host) error { ecs.NewResource[input](h.World(), "Input"); return nil },
		}))
	}
	rapid.Check(t, func(t *rapid.T) {
		var entities []ecs.Entity
		for range 6 {
			entities = append(entities, servers[0].World().Spawn())
			servers[1].World().Spawn()
		}
		var commands []byte
		for range 5 {
			verb, typ := rapid.IntRange(0, 4).Draw(t, "verb"), rapid.Uint32Range(1, 4).Draw(t, "type")
			for _, e := range rapid.SliceOfN(rapid.SampledFrom(entities), 1, 4).Draw(t, "entities") {
				size := []int{1: 12, 2: 4, 3: 2, 4: 0}[typ]
				value := rapid.SliceOfN(rapid.ByteRange(0, 3), size, size).Draw(t, "value")
				commands = append(commands, [][]byte{
					record(abi.Put{Entity: e, Type: typ}, value...), record(abi.Add{Entity: e, Type: typ}, value...), record(abi.Add{Entity: e, Type: typ}),
					record(abi.Remove{Entity: e, Type: typ}), record(abi.Despawn{Entity: e, Unload: typ == 1}),
				}[verb]...)
			}
		}
		value := input{Length: uint32(len(commands))}
		copy(value.Data[:], commands)
		for _, s := range servers {
			s.World().Set(s.World().Type("Input").ValueBytes(schema.Bytes(&value)))
			s.step(1)
			s.expectNoFaults()
		}
		if servers[0].Hash() != servers[1].Hash() {
			t.Fatal("the worlds differ")
		}
	})
}
