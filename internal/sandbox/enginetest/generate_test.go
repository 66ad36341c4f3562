package enginetest

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A generator writes random programs that always end: each loop and function
// takes a step, and returns once there have been too many.
type generator struct {
	t        *rapid.T
	callable int      // how many functions are already written
	labels   []string // open blocks and loops that take no values
	names    int
}

const (
	functions = 4

	// step runs stepFuel instructions, unless it returns.
	step     = `(global.set $steps (i32.add (global.get $steps) (i32.const 1))) (if (i32.gt_u (global.get $steps) (i32.const 3000)) (then (return (local.get $a))))`
	stepFuel = 8
)

func program(t *rapid.T) string {
	g := &generator{t: t}
	text := `(module
		(type $unary (func (param i32) (result i32)))
		(import "test" "tell" (func $tell (param i32 i32 i32 i32 i32 i32)))
		(import "test" "ask" (func $ask (type $unary)))
		(memory (export "memory") 1 2)
		(table $calls (export "calls") 4 8 funcref) (table $spare 2 funcref)
		(global $steps (export "steps") (mut i32) (i32.const 0))
		(global $g (mut i32) (i32.const 7)) (global $first funcref (ref.func $twice))
		(elem (table $calls) (i32.const 0) func $ask $twice $negate $twice)
		(elem (table $spare) (i32.const 0) funcref (ref.func $negate) (ref.func $ask))
		(elem $later func $negate $ask) (elem declare func $square)
		(data (i32.const 16) "some bytes to start with") (data $more "\01\02\03\04\05\06\07\08")
		(export "ask" (func $ask)) (start $start)
		(func $start (global.set $g (call $ask (i32.const 40))))
		(func $twice (type $unary) (i32.shl (local.get 0) (i32.const 1)))
		(func $negate (type $unary) (i32.sub (i32.const 0) (local.get 0)))
		(func $square (type $unary) (i32.mul (local.get 0) (local.get 0)))
		(func $swap (param i32 i32) (result i32 i32) (local.get 1) (local.get 0) (br_if 0 (local.get 0)) (return))`
	for ; g.callable < functions; g.callable++ {
		body := g.pick(func() string { return g.statements(3) }, g.dispatch)
		text += fmt.Sprintf("\n(func $f%d (param $pc i32) (param $a i32) (result i32) (local $b i32) (local $p i32) (local $wide i64) %s %s (i32.xor (local.get $a) (local.get $b)))",
			g.callable, step, body)
	}
	text += `(func (export "run") (type $unary) (global.set $steps (i32.const 0)) (global.get $g)`
	for f := range functions {
		text += fmt.Sprintf(" (i32.add (call $f%d (i32.and (local.get 0) (i32.const 15)) (local.get 0)))", f)
	}
	return text + "))"
}

// below is about uniform, where rapid's own ranges favour small numbers.
func (g *generator) below(n int) int {
	return int(rapid.Uint64().Draw(g.t, "") * 0x9e3779b97f4a7c15 >> 33 % uint64(n))
}

func (g *generator) pick(choices ...func() string) string { return choices[g.below(len(choices))]() }

func (g *generator) oneOf(choices ...string) string { return choices[g.below(len(choices))] }

// fill expands a template: E is an expression, S statements, V a variable,
// L a label, N a small number and @ an address.
func (g *generator) fill(depth int, template string) string {
	var out strings.Builder
	for _, r := range template {
		switch r {
		case 'E':
			out.WriteString(g.expression(depth - 1))
		case 'S':
			out.WriteString(g.statements(depth - 1))
		case 'V':
			out.WriteString(g.oneOf("$a", "$b"))
		case 'L':
			out.WriteString(g.oneOf(g.labels...))
		case 'N':
			fmt.Fprint(&out, g.below(24))
		case '@':
			out.WriteString(g.fill(depth, g.oneOf(
				"(local.get $p)", "(i32.add (local.get $p) (i32.const N))", "(i32.add (i32.const N) (local.get $p))",
				"(local.tee $p (i32.add (local.get $p) (i32.const 1)))", "(i32.add (i32.add (local.get $p) (i32.const 8)) (i32.const -1))",
				"(i32.wrap_i64 (i64.add (local.get $wide) (i64.const N)))", "(i32.and E (i32.const 255))", "(i32.add (local.get $p) (local.get $p))",
				"(i32.add (local.get $p) (i32.and (local.get V) (i32.const 7)))", "(i32.const N)")))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (g *generator) expression(depth int) string {
	if depth <= 0 {
		return g.fill(0, g.oneOf("(local.get V)", "(local.get V)", "(i32.const N)", "(global.get $g)", "(i32.and (global.get $steps) (i32.const 3))"))
	}
	templates := []string{
		"(i32.add E E)", "(i32.sub E E)", "(i32.mul E E)", "(i32.lt_u E E)", "(i32.eqz E)", "(i32.and E (i32.const 1))",
		"(i32.rem_u E (i32.add E (i32.const 99)))", "(select E E E)", "(local.tee V E)",
		"(i32.load offset=N @)", "(i32.load8_s @)", "(i32.add (i32.load16_u offset=N @) (i32.load @))",
		"(i32.trunc_sat_f32_s (f32.mul (f32.convert_i32_s E) (f32.const 0.75)))",
		"(i32x4.extract_lane 2 (i32x4.add (v128.load offset=N @) (i32x4.splat E)))",
		"(call $ask E)", "(i32.sub (call $swap E E))", "(call_indirect $calls (type $unary) E (i32.and E (i32.const 3)))",
		"(call_indirect $spare (type $unary) E (i32.and E (i32.const 1)))",
		"(if (result i32) E (then S E) (else E))", "(block (result i32) S (drop (br_if 0 E E)) E)",
		"(i32.sub (block (result i32 i32) (block (result i32 i32) E E (br_table 0 1 0 E)) (call $swap)))",
		"(block (result i32) E E (if (param i32) (result i32) (then (i32.add E))))",
		"(block (result i32) E E (loop (param i32 i32) (result i32) " + step + " S (i32.add E) (br_if 0 E) (i32.xor)))",
		"(memory.grow (i32.and E (i32.const 1)))", "(table.grow $calls (ref.func $square) (i32.const 1))", "(memory.size)",
	}
	if g.callable > 0 {
		templates = append(templates, fmt.Sprintf("(call $f%d (i32.const N) E)", g.below(g.callable)))
	}
	return g.fill(depth, g.oneOf(templates...))
}

func (g *generator) statements(depth int) string {
	var text string
	for range g.below(3 + max(depth, 0)) {
		text += g.statement(depth) + "\n"
	}
	return text
}

func (g *generator) statement(depth int) string {
	if depth > 0 && g.below(3) == 0 {
		g.names++
		label := fmt.Sprint("$l", g.names)
		g.labels = append(g.labels, label)
		defer func() { g.labels = g.labels[:len(g.labels)-1] }()
		return g.fill(depth, g.oneOf("(block "+label+" S)", "(if "+label+" (local.get V) (then S) (else S))",
			"(loop "+label+" "+step+" S)", "(loop "+label+" "+step+" S (br_if 0 (i32.and (global.get $steps) (i32.const 7))))"))
	}
	templates := []string{
		"(local.set V E)", "(local.set V (i32.add (i32.mul (local.get V) (i32.const 31)) (i32.const N)))", "(global.set $g E)",
		"(i32.store offset=N @ E)", "(i32.store8 @ E) (i64.store offset=N @ (i64.load @))", "(v128.store @ (v128.load offset=N @))",
		"(local.set $p (i32.and E (i32.const 1023))) (local.set $wide (i64.add (i64.extend_i32_u (local.get $p)) (i64.const 0x500000000)))",
		"(call $tell E E (i32.const N) (local.get $a) (local.get $b) (local.get $p))", "(if E (then S))",
	}
	if g.below(4) == 0 {
		templates = []string{
			"(memory.fill @ E (i32.const N))", "(memory.copy @ @ (i32.const N))", "(memory.init $more @ (i32.const 1) (i32.const 6))",
			"(table.set $calls (i32.const 1) (ref.func $square))", "(table.fill $spare (i32.const 0) (global.get $first) (i32.const 2))",
			"(table.init $calls $later (i32.const 2) (i32.const 0) (i32.const 2))", "(table.copy $calls $spare (i32.const 0) (i32.const 0) (i32.const 2))",
			"(if (i32.eqz E) (then (return E)))", "(local.set $p (i32.sub (i32.const 65536) (i32.const 4N)))",
			"(if (i32.eqz E) (then (local.set $p (i32.sub (i32.const " + g.oneOf("0", "65530") + ") (i32.const N)))))",
		}
	} else if len(g.labels) > 0 {
		templates = append(templates, "(br_if L E)", "(if E (then (br L)))", "(if E (then (br_table L L L E)))")
	}
	return g.fill(max(depth, 1), g.oneOf(templates...))
}

// dispatch writes a function as Go's compiler does, now and then with a flaw in the pattern.
func (g *generator) dispatch() string {
	pieces := 1 + g.below(10)
	var table []int
	for piece := range pieces {
		table = append(table, slices.Repeat([]int{piece}, []int{1, 1, 2, min(piece, 1) ^ 1}[g.below(4)])...)
	}
	g.labels = []string{"$out"}
	defer func() { g.labels = nil }()
	text := "block $out loop $switch " + strings.Repeat("block ", pieces) + "local.get $pc br_table " + strings.Trim(fmt.Sprint(table), "[]")
	flaw := g.oneOf("", "", "", "", "", "", "(local.set $b (i32.xor (local.get $b) (local.get $pc)))", "(br_if $switch (i32.and (local.get $b) (i32.const 2)))")
	for piece := range pieces {
		text += fmt.Sprintf("\nend %s (local.set $b (i32.add (i32.mul (local.get $b) (i32.const 33)) (i32.const %d))) %s", step, piece, g.statements(1))
		jump := fmt.Sprintf("(local.set $pc (i32.const %d)) (br $switch)", g.below(len(table)+2)-1)
		text += flaw + g.oneOf("", "(if (i32.and (local.get $b) (i32.const 4)) (then "+jump+"))", "(if (i32.and (global.get $steps) (i32.const 3)) (then "+jump+"))", jump)
	}
	return text + " end end"
}
