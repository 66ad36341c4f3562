package integration_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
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

const (
	smallBudgets = `{"Limits": {"Fuel": 3000000, "MemoryBytes": 8388608, "CommandBytes": 100000, "Entities": 500}}`
	forever      = `(loop $forever (br $forever))`
	firstEntity  = ecs.Entity(1 << 32)
)

// honest moves every entity along X, and spawns one on each tick.
var honest = watMod{
	name: "honest",
	declarations: [][]byte{
		component[abi.Position]("host/Position"), declareType("Vault", abi.DeclareType{ReadOnly: true}, abi.Position{}),
		named(abi.DeclareSystem{}, "move"), column(1, true),
	},
	data: record(abi.Spawn{}),
	run:  addToFloats(0, 12, 1) + `(if (i32.eqz (local.get $first)) (then (call $submit_data)))`,
}

type crime struct {
	want        string
	run, fields string
	// data is at dataAddress.
	data []byte
}

// criminal writes its column and gives a command in each of three batches, and commits its crime in the last.
func criminal(c crime) watMod {
	return watMod{
		name: "bad", dependencies: []string{"test:honest"},
		declarations: [][]byte{
			component[abi.Position]("host/Position"), component[abi.Velocity]("host/Velocity"), component[abi.Position]("test:honest/Vault"),
			declareType("host/Died", abi.DeclareType{Role: abi.RoleEvent}, abi.Died{}),
			named(abi.DeclareSystem{}, "misbehave"), column(1, true),
		},
		data:   c.data,
		fields: c.fields + fmt.Sprintf(`(data (i32.const 512) "%s")`, escape(record(abi.Spawn{}))),
		run: addToFloats(0, 12, 1000) + `(call $submit (i32.const 512) (i32.const 16))
			(if (i32.eq (local.get $first) (i32.const 8)) (then ` + c.run + `))`,
	}
}

func commands(want string, records ...[]byte) crime {
	return crime{want: want, run: `(call $submit_data)`, data: slices.Concat(records...)}
}

func lookup(want string, request []byte, keys, count, counts, rows, capacity int) crime {
	return crime{want: want, data: request, run: fmt.Sprintf(
		`(drop (call $lookup (i32.const %d) (i32.const %d) (i32.const %d) (i32.const %d) (i32.const %d) (i32.const %d)))`,
		dataAddress, keys, count, counts, rows, capacity)}
}

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

var poison = abi.EffectID(schema.AssetOf("Poison"))

var crimes = map[string]crime{
	"endless loop":      {want: "ran out of fuel", run: forever},
	"endless recursion": {want: "nested its calls too deeply", run: `(call $again)`, fields: `(func $again (call $again))`},
	"exponential recursion": {want: "ran out of fuel", run: `(call $fork (i32.const 60))`, fields: `(func $fork (param $n i32)
		(if (local.get $n) (then (call $fork (i32.sub (local.get $n) (i32.const 1))) (call $fork (i32.sub (local.get $n) (i32.const 1))))))`},
	"memory growth": {want: "memory limit", run: `(loop $grow (drop (memory.grow (i32.const 16))) (br $grow))`},
	"table growth": {want: "table elements", fields: `(table $t 0 funcref)`,
		run: `(loop $grow (drop (table.grow $t (ref.null func) (i32.const 100000))) (br $grow))`},
	"huge fills": {want: "ran out of fuel", run: `(loop $fill (memory.fill (i32.const 100000) (i32.const 7) (i32.const 1900000)) (br $fill))`},
	"trap":       {want: "unreachable", run: `unreachable`},
	"wild store": {want: "out of bounds", run: `(i32.store (i32.const -8) (i32.const 0))`},
	"sleep": {want: "sleep", data: words(0, 0, 0, 0, 1, 0, 0, 10, 0, 0, 0, 0),
		run: `(drop (call $sleep (i32.const 32768) (i32.const 40000) (i32.const 1) (i32.const 40100)))`},
	"exit": {want: "exited", run: `(call $exit (i32.const 0))`},
	"log flood": {want: "ran out of fuel", data: append(words(dataAddress+8, 5), "spam\n"...),
		run: `(loop $log (drop (call $write (i32.const 1) (i32.const 32768) (i32.const 1) (i32.const 40000))) (br $log))`},
	"command flood": {want: "bytes of commands", data: record(abi.Despawn{Entity: firstEntity}), run: `(loop $flood (call $submit_data) (br $flood))`},
	"spawn flood":   commands("more than 500 entities", slices.Repeat(record(abi.Spawn{}), 600)),
	"bad result":    {want: "returned 7", run: `(return (i32.const 7))`},

	"records past the end":         {want: "outside its", run: `(call $submit (i32.const 2097144) (i32.const 16))`},
	"records that wrap around":     {want: "outside its", run: `(call $submit (i32.const -8) (i32.const 16))`},
	"a huge length":                {want: "outside its", run: `(call $submit (i32.const 8) (i32.const -1))`},
	"garbage":                      commands("unknown kind", []byte("garbage garbage garbage ")),
	"half a header":                commands("ends inside its header", []byte{32, 0, 0}),
	"a size of zero":               commands("of 0 bytes", words(uint32(abi.KindSpawn), 0)),
	"a size past the end":          commands("of 4294967295 bytes", words(uint32(abi.KindSpawn), math.MaxUint32)),
	"a late declaration":           commands("unknown kind 1", component[abi.Position]("Late")),
	"a tail too many":              commands("4 bytes too many", record(abi.Despawn{}, 1, 2, 3, 4)),
	"a short value":                commands("gave 4 bytes for Velocity", valued(abi.Put{Entity: firstEntity, Type: 2}, float32(0))),
	"an undeclared component":      commands("never declared", valued(abi.Put{Entity: firstEntity, Type: 9}, abi.Position{})),
	"a read-only component":        commands("test:honest/Vault, which its owner has made read-only", valued(abi.Put{Entity: firstEntity, Type: 3}, abi.Position{})),
	"a forged event":               commands("Died, which its owner has made read-only", valued(abi.Send{Entity: firstEntity, Type: 4}, abi.Died{})),
	"an event as a component":      commands("used Died as a component", record(abi.Remove{Entity: firstEntity, Type: 4})),
	"an undeclared bundle":         commands("never declared", record(abi.Spawn{Bundle: 3})),
	"an unknown prefab":            commands("a prefab that does not exist", record(abi.SpawnPrefab{Prefab: 5})),
	"a made-up handle":             commands("provisional handle", record(abi.Despawn{Entity: schema.ProvisionalBit | 77})),
	"an unknown effect":            commands("effect is missing or unknown", record(abi.ApplyEffect{Target: firstEntity, Effect: 5})),
	"a magnitude of NaN":           commands("magnitude", record(abi.ApplyEffect{Effect: poison, Magnitude: abi.Optional{Value: math.NaN(), Given: true}})),
	"an unknown behaviour":         commands("no value 9", record(abi.RemoveEffect{Effect: poison, Behavior: 9})),
	"an infinite stat":             commands("amount", record(abi.SetStat{Stat: abi.StatID(effects.Health), Value: math.Inf(1)})),
	"an undeclared look-up":        lookup("did not declare", record(abi.Get{Type: 2}), 0, 1, 40000, 41000, 1),
	"an undeclared search":         lookup("mark the system as spatial", record(abi.Within{}), 0, 1, 40000, 41000, 1),
	"an undeclared filter":         lookup("never declared", record(abi.Count{Filter: 4}), 0, 1, 40000, 41000, 1),
	"keys out of range":            lookup("keys at", record(abi.Get{Type: 1}), 8, -1, 40000, 41000, 1),
	"counts out of range":          lookup("counts at", record(abi.Get{Type: 1}), 0, 1, -2, 41000, 1),
	"rows out of range":            lookup("rows at", record(abi.Get{Type: 1}), 0, 1, 40000, 2097150, 1),
	"many rows out of range":       lookup("rows at", record(abi.Select{}), 0, 1, 40000, 41000, -1),
	"a command asked as a look-up": lookup("unknown kind", record(abi.Spawn{}), 0, 1, 40000, 41000, 1),
}

func openCrowd(t testing.TB, engine host.Engine, config string, mods ...watMod) *server {
	s := open(t, writeMods(t, config, mods...), host.Options{Engine: engine, BatchRows: 4})
	for range 10 {
		s.World().Spawn(s.Position.Value(abi.Position{}), s.Living.Value(abi.Living{}))
	}
	return s
}

func TestAMisbehavingModIsStoppedNamedAndLeavesNoTrace(t *testing.T) {
	const ticks = 7
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		alone := openCrowd(t, engine, smallBudgets, honest)
		alone.step(ticks)
		alone.expectNoFaults()
		expectValue(alone, alone.Position, firstEntity, abi.Position{X: ticks})
		for name, c := range crimes {
			t.Run(name, func(t *testing.T) {
				s := openCrowd(t, engine, smallBudgets, honest, criminal(c))
				s.step(ticks)
				faults := s.Faults()
				if len(faults) != 5 || !faults[4].Quarantined {
					t.Fatalf("want five faults and a quarantine, got %v", faults)
				}
				for i, f := range faults {
					if f.Mod != "test:bad" || f.System != "misbehave" || f.Tick != uint64(i+1) || !strings.Contains(f.Error, c.want) {
						t.Fatalf("want %q, got %#v", c.want, f)
					}
				}
				if s.Hash() != alone.Hash() {
					t.Error("the world is not as it would be without the mod")
				}
				if lines := strings.Count(s.log.String(), "\n"); lines > 700 {
					t.Errorf("the log has %d lines", lines)
				}
			})
		}
	})
}

func TestTheCriminalsOtherWorkWouldLand(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := openCrowd(t, engine, smallBudgets, honest, criminal(commands("", record(abi.Despawn{Entity: 12345}))))
		s.step(1)
		s.expectNoFaults()
		expectValue(s, s.Position, firstEntity, abi.Position{X: 1001})
		if s.World().Len() != 14 {
			t.Errorf("there are %d entities", s.World().Len())
		}
	})
}

func TestAFaultReadsWell(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := openCrowd(t, engine, smallBudgets, honest, criminal(crime{run: `(call $nearest_target)`, fields: `(func $nearest_target ` + forever + `)`}))
		s.step(1)
		want := "test:bad: system \"misbehave\" ran out of fuel on tick 1; its changes were dropped\n    at nearest_target\n    at system"
		if got := s.Faults()[0].String(); got != want {
			t.Errorf("got %s", got)
		}
	})
}

func TestABadBufferIsAFault(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		for reserve, want := range map[string]string{
			"(i32.const 2097136)": "outside its", "(i32.const 65540)": "not a multiple of 16", forever + "(i32.const 0)": "out of fuel",
			"(call $submit_data) (i32.const 65536)": "outside modhost_v1_declare",
		} {
			mod := honest
			mod.reserve = reserve
			s := openCrowd(t, engine, smallBudgets, mod)
			if s.step(1); len(s.Faults()) != 1 || !strings.Contains(s.Faults()[0].Error, want) {
				t.Errorf("want %q, got %v", want, s.Faults())
			}
		}
	})
}

func TestWritesToAReadColumnAreIgnored(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := openCrowd(t, engine, "", watMod{
			name:         "sly",
			declarations: [][]byte{component[abi.Position]("host/Position"), named(abi.DeclareSystem{}, "scribble"), column(1, false)},
			run:          addToFloats(0, 12, 1),
		})
		s.step(2)
		expectValue(s, s.Position, firstEntity, abi.Position{})
	})
}

func TestOneSystemsEndlessLoopDoesNotStarveTheModsOthers(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := openCrowd(t, engine, smallBudgets, watMod{
			name: "mixed",
			declarations: [][]byte{
				component[abi.Position]("host/Position"), named(abi.DeclareSystem{}, "spin"), named(abi.DeclareSystem{}, "move"), column(1, true),
			},
			run: `(if (i32.eqz (local.get $rows)) (then ` + forever + `))` + addToFloats(0, 12, 1),
		})
		s.step(9)
		// Quarantine stops the whole mod after the fifth tick, and keeps its work.
		expectValue(s, s.Position, firstEntity, abi.Position{X: 5})
	})
}

func TestTheBudgetIsSharedByAModsSystems(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		// Each system burns about two thirds of the budget.
		s := openCrowd(t, engine, smallBudgets, watMod{
			name:         "hungry",
			declarations: [][]byte{named(abi.DeclareSystem{}, "first"), named(abi.DeclareSystem{Serial: true}, "second")},
			run:          `(local.set $rows (i32.const 250000))` + eachRow(""),
		})
		if s.step(1); len(s.Faults()) != 1 || s.Faults()[0].System != "second" {
			t.Errorf("faults are %v", s.Faults())
		}
	})
}

// The loop chases addresses through 128 MiB, so it would take minutes to burn its fuel.
var cacheMisser = watMod{
	name:         "slow",
	declarations: [][]byte{named(abi.DeclareSystem{}, "chase")},
	run: `(drop (memory.grow (i32.const 2048)))
		(loop $chase
		  (local.set $i (i32.add (i32.mul (i32.add (local.get $i) (i32.load (i32.shr_u (local.get $i) (i32.const 5)))) (i32.const 1664525)) (i32.const 1013904223)))
		  (br $chase))`,
}

func TestAServedWorldStopsASlowLoopAtItsDeadlineAndGoKeepsCollecting(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		ctx, stop := context.WithCancel(t.Context())
		started, collected := make(chan struct{}), make(chan struct{})
		go func() {
			<-started
			for range 3 {
				runtime.GC()
			}
			close(collected)
		}()
		s := open(t, writeMods(t, `{"Limits": {"Fuel": 100000000000, "DeadlineSeconds": 2}}`, cacheMisser), host.Options{
			Engine: engine, Workers: 1,
			Setup: func(h *host.Host) error {
				return h.World().AddSystem(ecs.System{Name: "signal", Run: func(*ecs.Tick) { close(started) }})
			},
			OnFault: func(host.Fault) {
				select {
				case <-collected:
				default:
					t.Error("Go's collector was held up for as long as the mod ran")
				}
				stop()
			},
		})
		s.Run(ctx)
		if faults := s.Faults(); len(faults) != 1 || faults[0].Error != "ran past its deadline" {
			t.Errorf("faults are %v", faults)
		}
	})
}

func TestOnePlayersEventsNeitherDropOthersNorQuarantineTheMod(t *testing.T) {
	type use struct{ Power float32 }
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		var used ecs.Event[use]
		var results []string
		s := open(t, writeMods(t, smallBudgets, watMod{
			name: "fragile",
			declarations: [][]byte{
				declareType("host/Use", abi.DeclareType{Role: abi.RoleEvent}, use{}),
				named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: 1, FailClosed: true}, "boost"),
			},
			run: eachRow(`(if (i32.eqz (i32.load (i32.add (local.get $slot0) (i32.mul (local.get $i) (i32.const 4))))) (then `+forever+`))`) + addToFloats(0, 4, 1),
		}), host.Options{Engine: engine, Setup: func(h *host.Host) error {
			used = ecs.NewEvent[use](h.World(), "Use", ecs.Cancellable)
			return h.World().AddSystem(ecs.System{Name: "log", On: ecs.Outcome(used), Run: func(t *ecs.Tick) {
				for c := range t.Chunks {
					for i, u := range used.In(c) {
						results = append(results, fmt.Sprint(u.Power, c.Cancelled()[i]))
					}
				}
			}})
		}})
		griefer, others := s.World().Spawn(), make([]ecs.Entity, 500)
		for i := range others {
			others[i] = s.World().Spawn()
		}
		const ticks = 12
		for range ticks {
			for i, e := range others {
				if used.Post(s.World(), e, use{1}); i%100 == 50 {
					used.Post(s.World(), griefer, use{0})
				}
			}
			s.step(1)
		}
		slices.Sort(results)
		if want := slices.Concat(slices.Repeat([]string{"0 true"}, 5*ticks), slices.Repeat([]string{"2 false"}, 500*ticks)); !slices.Equal(results, want) {
			t.Errorf("%d results, of these kinds: %v", len(results), slices.Compact(results))
		}
		if faults := s.Faults(); len(faults) != ticks || faults[ticks-1].Quarantined {
			t.Errorf("faults are %v", faults)
		}
	})
}

func TestARunawayChainQuarantinesTheModThatFeedsIt(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s := open(t, writeMods(t, "", watMod{
			name: "echo",
			declarations: [][]byte{
				declareType("Echo", abi.DeclareType{Role: abi.RoleEvent}, struct{}{}),
				named(abi.DeclareSystem{}, "shout"), named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: 1}, "repeat"),
			},
			data: record(abi.Send{Type: 1}),
			run:  `(call $submit_data)`,
		}), host.Options{Engine: engine})
		s.step(6)
		if faults := s.Faults(); len(faults) != 5 || faults[0].System != "repeat" || !strings.Contains(faults[0].Error, "chain of events") || !faults[4].Quarantined {
			t.Errorf("faults are %v", faults)
		}
	})
}
