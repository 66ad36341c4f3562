package enginetest

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

const (
	noFuel  = "ran out of fuel"
	tooDeep = "nested its calls too deeply"
	spin    = "(loop (br 0)) (i32.const 0)"
)

func forever(code string) string { return "(loop " + code + " (br 0)) (i32.const 0)" }

// bigFrame is a function that keeps many vectors alive across a call to itself.
func bigFrame(vectors int) string {
	var before, after string
	for i := range vectors {
		before += fmt.Sprintf("(local.set %d (v128.load offset=%d (i32.const 0)))", i, 16*i)
		after += fmt.Sprintf("(v128.store offset=%d (i32.const 0) (local.get %d))", 16*i, i)
	}
	return "(memory 1) (func $f (local" + strings.Repeat(" v128", vectors) + ")" + before + "(call $f)" + after + ")"
}

// tallStack does the same with the operand stack.
func tallStack(vectors int) string {
	var loads string
	for i := range vectors {
		loads += fmt.Sprintf("(v128.load offset=%d (i32.const 0))", i)
	}
	return "(memory 1) (func $f (i32.const 0)" + loads + "(call $f)" + strings.Repeat(" i32x4.sub", vectors-1) + " v128.store)"
}

func TestMisbehaviourIsAFault(t *testing.T) {
	const callF = "(call $f) (i32.const 0)"
	for _, c := range []struct {
		name, declarations, run string
		reason                  sandbox.Reason
		message, innermost      string
	}{
		{"endless loop", "", spin, sandbox.OutOfFuel, noFuel, "run"},
		{"endless loop by br_table", "", "(loop (block (br_table 1 0 (local.get $arg)))) (i32.const 0)", sandbox.OutOfFuel, noFuel, "run"},
		{"endless loop with a parameter", "", "(i32.const 1) (loop (param i32) (result i32) (br_if 0 (i32.const 1)))", sandbox.OutOfFuel, noFuel, "run"},
		{"endless switch", "", "(loop (block (br_table 0 (local.get $arg))) (local.set $arg (i32.const 0)) (br 0)) (i32.const 0)", sandbox.OutOfFuel, noFuel, "run"},
		{"endless calls to the host", importAsk, forever("(drop (call $ask (i32.const 0)))"), sandbox.OutOfFuel, noFuel, "run"},
		{"endless recursion", "(func $f (call $f))", callF, sandbox.CallDepth, tooDeep, "f"},
		{"endless indirect recursion", "(table funcref (elem $f)) (func $f (call_indirect (i32.const 0)))", callF, sandbox.CallDepth, tooDeep, "f"},
		{"big frames", bigFrame(500), callF, sandbox.CallDepth, tooDeep, "f"},
		{"big frames without locals", tallStack(500), callF, sandbox.CallDepth, tooDeep, "f"},
		{"exponential recursion", `(func $f (param i32) (if (local.get 0) (then
			(call $f (i32.sub (local.get 0) (i32.const 1))) (call $f (i32.sub (local.get 0) (i32.const 1))))))`,
			"(call $f (i32.const 100)) (i32.const 0)", sandbox.OutOfFuel, noFuel, "f"},
		{"memory growth", "(memory 1)", forever("(drop (memory.grow (i32.const 300)))"), sandbox.OutOfMemory, "exceeded its memory limit of 64 MiB", "run"},
		{"memory growth by 2^32-1", "(memory 1)", "(memory.grow (i32.const -1))", sandbox.OutOfMemory, "exceeded its memory limit of 64 MiB", "run"},
		{"growth of two tables", "(table $a 0 funcref) (table $b 0 externref)",
			"(drop (table.grow $a (ref.null func) (i32.const 200000))) (table.grow $b (ref.null extern) (i32.const 200000))",
			sandbox.OutOfMemory, "exceeded its limit of 262144 table elements", "run"},
		{"huge fills", "(memory 256)", forever("(memory.fill (i32.const 0) (i32.const 1) (i32.const 0x1000000))"), sandbox.OutOfFuel, noFuel, "run"},
		{"huge copies without a loop", "(memory 256)", strings.Repeat("(memory.copy (i32.const 0) (i32.const 1) (i32.const 0xffffff))", 20) + "(i32.const 0)",
			sandbox.OutOfFuel, noFuel, "run"},
		{"huge table fills", "(table 200000 funcref)", forever("(table.fill (i32.const 0) (ref.func $run) (i32.const 200000))"), sandbox.OutOfFuel, noFuel, "run"},
		{"unreachable", "(func $f unreachable)", callF, sandbox.Trap, "panicked or reached unreachable code", "f"},
		{"wild pointer", "(memory 1)", "(i32.load (i32.const -4))", sandbox.Trap, "accessed memory out of bounds", "run"},
		{"division by zero", "", "(i32.div_u (i32.const 1) (local.get $arg))", sandbox.Trap, "divided by zero", "run"},
		{"overflow", "", "(i32.div_s (i32.const 0x80000000) (i32.const -1))", sandbox.Trap, "overflowed an integer", "run"},
		{"NaN to integer", "", "(i32.trunc_f32_s (f32.const nan))", sandbox.Trap, "converted NaN to an integer", "run"},
		{"null function", "(table 1 funcref)", "(call_indirect (result i32) (i32.const 0))", sandbox.Trap, "used a null or out-of-bounds table element", "run"},
		{"mistyped function", "(table funcref (elem $run))", "(call_indirect (result i32) (i32.const 0))", sandbox.Trap, "called a function pointer of the wrong type", "run"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wasm := module(t, c.declarations, c.run)
			var accounts []string
			engines.Each(t, func(t *testing.T, e sandbox.Engine) {
				in := instantiate(t, load(t, e, wasm), &host{})
				_, left, err := in.Call(0, 0, sandbox.Budget{Fuel: 20_000_000})
				fault := wantFault(t, err, c.reason, c.message)
				if len(fault.Stack) == 0 || len(fault.Stack) > 16 || fault.Stack[0] != c.innermost {
					t.Errorf("stack %q, want it to start in %s", fault.Stack, c.innermost)
				}
				if _, _, again := in.Call(0, 0, plenty); !errors.Is(again, err) {
					t.Errorf("the dead instance answered %v", again)
				}
				accounts = append(accounts, fmt.Sprint(left, fault.Stack))
			})
			if len(slices.Compact(accounts)) > 1 {
				t.Errorf("the engines disagree: %q", accounts)
			}
		})
	}
}

func TestStartingIsMetered(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		for _, role := range []string{"(start $begin)", `(export "_initialize" (func $begin))`} {
			m := load(t, e, module(t, "(func $begin (loop (br 0)))"+role, "(i32.const 0)"))
			_, err := m.Instantiate(&host{}, 1, sandbox.Budget{Fuel: 1_000_000})
			if fault := wantFault(t, err, sandbox.OutOfFuel, noFuel); !slices.Equal(fault.Stack, []string{"begin"}) {
				t.Errorf("stack %q", fault.Stack)
			}
			_, err = m.Instantiate(&host{}, 1, sandbox.Budget{Fuel: 1 << 62, Deadline: time.Now()})
			wantFault(t, err, sandbox.Deadline, "ran past its deadline")
		}
	})
}

func TestDataOutsideMemoryFailsToStart(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		_, err := load(t, e, module(t, `(memory 1) (data (i32.const 65535) "ab")`, "(i32.const 0)")).Instantiate(&host{}, 1, plenty)
		if fault := new(sandbox.Fault); !errors.As(err, &fault) || !strings.Contains(err.Error(), "out of bounds") {
			t.Errorf("got %v", err)
		}
	})
}

// The loop makes one dependent load from a random place in 64 MiB on every turn.
func TestDeadlineStopsALoopThatMissesTheCache(t *testing.T) {
	wasm := module(t, "(memory 1024)", forever(`(local.set $arg (i32.add (i32.load (i32.shr_u (local.get $arg) (i32.const 7)))
		(i32.add (i32.mul (local.get $arg) (i32.const 1664525)) (i32.const 1013904223))))`))
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		m := load(t, e, wasm)
		_, _, err := instantiate(t, m, &host{}).Call(0, 0, sandbox.Budget{Fuel: 1 << 62, Deadline: time.Now().Add(20 * time.Millisecond)})
		wantFault(t, err, sandbox.Deadline, "ran past its deadline")

		_, left, err := instantiate(t, m, &host{}).Call(0, 0, sandbox.Budget{Fuel: plenty.Fuel, Deadline: time.Now()})
		if wantFault(t, err, sandbox.Deadline, "ran past its deadline"); plenty.Fuel-left > 300_000 {
			t.Errorf("ran on for %d fuel after the deadline", plenty.Fuel-left)
		}
	})
}

func TestDeadlineHoldsAcrossShortCalls(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, module(t, importAsk, askRepeatedly)), &host{})
		var err error
		for i := 0; i < 200 && err == nil; i++ {
			_, _, err = in.Call(0, 10, sandbox.Budget{Fuel: plenty.Fuel, Deadline: time.Now()})
		}
		wantFault(t, err, sandbox.Deadline, "ran past its deadline")
	})
}

// The guest spins, without calling any import, until a word in its memory is set.
// Setting it waits for collections, which must stop every goroutine.
func TestCollectorRunsWhileAGuestSpins(t *testing.T) {
	wasm := module(t, importAsk+"(memory 1)", `(drop (call $ask (i32.const 0)))
		(loop (i32.store (local.get $arg) (i32.const 0)) (br_if 0 (i32.eqz (i32.load (i32.const 0))))) (i32.const 0)`)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{serve: func(in *sandbox.Instance, _ int, _ []uint32) (uint32, error) {
			word := (*uint32)(unsafe.Pointer(&in.Memory()[0]))
			go func() {
				for range 3 {
					runtime.GC()
				}
				atomic.StoreUint32(word, 1)
			}()
			return 0, nil
		}})
		call(t, in, 64)
	})
}

func TestStacksNameTheGuestsFunctions(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, module(t, importAsk+`
			(func (drop (call $ask (i32.const 0))) unreachable)
			(func $_ZN5storm14nearest_target17h0123456789abcdefE (call 1))`, "(call 2) (i32.const 0)")), &host{})
		_, _, err := in.Call(0, 0, plenty)
		fault := wantFault(t, err, sandbox.Trap, string(sandbox.CauseUnreachable))
		if want := []string{"function 1", "storm::nearest_target", "run"}; !slices.Equal(fault.Stack, want) {
			t.Errorf("got %q, want %q", fault.Stack, want)
		}
		for language, want := range map[string]string{"go": "main.explode", "rust": "guest::storm::explode"} {
			t.Run(language, func(t *testing.T) {
				_, _, err := instantiate(t, guest(t, e, language), &host{}).Call(0, taskPanic, plenty)
				if fault := wantFault(t, err, sandbox.Trap, string(sandbox.CauseUnreachable)); !slices.Contains(fault.Stack[:2], want) {
					t.Errorf("%q does not start near %s", fault.Stack, want)
				}
			})
		}
	})
}
