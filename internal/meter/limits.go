package meter

import (
	"cmp"
	"fmt"
)

// maxModuleBytes bounds the file, debug information included.
const maxModuleBytes = 64 << 20

// Engines take more than linear time and memory on some shapes of code, and
// cannot be interrupted while they compile. These limits keep such code from them.
const (
	maxCodeBytes     = 16 << 20
	maxFunctionBytes = 512 << 10
	maxItems         = 100_000 // functions, segments or exports
	maxGlobals       = 2000
	maxTypes         = 5000
	maxImports       = 1000
	maxTables        = 16
	maxElements      = 1 << 18 // in all segments: wazero allocates for each in every instance
	maxParams        = 128
	maxResults       = 32
	maxLocals        = 5000
	maxLoopDepth     = 100
	maxNameBytes     = 1024
)

// These are in the steps of compileCost. A step takes longer in a large
// function, so heavy functions have a smaller total of their own.
const (
	maxFunctionCost = 3_000_000
	maxModuleCost   = 60_000_000
	heavyCost       = 200_000
	maxHeavyCost    = 8_000_000
	maxTunedCost    = 500_000 // a function that tuning would make costlier is left alone
)

func atMost(what string, n int64, limit int) error {
	if n <= int64(limit) {
		return nil
	}
	return fmt.Errorf("too costly to compile: %d %s, and the limit is %d; build with optimisation, or split the code up", n, what, limit)
}

// A tally sums what a module's functions cost.
type tally struct{ all, heavy, references int64 }

func (t *tally) remove(cost int64) {
	t.all -= cost
	if cost > heavyCost {
		t.heavy -= cost
	}
}

func (t *tally) add(cost int64, code []instr) error {
	t.all += cost
	if cost > heavyCost {
		t.heavy += cost
	}
	for i := range code {
		if code[i].op == opRefFunc {
			t.references++ // each may become a global
		}
	}
	return cmp.Or(atMost("steps in all", t.all, maxModuleCost), atMost("steps in large functions", t.heavy, maxHeavyCost),
		atMost("ref.func instructions", t.references, maxGlobals))
}
