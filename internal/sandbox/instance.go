package sandbox

import (
	"fmt"
	"slices"
	"time"

	"github.com/modhost/modhost/internal/meter"
)

const (
	// sliceFuel is how much an instance burns between looks at the clock. The
	// guest is handed no more at once, so it returns to Go that often.
	sliceFuel = 1 << 18

	// What the host's own work costs.
	importFuel  = 200
	pageFuel    = pageBytes / 16
	elementFuel = 4
)

// A Host serves one instance, on the goroutine that called it.
type Host interface {
	// Call serves Config.Imports[importIndex]. An error ends the guest's call
	// with a Fault that wraps it. Args is valid until Call returns.
	Call(in *Instance, importIndex int, args []uint32) (uint32, error)
	// Log receives one line of the guest's output, of bounded length and
	// without control characters other than tabs.
	Log(line string)
}

// A Budget bounds one call.
type Budget struct {
	Fuel     int64     // about one for each instruction
	Deadline time.Time // zero means none
}

// An Instance is a module with its memory. One goroutine may use it at a time.
type Instance struct {
	module *Module
	guest  Guest
	host   Host
	memory []byte
	lent   int64
	words  [3]uint64
	args   [meter.HostArgs]uint32

	fuel     int64 // left in this call, counting what the guest was handed
	handed   int64 // what the guest had when it last left the host
	burnt    int64 // over the instance's life
	nextLook int64 // the value of burnt at which to look at the clock
	deadline time.Time
	running  bool
	fault    *Fault // what ended the instance

	system system
	output output
}

// Instantiate makes an instance and runs its start function and _initialize
// within the budget. The seed decides what WASI gives as random.
func (m *Module) Instantiate(host Host, seed uint64, budget Budget) (*Instance, error) {
	if !m.retain() {
		return nil, ErrClosed
	}
	in := &Instance{module: m, host: host, nextLook: sliceFuel}
	in.system.random.Seed(seed, 0)
	var err error
	if in.guest, err = m.code.Instantiate(in.serve); err != nil {
		m.release()
		return nil, &Fault{Reason: Trap, message: "could not be set up: " + printable(err.Error()), cause: err}
	}
	if _, _, err := in.enter(meter.EntryStart, 0, budget); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// Call runs Config.Entries[entry]. Any error is a *Fault, after which the
// instance only repeats it. Host.Call must not call it.
func (in *Instance) Call(entry int, arg uint32, budget Budget) (result uint32, fuelLeft int64, err error) {
	if entry < 0 || entry >= len(in.module.runtime.config.Entries) || in.running {
		panic("sandbox: Call needs an index into Config.Entries and an idle instance")
	}
	return in.enter(meter.EntryStart+1+entry, arg, budget)
}

func (in *Instance) enter(entry int, arg uint32, budget Budget) (uint32, int64, error) {
	if in.fault != nil {
		return 0, budget.Fuel, in.fault
	}
	in.fuel, in.deadline, in.system.slept = max(budget.Fuel, 0), budget.Deadline, 0
	in.words = [3]uint64{uint64(entry), uint64(arg), uint64(in.hand(0))}
	in.running = true
	crash := in.guest.Enter(&in.words)
	in.running = false
	if crash == nil {
		in.resume(meter.State(in.words[1]), uint32(in.words[2]))
	}
	lines := in.output.finish(in.host)
	if crash == nil && in.fault == nil {
		return uint32(in.words[0]), in.fuel, nil
	}
	in.memory = slices.Clip(in.guest.Memory())
	in.explain(crash, lines)
	return 0, in.FuelLeft(), in.fault
}

// hand gives the guest fuel until the next look at the clock.
func (in *Instance) hand(state meter.State) meter.State {
	in.handed = min(in.fuel, in.nextLook-in.burnt)
	return state.WithFuel(in.handed)
}

// resume catches up with what the guest did since it left the host.
func (in *Instance) resume(state meter.State, pages uint32) {
	if int(pages)*pageBytes != len(in.memory) {
		in.memory = slices.Clip(in.guest.Memory())
	}
	_ = in.Charge(in.handed - state.Fuel()) // in.fault keeps the error
}

// serve is the guest's one import.
func (in *Instance) serve(words []uint64) {
	op, state := uint32(words[0]), meter.State(words[1])
	for i := range in.args {
		in.args[i] = uint32(words[3+i])
	}
	in.resume(state, uint32(words[2]))
	if state.TooDeep() {
		_ = in.fail(CallDepth, string(CauseStack))
	}
	var result uint32
	if in.fault == nil && op != meter.OpRefuel {
		result = in.dispatch(op)
	}
	if state = in.hand(state); in.fault != nil {
		state = meter.Halt
	}
	words[0], words[1] = uint64(result), uint64(state)
}

func (in *Instance) dispatch(op uint32) (result uint32) {
	defer func() {
		if p := recover(); p != nil { // a panic must not unwind through an engine's native frames
			in.blameHost(fmt.Errorf("the host panicked: %v", p))
		}
	}()
	err := in.Charge(importFuel)
	switch {
	case err != nil:
	case op == meter.OpGrowMemory:
		err = in.allowMemory(int64(in.args[0]))
	case op == meter.OpGrowTable:
		err = in.allowTable(int64(in.args[0]), int64(in.args[1]))
	default:
		result, err = in.module.imports[op-meter.OpImport](in, in.args[:])
	}
	if err != nil {
		in.blameHost(err)
	}
	return result
}

func (in *Instance) allowMemory(pages int64) error {
	if limit := in.MemoryLimit(); int64(len(in.memory))+pages*pageBytes > min(limit+in.lent, meter.MaxMemoryBytes) {
		return in.fail(OutOfMemory, "exceeded its memory limit of "+size(limit))
	}
	return in.Charge(pages * pageFuel)
}

func (in *Instance) allowTable(more, present int64) error {
	if present+more > maxTableElements {
		return in.fail(OutOfMemory, fmt.Sprintf("exceeded its limit of %d table elements", maxTableElements))
	}
	return in.Charge(more * elementFuel)
}

// Charge makes the guest pay for work that Host.Call does for it. It fails once
// the fuel or the time is used up, and the guest's call then ends with that Fault.
func (in *Instance) Charge(fuel int64) error {
	if in.fault != nil {
		return in.fault
	}
	fuel = max(fuel, 0)
	if in.fuel -= fuel; in.fuel < 0 {
		return in.fail(OutOfFuel, "ran out of fuel")
	}
	if in.burnt += fuel; in.burnt >= in.nextLook {
		in.nextLook = in.burnt + sliceFuel
		if !in.deadline.IsZero() && time.Until(in.deadline) < 0 {
			return in.fail(Deadline, "ran past its deadline")
		}
	}
	return nil
}

// FuelLeft is what remains of the current or latest call's budget.
func (in *Instance) FuelLeft() int64 { return max(in.fuel, 0) }

// Memory is the guest's memory. The slice is valid until the guest next runs or is closed.
func (in *Instance) Memory() []byte { return in.memory }

// MemoryLimit is Config.MemoryBytes, or its default.
func (in *Instance) MemoryLimit() int64 { return in.module.runtime.config.MemoryBytes }

// Lend sets how many bytes the memory may take beyond its limit, for data that the host keeps in it.
func (in *Instance) Lend(bytes int64) { in.lent = bytes }

// Close frees the instance. Host.Call must not call it.
func (in *Instance) Close() {
	if in.running {
		panic("sandbox: Close of a running instance")
	}
	if in.guest == nil {
		return
	}
	in.guest.Close()
	in.guest, in.memory = nil, nil
	in.blameHost(ErrClosed)
	in.module.release()
}

// fail ends the instance, unless something already has.
func (in *Instance) fail(reason Reason, message string) *Fault {
	if in.fault == nil {
		in.fault = &Fault{Reason: reason, message: message}
	}
	return in.fault
}

func (in *Instance) blameHost(err error) {
	if in.fault == nil {
		in.fail(HostError, err.Error()).cause = err
	}
}
