package meter

import (
	"math/bits"
	"slices"
	"strings"
	"testing"
)

// validWith reports whether an instruction can take exactly these operands and leave the results.
func validWith(code []byte, typ Signature) bool {
	r := &rewriter{Module: &Module{}, typeIndices: map[Signature]uint32{}}
	var w writer
	for i := range typ.Params {
		w.op(opLocalGet, uint32(i))
	}
	r.typeIndex(hostType)
	r.globals.next().put(i32, 1, opI32Const, 0, opEnd)
	r.define(r.typeIndex(typ), nil, append(w, code...))
	return validate(r.assemble()) == nil
}

// A wrong effect would make shareBases mistake one value for another, so the validator checks them all.
func TestEffectsAgreeWithTheValidator(t *testing.T) {
	const types = I32 + I64 + string(rune(f32)) + string(rune(f64)) + string(rune(v128))
	check := func(opcode []byte) {
		immediates := make([]byte, 16)
		if opcode[0] == opSelectTyped {
			immediates = []byte{1, i32}
		}
		in := (&reader{data: slices.Concat(opcode, immediates)}).instr()
		e, known := effectOf(&in)
		if !known {
			return
		}
		for _, operand := range types {
			for _, result := range types {
				typ := Signature{Params: strings.Repeat(string(operand), e.pops)}
				if e.bytes > 0 {
					typ.Params = I32 + typ.Params[1:]
				} else if in.op == opSIMD && in.index >= 171 && in.index <= 173 { // shifts
					typ.Params = typ.Params[:1] + I32
				}
				if e.pushes {
					typ.Results = string(result)
				}
				if !validWith(in.raw, typ) {
					continue
				}
				if e.bytes > 0 { // the most alignment that is valid gives the size
					align := byte(bits.TrailingZeros32(e.bytes))
					if !validWith(slices.Concat(opcode, []byte{align, 0}), typ) || validWith(slices.Concat(opcode, []byte{align + 1, 0}), typ) {
						t.Errorf("%x does not access %d bytes", opcode, e.bytes)
					}
				}
				return
			}
		}
		t.Errorf("%x does not have the effect %+v", opcode, e)
	}
	for op := range uint32(256) {
		var simd writer
		simd.op(opSIMD, op)
		if check(simd); op != opSIMD {
			check([]byte{byte(op)})
		}
	}
}
