package meter

import "fmt"

// MaxModuleBytes bounds the file, debug information included.
const MaxModuleBytes = 64 << 20

// Engines take more than linear time and memory on some shapes of code, and
// cannot be interrupted while they compile. These limits keep such code from them.
const (
	maxCodeBytes     = 16 << 20
	maxFunctionBytes = 512 << 10
	maxItems         = 100_000 // functions, globals, segments or exports
	maxTypes         = 5000
	maxImports       = 1000
	maxTables        = 16
	maxElements      = 1 << 20
	maxParams        = 128
	maxResults       = 32
	maxLocals        = 5000
	maxBlocks        = 20_000
	maxFunctionCost  = 2_000_000 // locals × blocks
	maxModuleCost    = 30_000_000
	maxNameBytes     = 1024
)

func atMost(what string, n int64, limit int) error {
	if n <= int64(limit) {
		return nil
	}
	return fmt.Errorf("too costly to compile: %d %s, and the limit is %d; build with optimisation, or split the code up", n, what, limit)
}

// compileCost estimates the work of putting a function into SSA form, where
// every variable may have to be traced through every block.
func (m *Module) compileCost(f *function, code []instr) (int64, error) {
	var blocks, carried, passed int64
	for i := range code {
		switch in := &code[i]; in.op {
		case opBlock, opIf, opLoop:
			blocks++
			if in.op == opLoop {
				blocks += 3 // metering wraps each loop
			}
			if in.value >= 0 {
				carried = max(carried, m.arity(in.value))
			}
		case opBrIf, opElse:
			blocks++
		case opBrTable:
			blocks += distinct(in.targets)
		case opCall:
			if int64(in.index) < int64(len(m.functions)) {
				passed += m.arity(int64(m.functions[in.index].typ))
			}
		case opCallIndirect:
			passed += m.arity(int64(in.index))
		}
	}
	if err := atMost("blocks", blocks, maxBlocks); err != nil {
		return 0, err
	}
	cost := (int64(len(f.locals))+carried+m.arity(int64(f.typ)))*(blocks+1) + passed
	return cost, atMost("locals × blocks", cost, maxFunctionCost)
}

// arity counts a type's parameters and results. Validation refuses a bad index later.
func (m *Module) arity(typ int64) int64 {
	if typ >= int64(len(m.types)) {
		return 0
	}
	return int64(len(m.types[typ].Params) + len(m.types[typ].Results))
}

func distinct(targets []uint32) int64 {
	seen := map[uint32]bool{}
	for _, t := range targets {
		seen[t] = true
	}
	return int64(len(seen))
}
