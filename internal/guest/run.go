package guest

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

// Call is one instance of a mod, and the run that it is serving.
type Call struct {
	// Tick is the run's way into the world.
	Tick *ecs.Tick

	mod      *Mod
	instance *sandbox.Instance
	phase    phase
	// declarations is nil unless this is the mod's first instance, starting.
	declarations *declarations
	// buffer is the address of the reserved bytes, the first frameRoom of which are for a frame and its data.
	buffer, frameRoom uint32
	residents

	system *system
	batch  ecs.Batch
	budget sandbox.Budget
	layout []place
	// run is the system's count of runs, or 0 if no column is resident in this one.
	run uint64
	progress
	// tape is nil unless the run is being captured.
	tape *tape
	bill
	lookupState
	tableScratch
	scratch []byte
}

type phase uint8

const (
	starting phase = iota
	declaring
	running
)

func (s *system) run(t *ecs.Tick) {
	if overruns := s.mod.rt.overruns; overruns != nil {
		overruns.run(s, t)
	} else {
		_, _ = s.attempt(t) // t has the error
	}
}

// attempt returns the error with which it has failed or abandoned t.
func (s *system) attempt(t *ecs.Tick) (abandoned bool, err error) {
	m := s.mod
	grant, ok := m.grant(t.Share())
	if !ok {
		t.Abandon(errNothingLeft)
		return true, errNothingLeft
	}
	c, err := m.acquire()
	if err != nil {
		err = m.settle(grant, 0, 0, err)
		t.Abandon(err)
		return true, err
	}
	c.Tick, c.system, c.budget = t, s, grant.Budget
	c.openBill(grant.commandBytes)
	if t.Now() < s.watchedUntil.Load() {
		c.tape = &tape{}
	}
	c.countRun()
	crash := c.runBatches()
	t.NoteFuel(grant.Fuel - max(c.budget.Fuel, 0))
	if err = m.settle(grant, c.budget.Fuel, c.commandBytes(), crash); err == nil {
		c.tape = nil
		m.release(c)
		return false, nil
	}
	c.instance.Close()
	if crash != nil {
		err = s.keep(t, grant, c, err)
	}
	// How far the run came may depend on the clock, so none of it may count.
	t.Rewind()
	t.Fail(err)
	return false, err
}

func (c *Call) runBatches() error {
	c.progress = progress{}
	if !c.system.hasRows {
		_, err := c.runBatch(ecs.Batch{})
		return err
	}
	for batch := range c.Tick.Batches {
		// A serial system's written columns become commands between its batches.
		if c.commandBytes() > c.mostBytes {
			return c.mod.tooManyCommands()
		}
		if c.run != 0 && batch.First == 0 {
			if err := c.settleIn(batch.Rows); err != nil {
				return err
			}
		}
		before := c.budget.Fuel
		next, err := c.runBatch(batch)
		if err != nil {
			return err
		}
		if c.system.answers && !c.tape.repeats() {
			c.mod.answered.spent.Add(before - c.budget.Fuel)
		}
		if next == abi.NextStop {
			break
		}
	}
	return nil
}

func (c *Call) runBatch(batch ecs.Batch) (abi.Next, error) {
	c.batch = batch
	flags, size := c.layOut(batch.Rows)
	if size > c.frameRoom {
		// The layout shifts by up to a cache line with the buffer's address.
		if err := c.reserveFrame(max(size+cacheLine, min(2*c.frameRoom, 1<<20))); err != nil {
			return 0, err
		}
		flags, size = c.layOut(batch.Rows)
	}
	if c.run != 0 {
		c.placeResidents(batch.Rows)
	}
	c.budget.Fuel -= batchFuel(size)
	c.copyIn(c.instance.Memory()[c.buffer:], flags)
	if c.progress = (progress{batches: c.batches + 1}); c.tape != nil {
		if err := c.tape.batch(c, size); err != nil {
			return 0, err
		}
	}
	next, err := c.enterRun()
	if err == nil {
		c.copyOut(c.instance.Memory()[c.buffer:], flags)
	}
	return next, err
}

func batchFuel(size uint32) int64 { return fuelPerBatch + int64(size/bytesPerFuel) }

func (c *Call) enterRun() (abi.Next, error) {
	c.phase = running
	next, err := c.enter(entryRun, c.buffer)
	c.phase = starting
	if err != nil {
		return 0, err
	}
	if next > uint32(abi.NextStop) {
		return 0, fmt.Errorf("returned %d from %s, which means neither to go on nor to stop", next, abi.ExportRun)
	}
	return abi.Next(next), nil
}

func (c *Call) enter(entry int, arg uint32) (result uint32, err error) {
	result, c.budget.Fuel, err = c.instance.Call(entry, arg, c.budget)
	return result, err
}

func (c *Call) reserveFrame(size uint32) error {
	c.evict()
	c.frameRoom = size
	return c.reserve(size)
}

func (c *Call) reserve(size uint32) error {
	address, err := c.enter(entryReserve, size)
	if err != nil {
		return err
	}
	if _, err := region(c.instance.Memory(), address, size, 1, "a buffer"); err != nil {
		return err
	}
	if address%abi.ColumnAlignment != 0 {
		return fmt.Errorf("gave a buffer at address %d, which is not a multiple of %d", address, abi.ColumnAlignment)
	}
	c.buffer = address
	return nil
}

// Call implements [sandbox.Host].
func (c *Call) Call(in *sandbox.Instance, importIndex int, args []uint32) (uint32, error) {
	if c.calls++; c.tape != nil && !c.tape.cut && c.phase == running {
		return c.tape.call(c, importIndex, args)
	}
	return c.serve(in, importIndex, args)
}

func (c *Call) serve(in *sandbox.Instance, importIndex int, args []uint32) (uint32, error) {
	if importIndex == importLookup {
		if c.phase != running {
			return 0, errors.New("made a look-up outside a system")
		}
		return c.lookup(args)
	}
	stream, err := region(in.Memory(), args[0], args[1], 1, "records")
	switch {
	case err != nil:
		return 0, err
	case c.phase == running:
		return 0, c.submitCommands(stream)
	case c.phase != declaring:
		return 0, fmt.Errorf("submitted records outside %s and %s", abi.ExportDeclare, abi.ExportRun)
	case c.declarations == nil:
		return 0, nil
	}
	return 0, c.declarations.submit(c.mod.rt, stream)
}

// Log implements [sandbox.Host].
func (c *Call) Log(line string) {
	if !c.tape.repeats() {
		c.mod.log.line(line)
	}
}

// Charge makes the mod pay fuel for work that a handler does for it. It fails once the fuel or the time is used up.
func (c *Call) Charge(fuel int) error { return c.instance.Charge(int64(fuel)) }

// Source refers to the id of the mod that is running.
func (c *Call) Source() schema.Asset { return c.mod.source }
