package enginetest

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

func TestEntriesImportsAndStartOrder(t *testing.T) {
	wasm := module(t, `(import "test" "tell" (func $tell (param i32 i32 i32 i32 i32 i32)))`+importAsk+`
		(func $start (drop (call $ask (i32.const 1)))) (start $start)
		(func (export "_initialize") (drop (call $ask (i32.const 2))))
		(export "direct" (func $ask))`,
		"(call $tell (i32.const -1) (i32.const 4) (i32.const 5) (i32.const 6) (i32.const 7) (local.get $arg)) (i32.const -2)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		c := config()
		c.Entries = []string{"direct", "run"}
		var seen []uint32
		in := instantiate(t, must(newRuntime(t, e, c).Load(wasm)), &host{serve: func(_ *sandbox.Instance, index int, args []uint32) (uint32, error) {
			seen = append(append(seen, uint32(index)), args...)
			return 1<<32 - 3, nil
		}})
		for entry, want := range []uint32{1<<32 - 3, 1<<32 - 2} {
			if got, _, err := in.Call(entry, 9, plenty); got != want || err != nil {
				t.Errorf("entry %d gave %d, %v", entry, got, err)
			}
		}
		if want := []uint32{0, 1, 0, 2, 0, 9, 1, 1<<32 - 1, 4, 5, 6, 7, 9}; !slices.Equal(seen, want) {
			t.Errorf("the host saw %v, want %v", seen, want)
		}
	})
}

func TestFuelIsExactlyEnough(t *testing.T) {
	const turns, perTurn = 200_000, 5
	wasm := module(t, "", "(loop (br_if 0 (local.tee $arg (i32.sub (local.get $arg) (i32.const 1))))) (i32.const 0)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{})
		_, used := call(t, in, turns)
		if used < turns*perTurn || used > turns*perTurn+64 {
			t.Errorf("used %d fuel for %d instructions", used, turns*perTurn)
		}
		if _, left, err := in.Call(0, turns, sandbox.Budget{Fuel: used}); left != 0 || err != nil {
			t.Errorf("with just enough: %d left, %v", left, err)
		}
		_, _, err := in.Call(0, turns, sandbox.Budget{Fuel: used - 1})
		wantFault(t, err, sandbox.OutOfFuel, noFuel)
	})
}

func TestOrdinaryRecursionFits(t *testing.T) {
	wasm := module(t, "", `(if (result i32) (local.get $arg)
		(then (i32.add (call $run (i32.sub (local.get $arg) (i32.const 1))) (i32.const 1))) (else (i32.const 0)))`)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{})
		for range 3 {
			if got, _ := call(t, in, 10_000); got != 10_000 {
				t.Errorf("got %d", got)
			}
		}
	})
}

func TestHostFailures(t *testing.T) {
	refusal := errors.New("no such entity")
	wasm := module(t, importAsk+"(func $inner (drop (call $ask (i32.const 0))))", "(call $inner) unreachable")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		m := load(t, e, wasm)
		for _, c := range []struct {
			serve   func(*sandbox.Instance) error
			reason  sandbox.Reason
			message string
		}{
			{func(*sandbox.Instance) error { return refusal }, sandbox.HostError, "no such entity"},
			{func(*sandbox.Instance) error { panic("oops") }, sandbox.HostError, "the host panicked: oops"},
			{func(in *sandbox.Instance) error { return in.Charge(in.FuelLeft() + 1) }, sandbox.OutOfFuel, noFuel},
			{func(in *sandbox.Instance) error { _ = in.Charge(1<<63 - 1); return nil }, sandbox.OutOfFuel, noFuel},
			{func(in *sandbox.Instance) error { return in.Charge(1_000_000) }, sandbox.Deadline, "ran past its deadline"},
		} {
			in := instantiate(t, m, &host{serve: func(in *sandbox.Instance, _ int, _ []uint32) (uint32, error) { return 0, c.serve(in) }})
			_, _, err := in.Call(0, 0, sandbox.Budget{Fuel: plenty.Fuel, Deadline: time.Now()})
			fault := wantFault(t, err, c.reason, c.message)
			if !slices.Equal(fault.Stack, []string{"inner", "run"}) || errors.Is(err, refusal) != (c.message == refusal.Error()) {
				t.Errorf("got %#v", fault)
			}
		}
	})
}

func TestChargeComesOutOfTheBudget(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		h := &host{}
		in := instantiate(t, load(t, e, module(t, importAsk, askRepeatedly)), h)
		_, free := call(t, in, 3)
		h.serve = func(in *sandbox.Instance, _ int, _ []uint32) (uint32, error) { return 0, in.Charge(500_000) }
		if _, charged := call(t, in, 3); charged-free != 1_500_000 {
			t.Errorf("three charges cost %d", charged-free)
		}
	})
}

func TestMemoryFollowsGrowth(t *testing.T) {
	wasm := module(t, importAsk+"(memory 1 301)", `(drop (memory.grow (i32.const 100))) (drop (call $ask (i32.const 0)))
		(drop (memory.grow (i32.const 200))) (i32.store8 (i32.const 0x12cffff) (i32.load8_u (i32.const 0x64ffff))) (memory.grow (i32.const 1))`)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{serve: func(in *sandbox.Instance, _ int, _ []uint32) (uint32, error) {
			in.Memory()[len(in.Memory())-1] = 42
			return 0, nil
		}})
		if got, _ := call(t, in, 0); int32(got) != -1 {
			t.Errorf("growing past the module's own maximum gave %d", got)
		}
		if memory := in.Memory(); len(memory) != 301<<16 || cap(memory) != len(memory) || memory[len(memory)-1] != 42 {
			t.Errorf("%d of %d bytes, ending in %d", len(memory), cap(memory), memory[len(memory)-1])
		}
	})
}

func TestCallsAllocateNothing(t *testing.T) {
	wasm := module(t, importAsk+"(table 1 funcref)", "(table.set (i32.const 0) (ref.func $run))"+askRepeatedly)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{})
		mover := instantiate(t, guest(t, e, "go"), &host{})
		budget := sandbox.Budget{Fuel: plenty.Fuel, Deadline: time.Now().Add(time.Hour)}
		allocations := testing.AllocsPerRun(20, func() {
			_, _, err := in.Call(0, 100, budget)
			_, left, moveErr := mover.Call(0, taskMove, budget)
			if err != nil || moveErr != nil || budget.Fuel-left < 300_000 {
				t.Errorf("want calls that succeed and refuel, got %v, %v, %d fuel", err, moveErr, budget.Fuel-left)
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func TestLoadsAndInstancesRunSideBySide(t *testing.T) {
	wasm := module(t, importAsk+"(global $n (mut i32) (i32.const 0))", "(global.set $n (call $ask (global.get $n))) (global.get $n)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		c := config()
		c.CacheDir = t.TempDir()
		r := newRuntime(t, e, c)
		shared := load(t, e, wasm)
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				for _, m := range []*sandbox.Module{must(r.Load(wasm)), shared} {
					in := must(m.Instantiate(&host{}, 1, plenty))
					for want := uint32(1); want < 2000; want++ {
						if got, _, err := in.Call(0, 0, plenty); got != want {
							t.Errorf("got %d, %v; want %d", got, err, want)
							break
						}
					}
					in.Close()
				}
			})
		}
		group.Wait()
	})
}

func TestClosingWhileOthersLoadAndRun(t *testing.T) {
	wasm := module(t, "(memory 1)", "(local.get $arg)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		r := newRuntime(t, e, config())
		var started, group sync.WaitGroup
		for range 4 {
			started.Add(1)
			ran := sync.OnceFunc(started.Done)
			group.Go(func() {
				defer ran()
				for {
					var in *sandbox.Instance
					m, err := r.Load(wasm)
					if err == nil {
						in, err = m.Instantiate(&host{}, 1, plenty)
					}
					if err != nil {
						if !errors.Is(err, sandbox.ErrClosed) {
							t.Error(err)
						}
						return
					}
					ran()
					if got, _, err := in.Call(0, 7, plenty); got != 7 {
						t.Errorf("got %d, %v", got, err)
					}
					group.Go(m.Close)
					in.Close()
				}
			})
		}
		started.Wait()
		r.Close()
		group.Wait()
	})
}

func TestClosingInAnyOrder(t *testing.T) {
	wasm := module(t, "(memory 1)", "(local.get $arg)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		r := newRuntime(t, e, config())
		m := must(r.Load(wasm))
		in := instantiate(t, m, &host{})
		r.Close()
		m.Close()
		if got, _ := call(t, in, 7); got != 7 {
			t.Errorf("an instance that outlived its module gave %d", got)
		}
		in.Close()
		_, _, callErr := in.Call(0, 0, plenty)
		_, startErr := m.Instantiate(&host{}, 1, plenty)
		_, loadErr := r.Load(wasm)
		for _, err := range []error{callErr, startErr, loadErr} {
			if !errors.Is(err, sandbox.ErrClosed) || in.Memory() != nil {
				t.Errorf("after closing: %v, with %d bytes of memory", err, len(in.Memory()))
			}
		}
	})
}
