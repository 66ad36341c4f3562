package meter

// An effect is what an instruction does to the operand stack and to memory.
type effect struct {
	pops   int
	pushes bool
	bytes  uint32 // that it loads or stores, at the deepest operand
}

var (
	niladic = effect{pushes: true}
	monadic = effect{pops: 1, pushes: true}
	dyadic  = effect{pops: 2, pushes: true}
	triadic = effect{pops: 3, pushes: true}
)

func load(bytes uint32) effect  { return effect{1, true, bytes} }
func store(bytes uint32) effect { return effect{2, false, bytes} }

// An effectRange gives the effect of the opcodes from first to last.
type effectRange struct {
	first, last int
	effect      effect
}

func effectTable(ranges []effectRange) (table [256]effect) {
	for _, r := range ranges {
		for op := r.first; op <= r.last; op++ {
			table[op] = r.effect
		}
	}
	return table
}

// The tables leave out whatever branches, calls or can trap other than on a
// memory access, and SIMD that is rare in loops over columns.
var (
	plainEffects = effectTable([]effectRange{
		{opDrop, opDrop, effect{pops: 1}}, {opSelect, opSelectTyped, triadic},
		{opGlobalGet, opGlobalGet, niladic}, {opGlobalSet, opGlobalSet, effect{pops: 1}},
		{0x28, 0x28, load(4)}, {0x29, 0x29, load(8)}, {0x2a, 0x2a, load(4)}, {0x2b, 0x2b, load(8)},
		{0x2c, 0x2d, load(1)}, {0x2e, 0x2f, load(2)}, {0x30, 0x31, load(1)}, {0x32, 0x33, load(2)}, {0x34, 0x35, load(4)},
		{0x36, 0x36, store(4)}, {0x37, 0x37, store(8)}, {0x38, 0x38, store(4)}, {0x39, 0x39, store(8)},
		{0x3a, 0x3a, store(1)}, {0x3b, 0x3b, store(2)}, {0x3c, 0x3c, store(1)}, {0x3d, 0x3d, store(2)}, {0x3e, 0x3e, store(4)},
		{opF32Const, opF64Const, niladic},
		{0x45, 0x45, monadic}, {0x46, 0x4f, dyadic}, {0x50, 0x50, monadic}, {0x51, 0x66, dyadic}, // comparisons
		{0x67, 0x69, monadic}, {0x6a, 0x6c, dyadic}, {0x71, 0x78, dyadic}, // i32
		{0x79, 0x7b, monadic}, {0x7c, 0x7e, dyadic}, {0x83, 0x8a, dyadic}, // i64
		{0x8b, 0x91, monadic}, {0x92, 0x98, dyadic}, {0x99, 0x9f, monadic}, {0xa0, 0xa6, dyadic}, // floats
		{0xac, 0xad, monadic}, {0xb2, 0xc4, monadic}, // conversions
	})
	simdEffects = effectTable([]effectRange{
		{0, 0, load(16)}, {11, 11, store(16)}, {12, 12, niladic}, {13, 14, dyadic}, {15, 20, monadic},
		{35, 76, dyadic}, {77, 77, monadic}, {78, 81, dyadic}, {82, 82, triadic}, // comparisons and bits
		{171, 174, dyadic}, {177, 177, dyadic}, {181, 185, dyadic}, // i32x4
		{224, 225, monadic}, {227, 227, monadic}, {228, 235, dyadic}, // f32x4
		{236, 237, monadic}, {239, 239, monadic}, {240, 247, dyadic}, {248, 255, monadic}, // f64x2 and conversions
	})
)

// effectOf reports false for an instruction that the tables leave out.
func effectOf(in *instr) (effect, bool) {
	e := plainEffects[in.op]
	if in.op == opSIMD {
		e = simdEffects[in.index]
	}
	return e, e != effect{}
}
