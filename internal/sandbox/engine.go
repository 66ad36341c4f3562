package sandbox

// An Engine turns metered modules into native code. Fuel, limits and WASI are
// the sandbox's, so every engine behaves alike. Users need only Name.
type Engine interface {
	Name() string
	// Compile compiles a module that package meter wrote. Unless dir is "", the
	// engine keeps the native code there, and uses what an earlier call left.
	Compile(wasm []byte, dir string) (Code, error)
}

// Code is a compiled module. It is closed after all its guests.
type Code interface {
	// Instantiate runs no guest code. The guest's one import calls host with its
	// arguments in words, and takes its results from the start of words.
	// Only the low half of a word that holds an i32 has meaning.
	Instantiate(host func(words []uint64)) (Guest, error)
	Close()
}

// A Guest is an engine's instance of some Code.
type Guest interface {
	// Enter calls the guest's one exported function, replacing the arguments
	// in words by the results.
	Enter(words *[3]uint64) *Crash
	Memory() []byte
	Close()
}

// A Crash is an engine's account of a trap.
type Crash struct {
	Cause  Cause
	Frames []uint32 // function indices, innermost first
}

// A Cause says what a guest did to trap. Engines use the constants where one fits.
type Cause string

// The traps of WebAssembly 2.0.
const (
	CauseUnreachable Cause = "panicked or reached unreachable code"
	CauseMemory      Cause = "accessed memory out of bounds"
	CauseTable       Cause = "used a null or out-of-bounds table element"
	CauseSignature   Cause = "called a function pointer of the wrong type"
	CauseOverflow    Cause = "overflowed an integer"
	CauseDivision    Cause = "divided by zero"
	CauseConversion  Cause = "converted NaN to an integer"
	CauseStack       Cause = "nested its calls too deeply"
)
