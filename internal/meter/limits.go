package meter

import (
	"cmp"
	"fmt"
)

// MaxModuleBytes bounds the file, debug information included.
const MaxModuleBytes = 64 << 20

// Engines take more than linear time and memory on some shapes of code, and
// cannot be interrupted while they compile. These limits keep such code from them.
const (
	maxCodeBytes     = 16 << 20
	maxFunctionBytes = 512 << 10
	maxItems         = 100_000 // functions, segments or exports
	maxGlobals       = 2000
	maxTypes         = 5000
	maxImports       = 1000
	maxTables        = 16
	maxElements      = 1 << 20
	maxParams        = 128
	maxResults       = 32
	maxLocals        = 5000
	maxLoopDepth     = 100
	maxNameBytes     = 1024
)

// These are in the steps of compileCost. A step takes longer in a large
// function, so heavy functions have a smaller total of their own.
const (
	maxFunctionCost = 1_500_000
	maxModuleCost   = 60_000_000
	heavyCost       = 300_000
	maxHeavyCost    = 5_000_000
	maxTuningCost   = 10_000_000
)

func atMost(what string, n int64, limit int) error {
	if n <= int64(limit) {
		return nil
	}
	return fmt.Errorf("too costly to compile: %d %s, and the limit is %d; build with optimisation, or split the code up", n, what, limit)
}

// A tally sums what a module's functions cost.
type tally struct{ all, heavy, references int64 }

func (t *tally) add(cost int64, code []instr) error {
	t.all += cost
	if cost > heavyCost {
		t.heavy += cost
	}
	for i := range code {
		if code[i].op == opRefFunc {
			t.references++ // each may become a global
		}
	}
	return cmp.Or(atMost("steps in all", t.all, maxModuleCost), atMost("steps in large functions", t.heavy, maxHeavyCost),
		atMost("ref.func instructions", t.references, maxGlobals))
}

// compileCost estimates an engine's work on a function, whose indices must be in range.
func (m *Module) compileCost(f *function, code []instr) (int64, error) {
	s := m.shapeOf(code)
	variables := int64(len(m.types[f.typ].Params)+len(f.locals)) + s.tallest
	cost := 200 + int64(m.globals.count) + 4*int64(len(code)) + 8*(s.accesses+s.calls) +
		variables*(s.blocks+s.calls/4+1) + // SSA construction traces each variable through each block
		s.tallest*s.tallest/16 + // register allocation weighs live values against each other
		s.blocks*(s.blocks+s.accesses)/64 + // wazero carries known bounds from block to block
		m.mutable*s.calls // and reloads every global after a call
	return cost, cmp.Or(atMost("nested loops", s.loopDepth, maxLoopDepth), atMost("steps (locals × blocks, and size)", cost, maxFunctionCost))
}

// A shape is what makes a function hard to compile, once metered.
type shape struct {
	blocks, calls, accesses int64
	tallest                 int64 // at least the most values that are ever on the stack
	loopDepth               int64
}

func (m *Module) shapeOf(code []instr) (s shape) {
	type block struct{ leaves, loops int64 }
	var height int64
	open := []block{{}}
	for i := range code {
		in, inner := &code[i], open[len(open)-1]
		height += stackGrowth(in)
		switch in.op {
		case opLoop:
			s.blocks += 4
			inner.loops++
			s.loopDepth = max(s.loopDepth, inner.loops)
			fallthrough
		case opBlock, opIf:
			s.blocks++
			open = append(open, block{height + m.blockGrowth(in.value), inner.loops})
		case opEnd:
			open = open[:len(open)-1]
			fallthrough
		case opElse:
			height = inner.leaves
		case opBrIf, opBrTable:
			s.blocks += int64(max(len(in.targets), 1))
		case opCall:
			s.calls++
			height += m.blockGrowth(int64(m.functions[in.index].typ))
		case opCallIndirect:
			height += m.blockGrowth(int64(in.index))
			fallthrough
		case opMemoryGrow, opTableGet, opMisc:
			if in.op != opMisc || in.index >= miscMemoryInit {
				s.blocks += 2
				s.calls++
			}
		default:
			if in.op >= opFirstAccess && in.op <= opLastAccess || in.op == opSIMD && in.index < simdConst {
				s.accesses++
			}
		}
		height = max(height, 0)
		s.tallest = max(s.tallest, height)
	}
	return s
}

// blockGrowth is how many more values a block or call of the type leaves than it takes.
func (m *Module) blockGrowth(typ int64) int64 {
	switch {
	case typ >= 0:
		return int64(len(m.types[typ].Results) - len(m.types[typ].Params))
	case typ == noResult:
		return 0
	}
	return 1
}

// stackGrowth is the most by which an instruction can raise the stack, a block's or callee's type aside.
func stackGrowth(in *instr) int64 {
	switch in.op {
	case opLocalGet, opI32Const, opI64Const, opRefNull, opRefFunc, opMemorySize:
		return 1
	case opLocalSet, opIf, opBrIf, opCallIndirect:
		return -1
	case opMisc:
		switch in.index {
		case miscTableSize:
			return 1
		case miscMemoryInit, miscMemoryCopy, miscMemoryFill:
			return -3
		}
	}
	e, _ := effectOf(in)
	if e.pushes {
		return int64(1 - e.pops)
	}
	return int64(-e.pops)
}
