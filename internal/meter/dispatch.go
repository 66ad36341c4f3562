package meter

import (
	"cmp"
	"slices"
)

// Go compiles a function into one loop around a switch on a program counter:
//
//	loop  block ... block  (br_table (local.get $pc))  end  piece 0  end  piece 1 ...  end
//
// and every jump into (local.set $pc (i32.const n)) (br $loop). Metered as it
// stands, each jump would be a back edge, with a check and an indirect branch.
// So forward jumps are made direct, and backward ones get loops of their own.
// Such a loop starts with a small switch, for jumps into its middle, which its
// own back edges skip. Code that does not fit the pattern exactly is left alone.

const (
	// maxLoopNesting bounds the switches that one jump passes through.
	maxLoopNesting = 4
	// maxLoops bounds the work of nesting them.
	maxLoops = 200
)

// A dispatch is a function taken apart at its switch.
type dispatch struct {
	pc     uint32
	table  []uint32 // program counter → piece, never decreasing
	pieces [][]instr
	back   []region // one for each backward jump

	out   []instr
	open  []*region // around the piece being written, outermost first
	level int       // how many blocks they have open
}

// A region is a run of pieces with a switch at its start.
type region struct {
	first, last uint32
	pc          int64 // a program counter that leads to first
	looped      bool
	inner       []region // in order
	height      int      // of the loops nested in it, itself included

	starts []uint32 // the first piece of each part: a lone piece or an inner region
	level  int      // dispatch.level just inside its loop
}

// straighten returns code that computes the same with fewer switches.
func straighten(code []instr) []instr {
	start := slices.IndexFunc(code, func(in instr) bool { return in.op == opLoop })
	if start < 0 || code[start].value != noResult {
		return code
	}
	d, rest, ok := takeApart(code[start+1:])
	if !ok || slices.ContainsFunc(rest, d.readsCounter) || slices.ContainsFunc(code[:start], d.readsCounter) {
		return code
	}
	d.out = append(make([]instr, 0, len(code)+len(code)/8), code[:start]...)
	d.write(&region{last: uint32(len(d.pieces) - 1), inner: nest(d.back)})
	return append(d.out, rest...)
}

func (d *dispatch) readsCounter(in instr) bool { return in.op == opLocalGet && in.index == d.pc }

// takeApart reads the inside of a loop, and also returns what follows it.
func takeApart(code []instr) (d *dispatch, rest []instr, ok bool) {
	n := slices.IndexFunc(code, func(in instr) bool { return in.op != opBlock || in.value != noResult })
	if n < 1 || code[n].op != opLocalGet || code[n+1].op != opBrTable || code[n+2].op != opEnd {
		return nil, nil, false
	}
	d = &dispatch{pc: code[n].index, table: code[n+1].targets}
	if !slices.IsSorted(d.table) || d.table[0] != 0 || int(slices.Max(d.table)) >= n {
		return nil, nil, false
	}
	code = code[n+3:]
	for piece := range uint32(n) {
		length, ok := d.scan(code, piece, uint32(n)-1-piece)
		if !ok {
			return nil, nil, false
		}
		d.pieces, code = append(d.pieces, code[:length]), code[length+1:]
	}
	return d, code, true
}

// scan finds the end of a piece, which lies inside so many of the switch's blocks.
func (d *dispatch) scan(code []instr, piece, blocks uint32) (length int, ok bool) {
	var depth uint32
	intoSwitch := func(label uint32) bool { return label >= depth && label <= depth+blocks }
	for i, in := range code {
		switch {
		case in.op == opBlock, in.op == opLoop, in.op == opIf:
			depth++
		case in.op == opEnd && depth == 0:
			return i, true
		case in.op == opEnd:
			depth--
		case in.op == opBr && in.index == depth+blocks && i >= 2 &&
			code[i-1].op == opLocalSet && code[i-1].index == d.pc && code[i-2].op == opI32Const:
			if pc := code[i-2].value; d.target(pc) <= piece {
				d.back = append(d.back, region{first: d.target(pc), last: piece, pc: pc})
			}
		case d.readsCounter(in), (in.op == opBr || in.op == opBrIf) && intoSwitch(in.index),
			slices.ContainsFunc(in.targets, intoSwitch):
			return 0, false
		}
	}
	return 0, false
}

func (d *dispatch) target(pc int64) uint32 { return d.table[min(uint32(pc), uint32(len(d.table)-1))] }

// nest picks loops that fit inside one another, shortest first, and returns the outermost.
func nest(loops []region) (outer []region) {
	slices.SortStableFunc(loops, func(a, b region) int { return cmp.Compare(a.last-a.first, b.last-b.first) })
	for _, loop := range loops[:min(len(loops), maxLoops)] {
		from, _ := slices.BinarySearchFunc(outer, loop.first, func(r region, piece uint32) int { return cmp.Compare(r.last, piece) })
		to := from
		for to < len(outer) && outer[to].first <= loop.last {
			to++
		}
		loop.height = 1
		for _, r := range outer[from:to] {
			loop.last = max(loop.last, r.last)
			if r.first == loop.first { // another back edge of the same loop
				loop.inner, loop.height = slices.Clone(r.inner), r.height
			} else {
				loop.inner, loop.height = append(loop.inner, r), max(loop.height, r.height+1)
			}
		}
		if loop.height <= maxLoopNesting && (from == to || outer[from].first >= loop.first) {
			outer = slices.Replace(outer, from, to, loop)
		}
	}
	return outer
}

// part finds which of a region's parts holds a piece.
func (r *region) part(piece uint32) int {
	i, _ := slices.BinarySearch(r.starts, piece+1)
	return i - 1
}

func (d *dispatch) write(r *region) {
	for piece, inner := r.first, r.inner; piece <= r.last; piece++ {
		r.starts = append(r.starts, piece)
		if len(inner) > 0 && inner[0].first == piece {
			piece, inner = inner[0].last, inner[1:]
		}
	}
	opening := len(d.out)
	d.out = append(d.out, instr{op: opBlock, value: noResult})
	r.level = d.level + 1
	d.level = r.level + len(r.starts)
	d.open = append(d.open, r)
	d.writeSwitch(r)
	inner := r.inner
	for _, piece := range r.starts {
		isLoop := len(inner) > 0 && inner[0].first == piece
		if isLoop && piece > r.first {
			d.out = append(d.out, constant(inner[0].pc), local(opLocalSet, d.pc))
		}
		d.out = append(d.out, instr{op: opEnd})
		d.level--
		if isLoop {
			d.write(&inner[0])
			inner = inner[1:]
		} else {
			d.writePiece(piece)
		}
	}
	d.out = append(d.out, instr{op: opEnd})
	d.level--
	d.open = d.open[:len(d.open)-1]
	if r.looped {
		d.out[opening].op = opLoop
	}
}

// writeSwitch opens a block for each part, and branches to the one that the counter names.
func (d *dispatch) writeSwitch(r *region) {
	for range r.starts {
		d.out = append(d.out, instr{op: opBlock, value: noResult})
	}
	if len(r.starts) == 1 {
		return
	}
	from, _ := slices.BinarySearch(d.table, r.first)
	to, _ := slices.BinarySearch(d.table, r.last+1)
	var parts []uint32
	for _, piece := range d.table[from:to] {
		parts = append(parts, uint32(r.part(piece)))
	}
	d.out = append(d.out,
		local(opLocalGet, d.pc), constant(r.pc), operator(opI32Eq), instr{op: opBrIf},
		local(opLocalGet, d.pc), constant(int64(from)), operator(opI32Sub), instr{op: opBrTable, targets: parts})
}

func (d *dispatch) writePiece(piece uint32) {
	code, blocks := d.pieces[piece], uint32(len(d.pieces))-1-piece
	var depth uint32
	relabel := func(label uint32) uint32 {
		if label < depth {
			return label
		}
		return label - (blocks + 1) + uint32(d.level)
	}
	for i, in := range code {
		switch in.op {
		case opBlock, opLoop, opIf:
			depth++
		case opEnd:
			depth--
		case opBr, opBrIf:
			if in.index == depth+blocks {
				in.index = depth + uint32(d.level-d.route(piece, d.target(code[i-2].value)))
			} else {
				in.index = relabel(in.index)
			}
		case opBrTable:
			in.targets = slices.Clone(in.targets)
			for j, label := range in.targets {
				in.targets[j] = relabel(label)
			}
		}
		d.out = append(d.out, in)
	}
}

// route returns the level of the label that a jump between two pieces takes.
func (d *dispatch) route(from, to uint32) int {
	i := len(d.open) - 1
	for to < d.open[i].first || to > d.open[i].last {
		i--
	}
	r := d.open[i]
	if part := r.part(to); part > r.part(from) {
		return r.level + len(r.starts) - part
	}
	r.looped = true
	return r.level
}

func operator(op byte) instr { return instr{op: op, raw: []byte{op}} }

func constant(value int64) instr {
	var w writer
	w.signed(opI32Const, value)
	return instr{op: opI32Const, value: value, raw: w}
}

func local(op byte, index uint32) instr {
	var w writer
	w.op(op, index)
	return instr{op: op, index: index, raw: w}
}
