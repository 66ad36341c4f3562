package mod

import (
	"runtime/debug"
	_ "unsafe" // for go:linkname
)

// writeBarrier is the runtime's, which promises to keep it. It is enabled while the collector marks.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// finishCollection completes a collection that the batch has started. Wasm has no
// preemption and nothing runs between calls, so the collector's own worker never would.
// Allocations help it along, but the runtime suspends that help once collecting takes
// half of a mod's time, and the heap would then grow until the mod faults.
func finishCollection() {
	// Turning the collector off waits for the cycle in progress, without starting another.
	debug.SetGCPercent(debug.SetGCPercent(-1))
}
