package enginetest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/wat"
)

func TestLoadErrorsSayWhatToDo(t *testing.T) {
	const zero, header = "(i32.const 0)", "\x00asm\x01\x00\x00\x00"
	with := func(declarations string) []byte { return module(t, declarations, zero) }
	locals := func(n int) string { return "(local" + strings.Repeat(" i32", n) + ")" }
	good := with("(memory 1)")
	for _, c := range []struct {
		wasm []byte
		want string
	}{
		{nil, "truncated; copy or build it again"},
		{good[:30], "truncated; copy or build it again"},
		{buildGo()[:100_000], "truncated; copy or build it again"},
		{[]byte("(module)"), "not a WebAssembly binary; give the .wasm file"},
		{[]byte("\x00asm\x0d\x00\x01\x00"), "Component Model binary; build a core module"},
		{make([]byte, 64<<20+1), "larger than the limit of 64 MiB"},
		{wat.Compile(t, `(module (func (export "_start")))`), "build a reactor"},
		{wat.Compile(t, `(module)`), `exports no function "run"`},
		{wat.Compile(t, `(module (func (export "run")))`), `"run" has type () -> (); declare it as (i32) -> (i32)`},
		{with(`(func (export "_initialize") (param i32))`), "_initialize must be a function of type () -> ()"},

		{with(`(import "env" "abort" (func))`), `unknown import "env.abort"; a mod can import only`},
		{with(`(import "wasi_snapshot_preview1" "fork" (func))`), `unknown import "wasi_snapshot_preview1.fork"`},
		{with(`(import "host" "call" (func))`), `unknown import "host.call"`},
		{with(`(import "test" "ask" (func (param f64)))`), `"test.ask" has type (f64) -> (); declare it as (i32) -> (i32)`},
		{with(`(import "env" "memory" (memory 1))`), `imports the memory "env.memory", but only functions`},
		{with(`(import "env" "g" (global i32))`), `imports the global "env.g"`},
		{with("(memory 1025)"), "starts with 65600 KiB of memory, and the limit is 64 MiB"},
		{with("(table 300000 funcref)"), "300000 table elements, and the limit is 262144"},

		// In the rewritten module, each of these would name a part of the meter.
		{module(t, "", "(global.set 0 (i64.const 0))"+zero), "not valid WebAssembly"},
		{module(t, "", "(local.set 1 (i64.const 0))"+zero), "not valid WebAssembly"},
		{module(t, "", "(drop (call 2 (i64.const 0)))"+zero), "not valid WebAssembly"},
		{module(t, "", "(loop (br 2))"+zero), "not valid WebAssembly"},
		{with("(table 1 funcref) (elem (i32.const 0) func 2)"), "not valid WebAssembly"},
		{module(t, "", "(i64.const 0)"), "not valid WebAssembly"},

		{with("(func $f (return_call $f))"), `in "f": the module uses tail calls, which WebAssembly 2.0 lacks; rebuild`},
		{with("(memory 1 1 shared)"), "uses threads"},
		{with("(memory 1) (memory 1)"), "uses multiple memories"},
		{with("(memory i64 1)"), "uses 64-bit memory"},
		{with("(tag)"), "uses exception handling"},
		{with("(global i32 (i32.add (i32.const 1) (i32.const 2)))"), "uses extended constant expressions"},
		{with("(func (param v128) (drop (i32x4.relaxed_trunc_f32x4_s (local.get 0))))"), "uses relaxed SIMD"},
		{[]byte(header + "\x01\x03\x01\x5f\x00"), "uses garbage collection"},

		{with("(func $f " + locals(2000) + strings.Repeat("(if (local.get 0) (then))", 2000) + ")"), `in "f": too costly to compile`},
		{with("(func " + locals(5001) + ")"), "5001 locals, and the limit is 5000; build with optimisation, or split"},
		{with("(func " + strings.Repeat("nop ", 512<<10) + ")"), "bytes, and the limit is 524288"},
		{with("(func " + strings.Repeat("loop ", 101) + strings.Repeat("end ", 101) + ")"), "101 nested loops"},
		{with("(func " + strings.Repeat("i32.const 0 ", 6000) + strings.Repeat("drop ", 6000) + ")"), "too costly to compile"},
		{with(strings.Repeat("(func "+locals(1000)+strings.Repeat("(block)", 1000)+")", 5)), "steps in large functions"},
		{with(strings.Repeat("(func "+locals(4000)+strings.Repeat("(block)", 60)+")", 250)), "steps in all"},
		{[]byte(header + "\x01\x05\xff\xff\xff\xff\x0f"), "4294967295 types"},
	} {
		engines.Each(t, func(t *testing.T, e sandbox.Engine) {
			if _, err := newRuntime(t, e, config()).Load(c.wasm); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v\nwant %s", err, c.want)
			}
		})
	}
}

func TestExportsAreCheckedFirst(t *testing.T) {
	wasm := wat.Compile(t, `(module (import "future" "call" (func)) (func (export "abi_9")) (memory (export "memory") 1))`)
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		c := config()
		c.CheckExports = func(names []string) error { return fmt.Errorf("%w: %v", errors.ErrUnsupported, names) }
		if _, err := newRuntime(t, e, c).Load(wasm); !errors.Is(err, errors.ErrUnsupported) || !strings.HasSuffix(err.Error(), "[abi_9 memory]") {
			t.Errorf("got %v", err)
		}
	})
}

func TestDamagedNamesDoNotMatter(t *testing.T) {
	wasm := slices.Concat(module(t, "", "(i32.const 4)"), []byte("\x00\x0c\x04name\x01\x05\xff\xff\xff\xff\x0f"))
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		if got, _ := call(t, instantiate(t, load(t, e, wasm), &host{}), 0); got != 4 {
			t.Errorf("got %d", got)
		}
	})
}
