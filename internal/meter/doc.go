// Package meter rewrites a WebAssembly 2.0 module so that it counts its own
// fuel and call depth. [Parse] checks a module, and [Module.Rewrite] returns
// the metered one. Nothing here runs any code.
//
// A rewritten module has one import and two exports, whatever the original had:
//
//	import "host" "call"  (op i32, state i64, pages i32, 6 × i32) -> (result i32, state i64)
//	export "enter"        (entry i32, arg i32, state i64) -> (result i32, state i64, pages i32)
//	export "memory"
//
// The rewrite also reshapes code that engines run badly, without changing what
// it computes: see dispatch.go, unroll.go and access.go.
//
// Pages is the size of the memory, so that the host never has to ask. The host
// ends a call by answering [Halt], on which the guest traps.
package meter

// Version changes whenever the same input would be checked or rewritten
// differently. Caches key on it.
const Version = 3

// The names by which a rewritten module and its host find each other.
const (
	HostModule   = "host"
	HostFunction = "call"
	EnterExport  = "enter"
	memoryExport = "memory"
)

// HostArgs is how many of an import's arguments reach the host, each cut to 32 bits.
const HostArgs = 6

// The reasons for which a guest calls the host.
const (
	OpRefuel     = iota // its fuel is negative, or it is too deep
	OpGrowMemory        // it is about to add args[0] pages
	OpGrowTable         // it is about to add args[0] elements to the args[1] in all its tables
	OpImport            // plus n: it called the original's import n
)

// EntryStart is the entry that runs the start function and then _initialize,
// if the module has them. The entries given to Rewrite follow it.
const EntryStart = 0

// State packs the fuel in hand above the weight of the call stack, so that a
// function keeps both in one register and tests both with one branch.
type State int64

const (
	fuelShift = 20

	// maxDepth bounds the summed weight of the frames on the call stack.
	maxDepth = 1 << (fuelShift - 1)

	// Halt is the state that makes the guest trap.
	Halt State = -1

	// alarmBits has a bit in common with every state that needs the host.
	alarmBits = -1<<63 | maxDepth
)

// Fuel is the fuel in hand. It is negative once overdrawn.
func (s State) Fuel() int64 { return int64(s >> fuelShift) }

// WithFuel replaces the fuel in hand, which must be below 2^43.
func (s State) WithFuel(fuel int64) State { return State(fuel<<fuelShift) | s&(1<<fuelShift-1) }

// TooDeep reports whether the call stack has reached maxDepth.
func (s State) TooDeep() bool { return s&maxDepth != 0 }
