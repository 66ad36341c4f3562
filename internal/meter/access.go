package meter

import (
	"cmp"
	"slices"
)

// wazero checks bounds with a branch at every memory access, unless the same
// base value has already passed a check that reaches as far. Compilers rarely
// write code that way: they reach p.y by adding 4 to p. So within a run of code
// that has no branch, call or other kind of trap, nearby accesses are given one
// base and constant offsets, and the furthest byte is touched first.
//
// The touch traps only if one of the accesses would have: the base is itself
// accessed, so it is below MaxMemoryBytes and adding to it cannot wrap. But
// it traps sooner, so the stores that precede a bad access may be missing.

const (
	// MaxMemoryBytes is the most memory that a host may give a rewritten module.
	MaxMemoryBytes = 2 << 30

	maxBases = 8 // in one run; each needs a local
	maxReach = 1 << 16
)

// A value is known by its low 32 bits: those of some unknown, plus a constant.
type value struct {
	unknown int // 0 for a constant
	plus    uint32
	source  int // the instruction that left it on the stack, or -1 if before this run
}

// An access is a load or store.
type access struct {
	address      value
	instr        *instr
	offset, size uint32
}

// A tracer follows values through a run.
type tracer struct {
	stack    []value
	locals   map[uint32]value
	unknowns int
	accesses []access
}

// shareBases rewrites code in place. It uses maxBases i32 locals from firstLocal on.
func (t *tracer) shareBases(code []instr, firstLocal uint32) {
	t.locals = map[uint32]value{}
	for i := range code {
		if !t.step(&code[i], i) {
			t.share(code, firstLocal)
			t.stack, t.accesses = t.stack[:0], t.accesses[:0]
			if len(t.locals) > 0 {
				t.locals = map[uint32]value{}
			}
		}
	}
}

func (t *tracer) fresh() value {
	t.unknowns++
	return value{unknown: t.unknowns, source: -1}
}

func (t *tracer) pop() value {
	if len(t.stack) == 0 {
		return t.fresh()
	}
	v := t.stack[len(t.stack)-1]
	t.stack = t.stack[:len(t.stack)-1]
	return v
}

// step follows one instruction, and reports false if it ends the run.
func (t *tracer) step(in *instr, at int) bool {
	var result value
	switch in.op {
	case opI32Const, opI64Const:
		result.plus = uint32(in.value)
	case opI32Wrap, opI64ExtendU:
		result = t.pop()
	case opI32Add, opI64Add:
		a, b := t.pop(), t.pop()
		if result = (value{unknown: a.unknown + b.unknown, plus: a.plus + b.plus}); a.unknown != 0 && b.unknown != 0 {
			result = t.fresh()
		}
	case opLocalGet:
		var known bool
		if result, known = t.locals[in.index]; !known {
			result = t.fresh()
			t.locals[in.index] = result
		}
	case opLocalSet, opLocalTee:
		result = t.pop()
		if t.locals[in.index] = result; in.op == opLocalSet {
			return true
		}
	default:
		e, ok := effectOf(in)
		if !ok {
			return false
		}
		for range e.pops {
			result = t.pop()
		}
		if e.bytes > 0 && result.source >= 0 && in.value < maxReach {
			t.accesses = append(t.accesses, access{result, in, uint32(in.value), e.bytes})
		}
		if !e.pushes {
			return true
		}
		result = t.fresh()
	}
	result.source = at
	t.stack = append(t.stack, result)
	return true
}

// share groups the run's accesses, each group under the address that is computed first.
func (t *tracer) share(code []instr, firstLocal uint32) {
	slices.SortFunc(t.accesses, func(a, b access) int {
		return cmp.Or(cmp.Compare(a.address.unknown, b.address.unknown), cmp.Compare(a.address.source, b.address.source))
	})
	for rest, local := t.accesses, firstLocal; len(rest) > 0 && local < firstLocal+maxBases; {
		base, n := rest[0].address, 1
		for n < len(rest) && rest[n].address.unknown == base.unknown && rest[n].address.plus-base.plus < maxReach {
			n++
		}
		if n > 1 && base.unknown != 0 {
			rebase(code, rest[:n], local)
			local++
		}
		rest = rest[n:]
	}
}

// rebase adds its instructions to the bytes of existing ones, so they cost no fuel.
func rebase(code []instr, group []access, local uint32) {
	base := group[0].address
	var reach uint32
	for _, a := range group {
		a.offset += a.address.plus - base.plus
		reach = max(reach, a.offset+a.size)
		a.instr.raw = withOffset(a.instr.raw, a.offset)
	}
	for i, a := range group {
		w := writer(slices.Clip(code[a.address.source].raw))
		if i == 0 {
			w.op(opLocalTee, local)
			w.put(opI32Load8U)
			w.op(0, reach-1)
		}
		w.put(opDrop)
		w.op(opLocalGet, local)
		code[a.address.source].raw = w
	}
}

// withOffset encodes a load or store again with another offset.
func withOffset(raw []byte, offset uint32) []byte {
	r := reader{data: raw}
	if r.byte() == opSIMD {
		r.u32()
	}
	r.u32() // alignment
	w := writer(slices.Clip(r.since(raw)))
	r.u32()
	w.u32(offset)
	return append(w, r.data...)
}
