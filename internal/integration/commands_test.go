package integration_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
)

// script is a resource whose records the mod submits together, or one by one. Either way it makes as many calls.
type script struct {
	Length, OneByOne uint32
	Records          [12000]uint8
}

const playScript = `
	(local.set $first (i32.add (local.get $slot0) (i32.const 8)))
	(local.set $flags (i32.load offset=4 (local.get $slot0)))
	(block $done (loop $record
	  (br_if $done (i32.ge_u (local.get $i) (i32.load (local.get $slot0))))
	  (local.set $rows (i32.and (i32.add (i32.load offset=4 (i32.add (local.get $first) (local.get $i))) (i32.const 7)) (i32.const -8)))
	  (call $submit (i32.add (local.get $first) (local.get $i)) (i32.mul (local.get $rows) (local.get $flags)))
	  (local.set $i (i32.add (local.get $i) (local.get $rows)))
	  (br $record)))
	(call $submit (local.get $first) (i32.mul (local.get $i) (i32.eqz (local.get $flags))))
	(drop (call $lookup (i32.const 32768) (i32.const 32784) (i32.const 8) (i32.const 40000) (local.get $slot1) (i32.const 8)))`

type (
	leash struct {
		Holder schema.Entity
		Taut   bool
	}
	journal struct {
		Pages  [9]uint32
		Author schema.Entity
	}
	// seen is what the mod's look-up found after its commands.
	seen struct{ Numbers [8]int32 }
)

// scriptedSizes has the size of each type that the player of scripts may write, by its number.
var scriptedSizes = []int{1: 4, 2: 16, 3: 48, 4: 0, 5: 4, 6: 16, 7: 48}

func scriptPlayer(serial, observing bool) watMod {
	m := watMod{
		name: "player", run: inSystem(1, playScript),
		declarations: [][]byte{
			component[number]("Number"), component[leash]("Leash"), component[journal]("Journal"), component[struct{}]("Mark"),
			component[struct{ Y float32 }]("host/Position"), event[leash]("Tug"), event[journal]("Letter"),
			declareType("host/Script", abi.DeclareType{Role: abi.RoleResource}, script{}), declareType("Seen", abi.DeclareType{Role: abi.RoleResource}, seen{}),
			record(abi.DeclareBundle{}), valued(abi.DeclareBundleValue{Type: 1}, number{7}),
			named(abi.DeclareSystem{Serial: serial}, "play"), record(abi.DeclareAccess{Type: 8, Use: abi.UseResource}),
			record(abi.DeclareAccess{Type: 9, Use: abi.UseResource, Write: true}), record(abi.DeclareAccess{Type: 1, Use: abi.UseLookup}),
		},
		data: slices.Concat(record(abi.Get{Type: 1}), repeated(8, func(i int) []byte { return words(uint32(i), 1) })),
	}
	if observing {
		m.declarations = append(m.declarations, named(abi.DeclareSystem{Trigger: abi.TriggerObserve, Subject: 2}, "see"))
	}
	return m
}

// drawScript draws runs of like records, with anything in their padding, and now and then a bad one.
func drawScript(t *rapid.T) (records []byte) {
	spawns := 0
	draw := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "") }
	entity := func() ecs.Entity {
		if choice := draw(0, 300); choice == 200 {
			return schema.ProvisionalBit + 999
		} else if choice%3 == 0 && spawns > 0 {
			return schema.ProvisionalBit + ecs.Entity(draw(0, spawns-1))
		}
		return firstEntity + ecs.Entity(draw(0, 30))
	}
	for range draw(1, 12) {
		kind := rapid.SampledFrom([]abi.Kind{abi.KindSpawn, abi.KindDespawn, abi.KindAdd, abi.KindPut, abi.KindRemove, abi.KindSend}).Draw(t, "kind")
		typ, flag, bundle, bare := uint32(draw(1, 5)), byte(draw(0, 2)), uint32(draw(0, 1)), draw(0, 4) == 4
		for range draw(1, 12) {
			if draw(0, 9) == 9 {
				flag++
			}
			e, content := entity(), rapid.SliceOfN(rapid.Byte(), 64, 64).Draw(t, "noise")
			copy(content, schema.Bytes(&e))
			switch size := 16; kind {
			case abi.KindSpawn:
				content, spawns = append(append(words(bundle), flag), content[8:11]...), spawns+1
			case abi.KindDespawn:
				content[8], content = flag, content[:size]
			case abi.KindSend:
				copy(content[8:], words(6+typ%2, 1+uint32(flag)))
				content = content[:size+scriptedSizes[6+typ%2]]
			default:
				if copy(content[8:], words(typ)); kind == abi.KindPut || kind == abi.KindAdd && !bare {
					size += scriptedSizes[typ]
				}
				content = content[:size]
			}
			records = append(records, rawRecord(uint32(kind), content)...)
		}
	}
	return records
}

func TestLikeCommandsDoAndCostTheSameTogetherAsOneByOne(t *testing.T) {
	for variant := range 3 {
		landed := 0
		dir := writeMods(t, `{"Limits": {"Faults": 1000000}}`, scriptPlayer(variant == 1, variant == 2))
		var players [2]func(records []byte) string
		for oneByOne := range players {
			var in ecs.Resource[script]
			var fault string
			s := open(t, dir, host.Options{
				OnFault: func(f host.Fault) { fault = f.Error },
				Setup:   func(h *host.Host) error { in = ecs.NewResource[script](h.World(), "Script"); return nil },
			})
			s.World().Profile(true)
			players[oneByOne] = func(records []byte) string {
				for s.World().Len() < 20 {
					s.World().Spawn(s.Position.Value(abi.Position{X: 1}))
				}
				value := script{Length: uint32(len(records)), OneByOne: uint32(oneByOne)}
				copy(value.Records[:], records)
				s.World().Set(in.Value(value))
				fault = ""
				s.step(1)
				s.World().Set(in.Value(script{})) // which the hash covers
				var cost ecs.Cost
				s.World().TakeCosts(func(c ecs.Cost) {
					// A fault is met after another amount of work.
					if c.Name == "test:player/play" && fault == "" {
						cost, landed = c, landed+1
					}
				})
				return fmt.Sprintf("hash %s, %d fuel, %d bytes, fault %q", s.Hash(), cost.Fuel, cost.CommandBytes, fault)
			}
		}
		rapid.Check(t, func(t *rapid.T) {
			records := drawScript(t)
			if together, apart := players[0](records), players[1](records); together != apart {
				t.Fatalf("variant %d: together: %s\none by one: %s", variant, together, apart)
			}
		})
		if landed == 0 {
			t.Error("no script ran without a fault")
		}
	}
}
