package integration_test

import (
	"errors"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// growingReserve never gives the same memory twice.
const growingReserve = `(i32.shl (memory.grow (i32.add (i32.shr_u (local.get 0) (i32.const 16)) (i32.const 1))) (i32.const 16))`

func xOfRow(slot int) string {
	return fmt.Sprintf(`(i32.add (local.get $slot%d) (i32.mul (local.get $i) (i32.const 12)))`, slot)
}

// addReadToWritten adds the X of slot 1 to that of slot 0.
var addReadToWritten = eachRow(fmt.Sprintf(`(f32.store %s (f32.add (f32.load %[1]s) (f32.load %s)))`, xOfRow(0), xOfRow(1)))

func mover(residence []byte, run string) watMod {
	return watMod{name: "mover", reserve: growingReserve, run: run, declarations: [][]byte{
		component[abi.Position]("host/Position"), component[abi.Velocity]("host/Velocity"), residence,
		named(abi.DeclareSystem{}, "move"), column(1, true), column(2, false),
	}}
}

func (s *server) spawnMovers(count int) (entities []ecs.Entity) {
	for range count {
		entities = append(entities, s.World().Spawn(s.Position.Value(abi.Position{}), s.Velocity.Value(abi.Velocity{X: 1})))
	}
	return entities
}

func TestAReadColumnIsLeftInAModOnlyIfItPromisesNotToWrite(t *testing.T) {
	// The mod breaks that promise, which is the one way to see that the column stays. It is filled for the last time on tick 2.
	scribble := addReadToWritten + addToFloats(1, 12, 10)
	for name, c := range map[string]struct {
		residence []byte
		want      float32
	}{
		"no residence": {nil, 4}, "written columns": {record(abi.DeclareResidence{}), 4},
		"all columns": {record(abi.DeclareResidence{ConstantReads: true}), 1 + 1 + 11 + 21},
	} {
		engines.Each(t, func(t *testing.T, engine host.Engine) {
			s := open(t, writeMods(t, "", mover(c.residence, scribble)), host.Options{Engine: engine})
			last := s.spawnMovers(5000)[4999]
			s.step(4)
			s.expectNoFaults()
			expectValue(s, s.Velocity, last, abi.Velocity{X: 1})
			if got, _ := s.Position.Of(s.World(), last); got.X != c.want {
				t.Errorf("%s: X is %v, want %v", name, got.X, c.want)
			}
		})
	}
}

func TestResidentColumnsTakeNoneOfAModsMemoryOrFuel(t *testing.T) {
	const grow = `(if (i32.and (i32.eqz (local.get $first)) (i64.eq (i64.load (local.get $frame)) (i64.const %d))) (then (drop (memory.grow (i32.const %d)))))`
	// The mod may have 56 pages, and starts with 32. Its columns move in on tick 2, when it has no fuel to spare for their pages.
	// It has all 56 by tick 3, and on tick 4 passes the 14 that it is lent as well.
	for name, c := range map[string]struct {
		reserve string
		onTick3 int
	}{
		"an allocator that grows the memory": {growingReserve, 3},
		// The mod must then grow for what would have fitted in the 5 pages that the columns took.
		"an allocator that has room": {"(i32.const 65536)", 4 + 5},
	} {
		mod := mover(record(abi.DeclareResidence{ConstantReads: true}), fmt.Sprintf(grow, 2, 20)+fmt.Sprintf(grow, 3, c.onTick3)+fmt.Sprintf(grow, 4, 10))
		mod.reserve = c.reserve
		t.Run(name, func(t *testing.T) {
			engines.Each(t, func(t *testing.T, engine host.Engine) {
				s := open(t, writeMods(t, `{"Limits": {"MemoryBytes": 3670016, "Fuel": 100000}}`, mod), host.Options{Engine: engine})
				s.spawnMovers(5000)
				s.step(3)
				s.expectNoFaults()
				s.step(1)
				expectError(t, errors.New(fmt.Sprint(s.Faults())), "exceeded its memory limit of 3584 KiB on tick 4")
			})
		})
	}
}

// restless is a world in which everything that can change a column sometimes does.
type restless struct {
	*server
	entities []ecs.Entity
	marker   ecs.Component[struct{}]
	// spoil makes a native system fail after it has written in place.
	spoil bool
}

func openRestless(t *testing.T, dir string, options host.Options) *restless {
	r := &restless{}
	options.Setup = func(h *host.Host) error {
		r.marker = ecs.NewComponent[struct{}](h.World(), "Marker")
		return h.World().AddSystem(ecs.System{
			Name: "stir", Filter: ecs.Has(r.marker), Columns: []ecs.Access{ecs.Write(h.Velocity)}, Every: 4,
			Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					if h.Velocity.Write(chunk)[0].X++; r.spoil {
						t.Fail(errors.New("spoilt"))
					}
				}
			},
		})
	}
	r.server = open(t, dir, options)
	r.entities = r.spawnMovers(400)
	return r
}

func (r *restless) disturb(how, which int) {
	w, e := r.World(), r.entities[which%len(r.entities)]
	switch how {
	case 0:
		r.entities = append(r.entities, r.spawnMovers(1+which%300)...)
	case 1:
		_ = w.Despawn(e) // here and below, it may have gone
	case 2:
		_ = r.Position.Set(w, e, abi.Position{X: float32(which)})
	case 3:
		_ = r.Velocity.Set(w, e, abi.Velocity{X: float32(which % 7)})
	case 4:
		_ = r.marker.Set(w, e, struct{}{})
	case 5:
		_ = w.Remove(e, r.marker)
	case 6:
		_ = w.Remove(e, r.Velocity)
	case 7:
		if row, alive := w.Row(e); alive {
			r.Position.Write(row)[0].X--
		}
	case 8:
		r.spoil = !r.spoil
	}
}

func TestResidentColumnsChangeNoResult(t *testing.T) {
	// By its tick, a run goes well, stops after a batch, traps in its second batch, or is dropped for one spawn too many.
	const on = `(if (i32.and (i64.eqz (i64.rem_u (i64.load (local.get $frame)) (i64.const %d))) %s) (then %s))`
	run := addReadToWritten + fmt.Sprintf(on, 11, "(i32.const 1)", "(return (i32.const 1))") +
		fmt.Sprintf(on, 17, "(i32.ne (local.get $first) (i32.const 0))", "(unreachable)") +
		fmt.Sprintf(on, 7, "(i32.eqz (local.get $first))", "(call $submit_data)")
	mods := func(residence []byte) string {
		mod := mover(residence, run)
		mod.data = append(record(abi.Spawn{}), record(abi.Spawn{})...)
		// A second system shares the instance, and now and then writes what the first reads.
		mod.declarations = append(mod.declarations, named(abi.DeclareSystem{Every: 9}, "steer"), column(2, true), column(1, false))
		return writeMods(t, `{"Limits": {"Entities": 1, "Faults": 1000}}`, mod)
	}
	keeping, copying := mods(record(abi.DeclareResidence{ConstantReads: true})), mods(nil)
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		options := host.Options{Engine: engine, BatchRows: 99}
		kept, model := openRestless(t, keeping, options), openRestless(t, copying, options)
		rapid.Check(t, func(t *rapid.T) {
			for range 4 {
				how, which, ticks := rapid.IntRange(0, 8).Draw(t, "how"), rapid.IntRange(0, 1<<20).Draw(t, "which"), rapid.IntRange(0, 4).Draw(t, "ticks")
				for _, r := range []*restless{kept, model} {
					r.disturb(how, which)
					r.step(ticks)
				}
				if kept.World().Hash() != model.World().Hash() {
					t.Fatalf("the worlds differ on tick %d", kept.World().Now())
				}
			}
		})
		testkit.Must(t, kept.Reload())
		kept.step(5)
		testkit.Must(t, model.Reload())
		if model.step(5); kept.World().Hash() != model.World().Hash() {
			t.Fatal("the worlds differ after a reload")
		}
	})
}
