package enginetest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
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
		{with("(table 1 funcref) (elem (i32.const 1) func $run)"), "an element segment lies outside its table"},
		{with("(table 1 funcref) (table 0 funcref) (elem (table 1) (i32.const -1) func)"), "an element segment lies outside its table"},
		{with("(elem externref (ref.null extern))"), "passive element segment of externref is not supported"},
		{with(strings.Repeat("(elem func"+strings.Repeat(" 0", 100_000)+")", 3)), "300000 elements, and the limit is 262144"},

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

		{with(costlyModule + "(func $f (param i32) " + costlyShapes["localsInIfs"](2000) + ")"), `in "f": too costly to compile`},
		{with(costly(costlyShapes["localsInExits"](700), 1)), "too costly to compile"},
		{with(costly(costlyShapes["wideCalls"](5000), 1)), "too costly to compile"},
		{with(costly(costlyShapes["vectors"](50_000), 1)), "too costly to compile"},
		{with(costly(costlyShapes["stackUnderElse"](300), 1)), "too costly to compile"},
		{with("(func " + locals(5001) + ")"), "5001 locals, and the limit is 5000; build with optimisation, or split"},
		{with("(func " + strings.Repeat("nop ", 512<<10) + ")"), "bytes, and the limit is 524288"},
		{with("(func " + strings.Repeat("loop ", 101) + strings.Repeat("end ", 101) + ")"), "101 nested loops"},
		{with("(func " + strings.Repeat("i32.const 0 ", 8000) + strings.Repeat("drop ", 8000) + ")"), "too costly to compile"},
		{with(costly(costlyShapes["ifs"](5000), 12)), "steps in large functions"},
		{with(costly(costlyShapes["fills"](400), 400)), "steps in all"},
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

func TestGoWithALargeLibraryLoads(t *testing.T) {
	wasm := goBuild("./testdata/golibrary")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		h := &host{}
		if call(t, instantiate(t, load(t, e, wasm), h), 3); !slices.Equal(h.lines, []string{"wolf took 3 hits"}) {
			t.Errorf("got %q", h.lines)
		}
	})
}

func TestRustDebugBuildLoads(t *testing.T) {
	testkit.Need(t, "rustc")
	wasm := rustBuild("-g")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		want, _ := call(t, instantiate(t, guest(t, e, "rust"), &host{}), taskCompute)
		if got, _ := call(t, instantiate(t, load(t, e, wasm), &host{}), taskCompute); got != want {
			t.Errorf("got %d, and %d when optimised", got, want)
		}
	})
}
