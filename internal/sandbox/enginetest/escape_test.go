package enginetest

import (
	"bytes"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// With its opcode padded, v128.const looks to wazero like a shift and unreachable,
// and the constant like code. Here that code is a loop, which no one would meter.
func TestCodeCannotHideInAConstant(t *testing.T) {
	const (
		constant = "\xfd\x0c" + "0123456789abcdef" + "\x01"
		// end, loop, br_if 0 while arg-- is not 0, end, block, unreachable
		hidden = "\xfd\x8c\x00" + "\x0b\x03\x40\x20\x00\x41\x01\x6b\x22\x00\x0d\x00\x0b\x02\x40\x01"
	)
	wasm := module(t, "", `(block (br 0) (v128.const i64x2 0x3736353433323130 0x6665646362613938) nop (br 0)) (i32.const 0)`)
	if !bytes.Contains(wasm, []byte(constant)) {
		t.Fatal("the constant is missing")
	}
	wasm = bytes.Replace(wasm, []byte(constant), []byte(hidden), 1)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		m, err := newRuntime(t, e, config()).Load(wasm)
		if err == nil {
			_, used := call(t, instantiate(t, m, &host{}), 1<<30)
			t.Fatalf("it loaded, and 2^30 turns cost %d fuel", used)
		}
		if !strings.Contains(err.Error(), "padded") {
			t.Errorf("got %v", err)
		}
	})
}

// No loop runs and no frame is added while a deep stack unwinds, but each frame can still call.
func TestUnwindingIsMetered(t *testing.T) {
	declarations := "(memory 1) (table funcref (elem $leaf)) (func $leaf i32.const 0" + strings.Repeat(" i32.load", 300) + " drop)"
	for _, callLeaf := range []string{"(call $leaf)", "(call_indirect (i32.const 0))"} {
		wasm := module(t, declarations, "(if (local.get $arg) (then (drop (call $run (i32.sub (local.get $arg) (i32.const 1))))))"+
			strings.Repeat(callLeaf, 100)+"(i32.store (i32.const 4) (local.get $arg)) (i32.const 0)")
		engines.Each(t, func(t *testing.T, e sandbox.Engine) {
			in := instantiate(t, load(t, e, wasm), &host{})
			_, _, err := in.Call(0, 200, sandbox.Budget{Fuel: 100_000})
			wantFault(t, err, sandbox.OutOfFuel, noFuel)
			if frames := in.Memory()[4]; frames > 3 {
				t.Errorf("%d frames ran, at 30,000 fuel each", frames)
			}
		})
	}
}

func TestActiveDataIsDropped(t *testing.T) {
	wasm := module(t, `(memory 1) (data $placed (i32.const 0) "a") (data $kept "b")`, `(if (local.get $arg)
		(then (memory.init $placed (i32.const 1) (i32.const 0) (i32.const 1)))
		(else (memory.init $kept (i32.const 1) (i32.const 0) (i32.const 1)))) (i32.load (i32.const 0))`)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{})
		if got, _ := call(t, in, 0); got != 'b'<<8|'a' {
			t.Errorf("got %#x", got)
		}
		_, _, err := in.Call(0, 1, plenty)
		wantFault(t, err, sandbox.Trap, string(sandbox.CauseMemory))
	})
}

// The optimiser keeps each value from before the call to use after it, which
// makes a frame far larger than the function's locals and operands. wasmtime's
// own limit then comes first.
func TestFramesLargerThanTheyLookStillFault(t *testing.T) {
	values := numbered("(v128.store (i32.const 0) (i32x4.shl (local.get $v) (i32.const #)))", 31) +
		numbered("(v128.store (i32.const 0) (i32x4.add (local.get $v) (i32x4.splat (i32.const #))))", 400)
	wasm := module(t, "(memory 1) (func $f (local $v v128) (local.set $v (v128.load (i32.const 0)))"+
		values+"(call $f)"+values+")", "(call $f) (i32.const 0)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{})
		_, _, err := in.Call(0, 0, plenty)
		wantFault(t, err, sandbox.CallDepth, tooDeep)
	})
}
