package meter

import "errors"

const (
	i32, i64, f32, f64, v128 = 0x7f, 0x7e, 0x7d, 0x7c, 0x7b
	funcref, externref       = 0x70, 0x6f

	// noResult is the block type of a block that takes and leaves nothing.
	noResult = -0x40
)

const (
	opUnreachable, opNop, opBlock, opLoop, opIf, opElse = 0x00, 0x01, 0x02, 0x03, 0x04, 0x05
	opEnd, opBr, opBrIf, opBrTable, opReturn            = 0x0b, 0x0c, 0x0d, 0x0e, 0x0f
	opCall, opCallIndirect                              = 0x10, 0x11
	opDrop, opSelect, opSelectTyped                     = 0x1a, 0x1b, 0x1c
	opLocalGet, opLocalSet, opLocalTee                  = 0x20, 0x21, 0x22
	opGlobalGet, opGlobalSet, opTableGet, opTableSet    = 0x23, 0x24, 0x25, 0x26
	opFirstAccess, opI32Load8U, opLastAccess            = 0x28, 0x2d, 0x3e
	opMemorySize, opMemoryGrow                          = 0x3f, 0x40
	opI32Const, opI64Const, opF32Const, opF64Const      = 0x41, 0x42, 0x43, 0x44
	opFirstNumeric, opLastNumeric                       = 0x45, 0xc4
	opI32Eq, opI64Ne, opI64LtS                          = 0x46, 0x52, 0x53
	opI32Add, opI32Sub                                  = 0x6a, 0x6b
	opI64Add, opI64Sub, opI64And, opI64Shl              = 0x7c, 0x7d, 0x83, 0x86
	opI32Wrap, opI64ExtendU                             = 0xa7, 0xad
	opRefNull, opRefIsNull, opRefFunc                   = 0xd0, 0xd1, 0xd2
	opMisc, opSIMD                                      = 0xfc, 0xfd

	// These follow opMisc.
	miscMemoryInit, miscDataDrop, miscMemoryCopy, miscMemoryFill = 8, 9, 10, 11
	miscTableInit, miscElemDrop, miscTableCopy, miscTableGrow    = 12, 13, 14, 15
	miscTableSize, miscTableFill                                 = 16, 17

	// simdConst follows opSIMD.
	simdConst = 12
)

// Later features that can show in more than one place.
const (
	exceptions = "exception handling"
	collection = "garbage collection or typed references"
	threads    = "threads"
	memories   = "multiple memories"
)

var errPadded = errors.New("a SIMD opcode is padded, which engines read differently; rebuild the mod with a standard compiler")

// An instr is one decoded instruction.
type instr struct {
	op      byte
	index   uint32   // the first index it names; after a prefix, the second opcode
	value   int64    // an integer constant, a block type, a memory offset or a data segment
	targets []uint32 // the labels of a br_table, default last
	raw     []byte
}

func (r *reader) instr() instr {
	start := r.data
	in := instr{op: r.byte()}
	switch op := in.op; {
	case op >= opLocalGet && op <= opTableSet, op == opBr, op == opBrIf, op == opCall, op == opRefFunc:
		in.index = r.u32()
	case op >= opFirstNumeric && op <= opLastNumeric, op <= opNop, op == opElse, op == opEnd,
		op == opReturn, op == opDrop, op == opSelect, op == opRefIsNull:
	case op == opI32Const, op == opI64Const:
		in.value = r.s64()
	case op >= opFirstAccess && op <= opLastAccess:
		in.value = r.memoryArgument()
	case op == opBlock, op == opLoop, op == opIf:
		in.value = r.blockType()
	case op == opBrTable:
		r.each("branch targets", maxFunctionBytes, func() { in.targets = append(in.targets, r.u32()) })
		in.targets = append(in.targets, r.u32())
	case op == opCallIndirect:
		in.index = r.u32()
		r.u32()
	case op == opSelectTyped:
		r.each("types on a select", 1, func() { r.valueType() })
	case op == opMemorySize, op == opMemoryGrow:
		r.memoryIndex()
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opRefNull:
		r.valueType()
	case op == opMisc:
		in.index, in.value = r.misc()
	case op == opSIMD:
		in.index, in.value = r.simd()
	default:
		r.fail(unknownOpcode(op))
	}
	in.raw = r.since(start)
	return in
}

func unknownOpcode(op byte) error {
	switch op {
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f:
		return tooNew(exceptions)
	case 0x12, 0x13:
		return tooNew("tail calls")
	case 0x14, 0x15, 0xd3, 0xd4, 0xd5, 0xd6, 0xfb:
		return tooNew(collection)
	case 0xfe:
		return tooNew(threads)
	}
	return invalid("unknown instruction %#x", op)
}

// blockType returns a type index, or a negative number for at most one result.
func (r *reader) blockType() int64 {
	if r.more() && r.data[0] > 0x40 && r.data[0] < 0x80 {
		return int64(r.valueType()) - 0x80
	}
	start := r.data
	t := r.s64()
	if t < 0 && len(r.since(start)) > 1 {
		r.fail(invalid("unknown block type"))
	}
	return t
}

// memoryArgument returns the offset of a load or store.
func (r *reader) memoryArgument() int64 {
	if align := r.u32(); align >= 64 {
		r.fail(tooNew(memories))
	}
	return int64(r.u32())
}

func (r *reader) memoryIndex() {
	if r.byte() != 0 {
		r.fail(tooNew(memories))
	}
}

func (r *reader) misc() (op uint32, segment int64) {
	op = r.u32()
	switch op {
	case miscMemoryInit:
		segment = int64(r.u32())
		r.memoryIndex()
	case miscMemoryCopy:
		r.memoryIndex()
		r.memoryIndex()
	case miscMemoryFill:
		r.memoryIndex()
	case miscTableInit, miscTableCopy:
		r.u32()
		r.u32()
	case miscDataDrop, miscElemDrop, miscTableGrow, miscTableSize, miscTableFill:
		r.u32()
	default:
		if op > miscTableFill {
			r.fail(tooNew("wide arithmetic"))
		}
	}
	return op, segment
}

func (r *reader) simd() (op uint32, offset int64) {
	start := r.data
	op = r.u32()
	// wazero reads one byte of the opcode and runs the rest as code. The 1 that
	// ends a two-byte opcode is a nop, but padding would hide code from the meter.
	if encoded := r.since(start); len(encoded) > 1 && encoded[len(encoded)-1] == 0 {
		r.fail(errPadded)
	}
	switch {
	case op < simdConst, op == 92, op == 93: // loads and stores
		offset = r.memoryArgument()
	case op <= 13: // constant, shuffle
		r.take(16)
	case op >= 21 && op <= 34: // one lane
		r.byte()
	case op >= 84 && op <= 91: // loads and stores of one lane
		offset = r.memoryArgument()
		r.byte()
	case op > 0xff:
		r.fail(tooNew("relaxed SIMD"))
	}
	return op, offset
}

// constant reads a constant expression, which in 2.0 is a single instruction.
func (r *reader) constant() instr {
	in := r.instr()
	if r.byte() != opEnd {
		r.fail(tooNew("extended constant expressions"))
	}
	return in
}

// instrs reads all that is left, reusing the storage of code.
func (r *reader) instrs(code []instr) []instr {
	for code = code[:0]; r.more(); {
		code = append(code, r.instr())
	}
	return code
}
