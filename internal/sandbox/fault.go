package sandbox

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// maxFrames leaves room for injected frames among the 20 that wasmtime reports,
// so that stacks are the same on every engine.
const maxFrames = 16

// panicking matches the frames through which Rust and Go end a panic. They would hide its source.
var panicking = regexp.MustCompile(`^(__rustc::|(std|core)::panicking::|std::sys::backtrace::|runtime\.(abort|fatalpanic|gopanic)$)`)

// A Reason is the kind of a Fault.
type Reason string

// The reasons for which a call can fail.
const (
	OutOfFuel   Reason = "fuel"
	Deadline    Reason = "deadline"
	Trap        Reason = "trap"
	CallDepth   Reason = "call depth"
	OutOfMemory Reason = "memory" // also for tables
	Exit        Reason = "exit"
	Sleep       Reason = "sleep"
	HostError   Reason = "host error" // Host.Call failed or panicked
)

// A Fault is why a guest's call ended early.
type Fault struct {
	Reason Reason
	Stack  []string // the guest's innermost functions, innermost first
	Output []string // the last lines that it wrote during the call

	message string
	cause   error
}

// Error says what the guest did, such as "ran out of fuel", or gives the host's error.
func (f *Fault) Error() string { return f.message }

// Unwrap returns the host's error, if there was one.
func (f *Fault) Unwrap() error { return f.cause }

// explain completes the instance's fault. The guest traps when the host halts
// it, so a crash is the cause only if there is no fault yet.
func (in *Instance) explain(crash *Crash, output []string) {
	if crash != nil {
		reason := Trap
		if crash.Cause == CauseStack {
			reason = CallDepth
		}
		fault := in.fail(reason, string(crash.Cause))
		for _, index := range crash.Frames {
			if name, ok := in.module.outline.FrameName(index); ok && len(fault.Stack) < maxFrames {
				fault.Stack = append(fault.Stack, printable(demangled(name)))
			}
		}
		for len(fault.Stack) > 1 && panicking.MatchString(fault.Stack[0]) {
			fault.Stack = fault.Stack[1:]
		}
	}
	in.fault.Output = slices.Clone(output)
}

// demangled spells a Rust or C++ symbol as its author would.
func demangled(name string) (plain string) {
	defer func() {
		if recover() != nil { // the name is the guest's
			plain = name
		}
	}()
	if !strings.HasPrefix(name, "_") {
		return name
	}
	return demangle.Filter(name, demangle.NoParams, demangle.MaxLength(9))
}
