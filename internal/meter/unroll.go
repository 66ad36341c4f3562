package meter

import "slices"

// In a tight loop even a check, and the moves that an engine puts around it,
// cost a fifth of the time. Such a loop is repeated to share one check:
//
//	block $done  loop $again
//	    block  body  br $done  end    ;; here the back edge leads to the next copy
//	    body
//	end  end
const (
	copies    = 4
	tightLoop = 160 // instructions
)

// unroll returns code that computes the same, with its tight loops repeated.
func unroll(code []instr) []instr {
	var out []instr
	done := 0
	for i := range code {
		if code[i].op != opLoop || code[i].value != noResult {
			continue
		}
		body := tightBody(code[i+1:])
		if body == nil {
			continue
		}
		out = append(out, code[done:i]...)
		out = append(out, instr{op: opBlock, value: noResult}, code[i])
		for range copies - 1 {
			out = appendDeeper(append(out, instr{op: opBlock, value: noResult}), body, 2)
			out = append(out, instr{op: opBr, index: 2}, instr{op: opEnd})
		}
		out = append(appendDeeper(out, body, 1), instr{op: opEnd})
		done = i + 1 + len(body)
	}
	if out == nil {
		return code
	}
	return append(out, code[done:]...)
}

// tightBody returns the inside of a short loop that holds no call or other loop, or nil.
func tightBody(code []instr) []instr {
	depth := 0
	for i, in := range code[:min(len(code), tightLoop)] {
		switch in.op {
		case opLoop, opCall, opCallIndirect, opMemoryGrow:
			return nil
		case opBlock, opIf:
			depth++
		case opEnd:
			if depth--; depth < 0 {
				return code[:i]
			}
		}
	}
	return nil
}

// appendDeeper copies the inside of a block to where more blocks surround that block.
func appendDeeper(out, body []instr, more uint32) []instr {
	var depth uint32
	relabel := func(label *uint32) {
		if *label > depth {
			*label += more
		}
	}
	for _, in := range body {
		switch in.op {
		case opBlock, opIf:
			depth++
		case opEnd:
			depth--
		case opBr, opBrIf:
			relabel(&in.index)
		case opBrTable:
			in.targets = slices.Clone(in.targets)
			for i := range in.targets {
				relabel(&in.targets[i])
			}
		}
		out = append(out, in)
	}
	return out
}
