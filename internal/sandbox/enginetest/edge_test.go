package enginetest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// goSwitch is a function in the shape of Go's, which switches on $arg between three pieces.
// Each piece leaves its mark in $n, and the function ends once there are many.
func goSwitch(before, table, first, second, third, after string) string {
	mark := func(digit int) string {
		return fmt.Sprintf(`(local.set $n (i32.add (i32.mul (local.get $n) (i32.const 4)) (i32.const %d)))
			(if (i32.gt_u (local.get $n) (i32.const 9999999)) (then (return (local.get $n)))) `, digit)
	}
	return "(local $n i32) block $out " + before + " loop $switch block $c block $b block $a local.get $arg br_table " + table +
		" end " + mark(1) + first + " end " + mark(2) + second + " end " + mark(3) + third + " end " + after + " end local.get $n"
}

func jump(pc int) string { return fmt.Sprintf(" (local.set $arg (i32.const %d)) (br $switch) ", pc) }

func sometimes(code string) string {
	return "(if (i32.and (local.get $n) (i32.const 8)) (then " + code + "))"
}

// These are the cases that generated programs lack.
func TestRewriteKeepsEdgeCases(t *testing.T) {
	const (
		plain   = "$a $b $c"
		mix     = "(local.set $n (i32.add (local.get $n) (local.get $arg)))"
		near    = "(i32.load (local.get $arg))"
		far     = "(i32.load (i32.add (local.get $arg) (i32.const 16)))"
		counted = "(local.tee $arg (i32.shr_u (local.get $arg) (i32.const 1)))"
	)
	for name, run := range map[string]string{
		"counter read after the switch": goSwitch("", plain, "", sometimes(jump(1)), "", mix),
		"counter read in a piece":       goSwitch("", plain, "", mix+sometimes(jump(1)), "", ""),
		"counter set without a jump":    goSwitch("", plain, "(local.set $arg (i32.const 2))", "", sometimes(jump(1))+jump(0), ""),
		"counter set on one path":       goSwitch("", plain, "", "", sometimes("(local.set $arg (i32.const 1))")+"(br $switch)", ""),
		"counter from a block":          goSwitch("", plain, "", "", "(local.set $arg (block (result i32) (i32.const 1))) (br $switch)", ""),
		"another local set":             goSwitch("", plain, "", "", sometimes("(local.set $n (i32.const 9999999)) (br $switch)"), ""),
		"counter out of range":          goSwitch("", plain, sometimes(jump(-1)), jump(0), sometimes(jump(1<<31-1))+jump(1), ""),
		"table out of order":            goSwitch("", "$a $c $b", jump(1), "", sometimes(jump(2)), ""),
		"table with a gap":              goSwitch("", "$a $a $c", "", "", sometimes(jump(1)), ""),
		"table that leaves":             goSwitch("", "$a $b $out", "", "", sometimes(jump(2))+jump(0), ""),
		"branch to a piece":             goSwitch("", plain, "(br $c)", "", jump(0), ""),
		"jump into a loop's middle":     goSwitch("", plain, jump(2), "", sometimes(jump(0))+jump(1), ""),
		"crossing loops":                goSwitch("", plain, "", sometimes(jump(0)), jump(1), ""),
		"jump from an inner loop":       goSwitch("", plain, "", "(loop"+sometimes(jump(0))+")", "(block (result i32)"+jump(1)+") drop", ""),
		"jump over operands":            goSwitch("", plain, "", "", "(i64.const 1)"+jump(1)+"i32.add drop"+jump(0), ""),
		"switch inside a loop":          goSwitch("loop $round", plain, "", sometimes(jump(1)), "", "br $round end"),
		"switch over an operand":        goSwitch("i32.const 5", plain, "", "(br_if $out (i32.eqz (local.get $n)))", sometimes(jump(1)), "local.get $n i32.add local.set $n"),

		"address that wraps":         "(i32.add (i32.load (i32.add (local.get $arg) (i32.const 8))) (i32.load (i32.add (local.get $arg) (i32.const 12))))",
		"offset that does not wrap":  "(i32.add (i32.load offset=8 (local.get $arg)) (i32.load offset=12 (local.get $arg)))",
		"largest offsets":            "(i32.add " + near + " (i32.load8_u offset=65535 (i32.add (local.get $arg) (i32.const 65535))))",
		"offset of 2^32-1":           "(i32.add " + near + " (i32.load offset=4294967295 (i32.add (local.get $arg) (i32.const 1))))",
		"address cut from 64 bits":   "(i32.add " + near + " (i32.load (i32.wrap_i64 (i64.add (i64.extend_i32_u (local.get $arg)) (i64.const 0x100000004)))))",
		"division between accesses":  near + "(i32.div_u (i32.and (local.get $arg) (i32.const 1)))" + far + "i32.add",
		"NaN between accesses":       near + "(i32.add (i32.trunc_f32_s (f32.const nan)))" + far + "i32.add",
		"growth between accesses":    near + "(drop (memory.grow (i32.const 1)))" + far + "i32.add",
		"return between accesses":    near + "(br_if 0 (i32.const 1))" + far + "i32.add",
		"base changed in between":    near + "(local.set $arg (i32.const 2))" + far + "i32.add",
		"address used last":          "(i32.store (i32.add (local.get $arg) (i32.const 4)) (i32.add " + far + near + "))" + near,
		"address that is loaded":     "(local.set $arg " + near + ") (i32.add (i32.load " + near + ") (i32.load " + far + "))",
		"vectors and lanes":          "(v128.store offset=1 (local.get $arg) (v128.load8_lane 3 (local.get $arg) (v128.load offset=3 (local.get $arg))))" + near,
		"accesses in dead code":      near + "return local.tee $arg i32.load select i32.load" + near + far + "drop drop",
		"locals at the limit":        "(local" + strings.Repeat(" i32", 5000) + ") (local.set 5000 (local.get $arg)) (i32.add (i32.load (local.get 5000))" + far + ")",
		"short loop over an operand": "(i32.const 7) (loop (br_if 0 " + counted + ")) (i32.add (local.get $arg))",
		"short loop left with a value": "(block (result i32) (loop (drop (br_if 1 (local.get $arg) (i32.eq (local.get $arg) (i32.const 3))))" +
			"(block (br_table 0 1 " + counted + "))) (i32.const 9))",
		"short loop with dead code": "(loop (if " + counted + " (then (br 1) (br 0) i32.add drop) (else nop))) (i32.const 1)",
		"empty loop":                "(loop) (local.get $arg)",
		"loop that changes types": "(i64.const 1) (f32.const 2) (loop (param i64 f32) (result i32 i32) (br_if 0 " + counted + ")" +
			"drop i32.wrap_i64 (i32.const 3)) i32.sub",
		"if with parameters and no else": "(i32.const 1) (i32.const 2) (if (param i32 i32) (result i32 i32) (local.get $arg) (then i32.add (i32.const 9))) i32.sub",

		"copy from active elements": "(table.init $filled (i32.const 0) (i32.const 0) (i32.and (local.get $arg) (i32.const 1))) (i32.const 0)",
	} {
		t.Run(name, func(t *testing.T) {
			wasm := module(t, `(memory (export "memory") 1) (data (i32.const 0) "\04\00\00\00\08\00\00\00\01\02\03\04\05\06\07\08\0c")
				(table 1 funcref) (elem $filled (i32.const 0) func $run)`, run)
			var modules []*sandbox.Module
			for _, e := range engines.All() {
				modules = append(modules, load(t, e, wasm))
			}
			for _, arg := range []int32{0, 1, 2, 3, 4, 100, 65516, 65517, 65520, 65532, 65533, 1<<31 - 1, -1 << 31, -16, -12, -8, -1} {
				compareWithOriginal(t, wasm, modules, uint32(arg))
			}
		})
	}
}

// trapCauses gives the cause for each of the interpreter's messages.
var trapCauses = map[string]sandbox.Cause{
	"out of bounds memory access":   sandbox.CauseMemory,
	"invalid table access":          sandbox.CauseTable,
	"integer divide by zero":        sandbox.CauseDivision,
	"invalid conversion to integer": sandbox.CauseConversion,
}

func compareWithOriginal(t *testing.T, wasm []byte, modules []*sandbox.Module, arg uint32) {
	o := must(runOriginal(wasm))
	defer o.close()
	want, wantErr := o.run(arg)
	memory, _ := o.module.Memory().Read(0, o.module.Memory().Size())
	var fuel []int64
	for _, m := range modules {
		in := instantiate(t, m, &host{})
		got, left, err := in.Call(0, arg, plenty)
		if fuel = append(fuel, left); wantErr != nil {
			message, _, _ := strings.Cut(strings.TrimPrefix(wantErr.Error(), "wasm error: "), "\n")
			wantFault(t, err, sandbox.Trap, string(trapCauses[message]))
		} else if err != nil || got != want || !bytes.Equal(in.Memory(), memory) {
			t.Errorf("run(%d) gave %d, %v; want %d and the same memory", arg, got, err, want)
		}
		in.Close()
	}
	if len(slices.Compact(fuel)) > 1 {
		t.Errorf("run(%d) left %v fuel", arg, fuel)
	}
}
