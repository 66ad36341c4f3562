package meter

// This file estimates the slower engine's work, in steps. The weights are fitted
// so that no shape of code takes much longer for a step than Go's output
// does: BenchmarkCostliestLoads, in sandbox/enginetest, times the known shapes.

func (m *Module) compileCost(f *function, s shape) int64 {
	typ := m.types[f.typ]
	variables := s.carried + s.tallest
	return 200 + int64(m.globals.count) + signatureCost(typ) + s.steps +
		int64(len(typ.Params)+len(f.locals))*(s.blocks/32+1) + // each local has a slot for each block
		variables*(s.blocks+s.calls/4) + // SSA construction traces each variable through each block
		variables*variables*s.edges/48 + // and an edge may have to shuffle them all
		s.tallest*s.tallest/16 + // register allocation weighs live values against each other
		s.blocks*(s.blocks+s.accesses)/64 + // wazero carries known bounds from block to block
		m.mutable*s.calls // and reloads every global after a call
}

// signatureCost is the work of passing a function's arguments and results.
func signatureCost(typ Signature) int64 {
	values := int64(len(typ.Params) + len(typ.Results))
	return 2*values + values*values/2
}

// A shape is what makes a function hard to compile, once metered.
type shape struct {
	steps                          int64 // for its instructions, each on its own
	blocks, edges, calls, accesses int64
	carried                        int64 // locals whose values pass from block to block
	tallest                        int64 // at least the most values that are ever on the stack
	loopDepth                      int64
}

// shapeOf needs code whose indices are in range.
func (m *Module) shapeOf(f *function, code []instr) shape {
	type block struct{ enters, leaves, loops int64 }
	s := shape{carried: carriedLocals(code, len(m.types[f.typ].Params)+len(f.locals))}
	var height int64
	open := []block{{}}
	call := func(typ Signature) {
		s.calls++
		s.steps += signatureCost(typ)
		height += int64(len(typ.Results) - len(typ.Params))
	}
	for i := range code {
		in, inner := &code[i], open[len(open)-1]
		height += stackGrowth(in)
		s.steps += steps(in)
		switch in.op {
		case opLoop:
			s.blocks += 4
			inner.loops++
			s.loopDepth = max(s.loopDepth, inner.loops)
			fallthrough
		case opIf:
			s.edges++
			fallthrough
		case opBlock:
			s.blocks++
			open = append(open, block{height, height + m.blockGrowth(in.value), inner.loops})
		case opEnd:
			open, height = open[:len(open)-1], inner.leaves
		case opElse:
			height = inner.enters
		case opBrIf, opBrTable:
			s.blocks += int64(max(len(in.targets), 1))
			s.edges += int64(max(len(in.targets), 1))
		case opCall:
			call(m.types[m.functions[in.index].typ])
		case opCallIndirect:
			s.blocks += 2
			call(m.types[in.index])
		case opMemoryGrow, opTableGet, opMisc:
			if in.op != opMisc || in.index >= miscMemoryInit {
				s.blocks += 4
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

// carriedLocals counts the locals that some block reads before it sets them.
// Unoptimised code has many others, which cost an engine next to nothing.
func carriedLocals(code []instr, locals int) (count int64) {
	const carried = -1
	setIn, block := make([]int32, locals), int32(1)
	for i := range code {
		switch in := &code[i]; in.op {
		case opLoop, opIf, opElse, opEnd, opBrIf, opMisc, opTableGet, opCallIndirect:
			block++
		case opLocalSet, opLocalTee:
			if setIn[in.index] != carried {
				setIn[in.index] = block
			}
		case opLocalGet:
			if last := setIn[in.index]; last != block && last != carried {
				setIn[in.index] = carried
				count++
			}
		}
	}
	return count
}

// steps is the work for one instruction, whatever surrounds it.
func steps(in *instr) int64 {
	switch op := in.op; {
	case op == opMisc && in.index >= miscMemoryInit, op == opLoop:
		return 300
	case op == opCallIndirect:
		return 160
	case op == opIf, op == opBrIf, op == opMemoryGrow, op == opTableGet, op == opTableSet, divides(op):
		return 80
	case op == opSIMD:
		return 60
	case op >= opFirstAccess && op <= opLastAccess:
		return 30
	case op == opSelect, op == opSelectTyped, op == opMisc, op == opCall, op == opBr, op == opReturn, branchesOnFloats(op):
		return 24
	case op >= opFirstNumeric && op != opI32Wrap && op != opI64ExtendU, op == opBlock:
		return 8
	case op == opGlobalGet, op == opGlobalSet, op == opMemorySize:
		return 4
	}
	return 2 + 4*int64(len(in.targets))
}

func divides(op byte) bool { return op >= 0x6d && op <= 0x70 || op >= 0x7f && op <= 0x82 }

// branchesOnFloats covers min, max and conversions, for which engines write several cases.
func branchesOnFloats(op byte) bool {
	return op == 0x96 || op == 0x97 || op == 0xa4 || op == 0xa5 || op >= 0xa8 && op <= 0xab || op >= 0xae && op <= 0xba
}

// blockGrowth is how many more values a block of the type leaves than it takes.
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
	case opTableSet:
		return -2
	case opMisc:
		switch in.index {
		case miscTableSize:
			return 1
		case miscMemoryInit, miscMemoryCopy, miscMemoryFill, miscTableInit, miscTableCopy, miscTableFill:
			return -3
		}
	}
	e, _ := effectOf(in)
	switch {
	case divides(in.op):
		return -1
	case e.pushes:
		return int64(1 - e.pops)
	}
	return int64(-e.pops)
}
