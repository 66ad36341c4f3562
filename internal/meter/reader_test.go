package meter

import (
	"math"
	"testing"
)

func TestConstantsSurviveWritingAndReading(t *testing.T) {
	for shift := range 64 {
		for _, v := range []int64{1 << shift, 1<<shift - 1, -1 << shift, -1<<shift - 1, math.MaxInt64} {
			var w writer
			w.signed(opI64Const, v)
			r := reader{data: w}
			if in := r.instr(); in.value != v || r.more() || r.err != nil {
				t.Errorf("%d came back as %d, %v", v, in.value, r.err)
			}
			short := reader{data: w[:len(w)-1]}
			if short.instr(); short.err == nil {
				t.Errorf("read %d without its last byte", v)
			}
		}
	}
}
