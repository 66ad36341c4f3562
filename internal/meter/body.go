package meter

import "slices"

// Every instruction costs one fuel, except those that only mark structure. The
// cost is not paid where it arises: it is owed, as a number known while
// rewriting, and settled at back edges, calls and returns. Where paths meet,
// all go on owing the most that any did, so no path is ever undercharged.
const (
	// branchSlack is the most that a conditional branch may carry to its label,
	// and so the most by which a meeting of paths overcharges.
	branchSlack = 64
	// joinSlack is how far an unconditional edge may raise what a label owes.
	joinSlack = 16

	// Bulk instructions cost bulkFuel, plus 2^n for each byte or element.
	bulkFuel, byteFuelLog2, elementFuelLog2 = 16, -3, 2
)

// A label is an open block of the original function.
type label struct {
	op      byte
	level   uint32 // how many blocks of the new function are open just inside it
	reached bool   // whether a forward edge leads to its end
	owed    int64  // the most that such an edge owes
	skipped int64  // what the edge owes that skips an if's first arm
}

// A body meters one function after another.
type body struct {
	*rewriter
	w       writer
	code    []instr
	tracer  tracer
	tuned   tally // what the module costs, with the tuning so far
	labels  []label
	owed    int64
	live    bool   // whether control can fall through to here
	weight  int64  // what this frame adds to the depth
	fuel    uint32 // the local that holds the State
	scratch uint32 // an i32 local, followed by those of shareBases
}

func (b *body) add(f *function) {
	typ := b.types[f.typ]
	b.code = (&reader{data: f.code}).instrs(b.code)
	b.fuel = uint32(len(typ.Params) + len(f.locals))
	b.scratch = b.fuel + 1
	b.w, b.owed, b.live, b.weight = b.w[:0], 0, true, b.frameWeight(f)

	// Even a function that calls nothing checks: its callers do not while they unwind.
	b.w.op(opGlobalGet, b.state)
	b.w.signed(opI64Const, b.weight)
	b.w.put(opI64Add)
	b.w.op(opLocalTee, b.fuel)
	b.w.signed(opI64Const, alarmBits)
	b.w.put(opI64And, opI64Const, 0, opI64Ne)
	b.refuelIf()
	b.w.signed(opBlock, b.blockType(Signature{Results: typ.Results}))
	b.labels = append(b.labels[:0], label{op: opBlock, level: 1})
	code := b.tune(f)
	for i := range code {
		b.instr(&code[i])
	}
	b.publish(b.weight)
	b.define(f.typ, slices.Concat(f.locals, []byte{i64}, slices.Repeat([]byte{i32}, 1+maxBases)), b.w)
}

// frameWeight is about half the bytes that a native frame could need. The
// function's length stands for its temporaries, and also bounds the work that
// is left to do, unchecked, while a deep stack unwinds.
func (b *body) frameWeight(f *function) int64 {
	typ := b.types[f.typ]
	weight := 16 + 8*f.tallest + int64(len(f.code)/16)
	for _, t := range slices.Concat([]byte(typ.Params), []byte(typ.Results), f.locals) {
		weight += 4
		if t != i32 && t != i64 {
			weight += 4
		}
	}
	return weight
}

func (b *body) instr(in *instr) {
	switch in.op {
	case opNop:
	case opBlock, opIf, opLoop:
		b.open(in)
	case opElse:
		l := b.label(0)
		b.join(l)
		l.op, b.owed, b.live = opElse, l.skipped, true
		b.w.put(opElse)
	case opEnd:
		b.close()
	default:
		b.owed++
		b.plain(in)
	}
}

func (b *body) plain(in *instr) {
	switch in.op {
	case opBr:
		b.join(b.label(in.index))
		b.w.op(opBr, b.depth(in.index))
		b.stop()
	case opBrIf:
		b.fork(in.index)
		b.w.op(opBrIf, b.depth(in.index))
	case opBrTable:
		b.fork(in.targets...)
		b.w.op(opBrTable, uint32(len(in.targets)-1))
		for _, target := range in.targets {
			b.w.u32(b.depth(target))
		}
		b.stop()
	case opReturn:
		b.publish(b.weight)
		fallthrough
	case opUnreachable:
		b.w.put(in.op)
		b.stop()
	case opCall:
		b.call(in.index + shift)
	case opCallIndirect:
		b.publish(0)
		b.w.put(in.raw...)
		b.reload()
	case opRefFunc:
		b.w.op(opGlobalGet, b.reference(in.index))
	case opMemoryGrow:
		b.call(b.growMemory)
		b.w.put(in.raw...)
	case opMisc:
		switch in.index {
		case miscMemoryInit:
			b.copiedData[uint32(in.value)] = true
			fallthrough
		case miscMemoryCopy, miscMemoryFill:
			b.payBySize(byteFuelLog2)
		case miscTableInit, miscTableCopy, miscTableFill:
			b.payBySize(elementFuelLog2)
		case miscTableGrow:
			b.call(b.growTable)
		}
		fallthrough
	default:
		b.w.put(in.raw...)
	}
}

func (b *body) label(depth uint32) *label { return &b.labels[len(b.labels)-1-int(depth)] }

// depth translates a branch's depth into the new function.
func (b *body) depth(depth uint32) uint32 { return b.label(0).level - b.label(depth).level }

// open starts a block. A loop leaves through a cold block to refuel, so that it
// holds no call that would make the engine spill its registers:
//
//	block $done  loop $again  block $cold
//	    loop  (br_if $cold (fuel < 0))  ...  end
//	    br $done
//	end  refuel  br $again  end  end
func (b *body) open(in *instr) {
	l := label{op: in.op, level: b.label(0).level + 1}
	switch in.op {
	case opIf:
		b.owed++
		b.fork()
		l.skipped = b.owed
	case opLoop:
		b.pay(b.owed)
		var params string
		if in.value >= 0 {
			params = b.types[in.value].Params
		}
		b.w.signed(opBlock, in.value)
		b.w.signed(opLoop, in.value)
		b.w.signed(opBlock, b.blockType(Signature{params, params}))
		l.level += 3
	}
	b.w.signed(in.op, in.value)
	if in.op == opLoop {
		b.overdrawn()
		b.w.op(opBrIf, 1)
	}
	b.labels = append(b.labels, l)
}

func (b *body) close() {
	l := b.label(0)
	if l.op == opIf {
		l.reached, l.owed = true, max(l.owed, l.skipped)
	}
	if l.op == opLoop {
		b.w.put(opEnd, opBr, 2, opEnd)
		b.callRefuel()
		b.w.put(opBr, 0, opEnd)
	} else if l.reached {
		b.join(l)
		b.owed, b.live = l.owed, true
	}
	b.w.put(opEnd)
	b.labels = b.labels[:len(b.labels)-1]
}

// join accounts for an unconditional edge to a label.
func (b *body) join(l *label) {
	switch {
	case !b.live:
		return
	case l.op == opLoop, !l.reached && b.owed > branchSlack:
		b.pay(b.owed)
	case l.reached && b.owed > l.owed+joinSlack:
		b.pay(b.owed - l.owed)
	}
	l.reached, l.owed = true, max(l.owed, b.owed)
}

// fork accounts for conditional edges to labels.
func (b *body) fork(targets ...uint32) {
	isLoop := func(depth uint32) bool { return b.label(depth).op == opLoop }
	if b.owed > branchSlack || slices.ContainsFunc(targets, isLoop) {
		b.pay(b.owed)
	}
	for _, target := range targets {
		l := b.label(target)
		l.reached, l.owed = true, max(l.owed, b.owed)
	}
}

func (b *body) stop() { b.owed, b.live = 0, false }
