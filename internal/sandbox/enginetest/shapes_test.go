package enginetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/meter"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// costlyModule declares what the costlyShapes use.
const costlyModule = `(type $wide (func (param` + sixteen + sixteen + `) (result` + sixteen + sixteen + `)))
	(type $sink (func (param` + sixteen + sixteen + `))) (type $void (func))
	(memory 1) (table 1 funcref) (global $g (mut i32) (i32.const 0)) (func $idle) (func $pass (type $wide) unreachable)`

const sixteen = " i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32"

// numbered repeats text, with each # replaced by the number of the repeat, from 1.
func numbered(text string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i+1)))
	}
	return all.String()
}

func repeated(text string) func(int) string { return func(n int) string { return numbered(text, n) } }

// keeping surrounds code with so many locals that are alive throughout.
func keeping(locals int, code string) string {
	return "(local" + strings.Repeat(" i32", locals) + ")" + numbered("(local.set # (i32.load offset=# (local.get 0)))", locals) +
		code + numbered("(i32.store offset=# (local.get 0) (local.get #))", locals)
}

func chain(operation string) func(int) string {
	return func(n int) string { return "local.get 0 " + numbered(operation+" ", n) + " global.set $g" }
}

func vectorChain(operation string) func(int) string {
	return func(n int) string {
		return "local.get 0 local.get 0 v128.load " + numbered(operation+" ", n) + " v128.store"
	}
}

func wide(code string) string {
	return strings.Repeat("local.get 0 ", 32) + code + strings.Repeat(" global.set $g", 32)
}

// costlyShapes are bodies, of size n, for a function of one i32. Each is slow to compile in its own way.
var costlyShapes = map[string]func(n int) string{
	"arithmetic":  chain("i32.const # i32.add local.get 0 i32.mul"),
	"constants":   chain("i32.const # i32.add i32.const 3 i32.shl i32.const # i32.xor"),
	"bits":        chain("i32.popcnt i32.clz"),
	"selects":     chain("i32.const # local.get 0 select"),
	"division":    chain("local.get 0 i32.div_s"),
	"byConstants": chain("i32.const # i32.rem_s local.get 0 i32.add"),
	"conversions": chain("f32.convert_i32_u i32.trunc_f32_u"),
	"saturation":  chain("f32.convert_i32_u i32.trunc_sat_f32_u"),
	"vectors":     vectorChain("i32x4.trunc_sat_f32x4_u i8x16.popcnt"),
	"lanes":       repeated("(v128.store8_lane 0 (i32.const #) (v128.load8_lane 0 (global.get $g) (v128.const i64x2 0 0)))"),
	"loads":       chain("i32.load"),
	"stores":      repeated("(i32.store offset=# (local.get 0) (local.get 0))"),
	"globals":     repeated("(global.set $g (global.get $g))"),
	"tables":      repeated("(table.set (local.get 0) (table.get (local.get 0)))"),
	"fills":       repeated("(memory.fill (local.get 0) (local.get 0) (local.get 0))"),
	"tableFills":  repeated("(table.fill (local.get 0) (ref.null func) (local.get 0))"),
	"growth":      chain("memory.grow"),
	"calls":       repeated("(call $idle)"),
	"indirect":    repeated("(call_indirect (type $void) (local.get 0))"),
	"wideCalls":   func(n int) string { return wide(strings.Repeat("call $pass ", n)) },
	"wideLoops":   func(n int) string { return wide(strings.Repeat("loop (type $wide) local.get 0 br_if 0 end ", n)) },
	"blocks":      repeated("(block)"),
	"ifs":         repeated("(if (global.get $g) (then (global.set $g (i32.const #))))"),
	"exits":       repeated("(br_if 0 (i32.load offset=# (local.get 0)))"),
	"loops":       repeated("(loop (br_if 0 (global.get $g)))"),
	"callLoops":   repeated("(loop (call $idle) (br_if 0 (global.get $g)))"),
	"switch":      func(n int) string { return "(block (br_table" + strings.Repeat(" 0 1", n) + " (local.get 0)))" },
	"nestedIfs": func(n int) string {
		return strings.Repeat("global.get $g if ", n) + strings.Repeat("call $idle end ", n)
	},
	"nestedLoops": func(n int) string {
		return keeping(20, strings.Repeat(strings.Repeat("loop ", 50)+strings.Repeat("global.get $g br_if 0 end ", 50), n))
	},
	"localsInIfs": func(n int) string {
		return keeping(n, numbered("(if (global.get $g) (then (local.set # (global.get $g))))", n))
	},
	"localsInExits": func(n int) string {
		return keeping(n, "(block"+numbered("(local.set # (global.get $g)) (br_if 0 (global.get $g))", n)+")")
	},
	"localsInLoops": func(n int) string {
		return keeping(n, numbered("(loop (local.set # (global.get $g)) (br_if 0 (global.get $g)))", n))
	},
	"localsInBranches": func(n int) string {
		return keeping(n, "(block"+numbered("(block (local.set # (global.get $g)) (br_table 0 1 (global.get $g)))", n)+")")
	},
	"localsInOneLoop": func(n int) string {
		return keeping(n, "(loop"+numbered("(local.set # (global.get $g)) (br_if 0 (global.get $g))", n)+")")
	},
	"fewLocalsInExits": func(n int) string {
		return keeping(30, "(block"+strings.Repeat(numbered("(local.set # (global.get $g)) (br_if 0 (global.get $g))", 30), n)+")")
	},
	"localsInSwitch": func(n int) string {
		return keeping(30, "(loop "+numbered("(local.set # (global.get $g))", 30)+"(block (br_table"+strings.Repeat(" 0 1", n)+" (local.get 0))))")
	},
	"localsInFills": func(n int) string {
		return keeping(n, strings.Repeat("(memory.fill (local.get 0) (local.get 0) (local.get 0))", n))
	},
	"tightLoops":      repeated("(loop (br_if 0 (i32.load (i32.load (i32.load (i32.load (global.get $g)))))))"),
	"widening":        chain("i64.extend_i32_u i32.wrap_i64"),
	"localsOverCalls": func(n int) string { return keeping(n, strings.Repeat("(call $idle)", n)) },
	"manyLocals":      func(n int) string { return keeping(n, "(call $idle)") },
	"stackUnderElse": func(n int) string {
		return strings.Repeat(strings.Repeat("global.get $g ", 33)+"if (type $sink) unreachable else ", n) + strings.Repeat("unreachable end ", n)
	},
	"tallStack": func(n int) string {
		return numbered("(i32.load offset=# (local.get 0))", n) + "call $idle" + strings.Repeat(" global.set $g", n)
	},
}

// costly returns the declarations of a module with so many functions of one body.
func costly(body string, functions int) string {
	return costlyModule + strings.Repeat("(func (param i32) "+body+")", functions)
}

// largest returns about the largest module of a shape that is within the limits.
func largest(b *testing.B, shape func(int) string, functions int) (wasm []byte) {
	fits := func(n int) bool {
		candidate := module(b, costly(shape(n), functions), "(i32.const 0)")
		_, err := meter.Parse(candidate)
		if err == nil {
			wasm = candidate
		}
		return err == nil
	}
	n := 1
	for fits(2 * n) {
		n *= 2
	}
	for more := n / 2; more > n/16; more /= 2 {
		if fits(n + more) {
			n += more
		}
	}
	return wasm
}

// BenchmarkCostliestLoads takes seconds for each case, so choose some: -bench Costliest/ifs.
func BenchmarkCostliestLoads(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(costlyShapes)) {
		for _, functions := range []int{3, 300} {
			b.Run(fmt.Sprint(name, "/", functions), func(b *testing.B) {
				wasm := largest(b, costlyShapes[name], functions)
				for _, e := range engines.All() {
					b.Run(e.Name(), func(b *testing.B) {
						for b.Loop() {
							load(b, e, wasm).Close()
						}
					})
				}
			})
		}
	}
}
