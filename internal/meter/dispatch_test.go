package meter

import (
	"slices"
	"testing"
)

// Other tests show that tuning keeps a function's meaning. This shows that it happens.
func TestStraightenGivesABackwardJumpItsOwnLoop(t *testing.T) {
	const void = 0x40
	code := (&reader{data: []byte{
		opLoop, void, opBlock, void, opBlock, void, opBlock, void, opLocalGet, 0, opBrTable, 2, 0, 1, 2,
		opEnd, opI32Const, 2, opLocalSet, 0, opBr, 2, // forward, over the next piece
		opEnd, opI32Const, 1, opLocalSet, 0, opBr, 1, // back to its own start
		opEnd, opEnd, opEnd,
	}}).instrs(nil)
	var open, targets []byte
	for _, in := range straighten(code) {
		switch in.op {
		case opBlock, opLoop:
			open = append(open, in.op)
		case opEnd:
			open = open[:max(len(open)-1, 0)]
		case opBr:
			targets = append(targets, open[len(open)-1-int(in.index)], open[0])
		}
	}
	if want := []byte{opBlock, opBlock, opLoop, opBlock}; !slices.Equal(targets, want) {
		t.Errorf("each jump's target and outermost block: got %v, want %v", targets, want)
	}
}
