package guest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

const (
	// maxCaptureBytes bounds the batches and answers of one capture.
	maxCaptureBytes = 8 << 20
	// captureTime bounds a new instance and the second run together, in a served world.
	captureTime = 25 * time.Millisecond
	// watchSeconds is how long a system is taped as it runs, once that was too little.
	watchSeconds = 600
	// bytesPerEntry is what a batch or a look-up takes in a file, besides its data.
	bytesPerEntry = 128
)

// Capture is a faulted run as the guest saw it, which [Capture.Repeat] runs again without a world.
//
// A healthy run keeps nothing for this. After a fault the world still stands as the run found it, so the run is
// rewound and made again, as far as its last call to the host, with a tape. What the guest did after that needs no world.
// If that would hold a served world's tick, it is given up, and the system's next runs are taped as they happen instead.
type Capture struct {
	Fault Fault
	// Code is that of the mod's [Identity].
	Code string
	// Shape describes the system's frames, and Types is the hash of each type that the mod had declared.
	Shape uint64
	Types []uint64
	// Seed is the instance's. Fuel and Time are what the first of the batches had; a Time of 0 is no limit.
	Seed        uint64
	Fuel        int64
	Time        time.Duration
	MemoryBytes int64
	// Batches end with the one that faulted. The earliest are dropped if there is no room.
	Batches []CapturedBatch
	// Cut says that the tape ran out of room before the fault.
	Cut bool `json:",omitempty"`
}

// CapturedBatch is one call of the guest.
type CapturedBatch struct {
	// Buffer starts with the frame, and was at Address.
	Buffer  []byte
	Address uint32
	Lookups []CapturedLookup `json:",omitempty"`
	// Refused is the hash of the commands or the look-up that the host refused, with Refusal.
	Refused uint64 `json:",omitempty"`
	Refusal string `json:",omitempty"`

	fuel  int64
	bytes int
}

// CapturedLookup is a look-up and its answer.
type CapturedLookup struct {
	Question, Keys, Counts, Rows []byte
	RowSize                      int
	Many                         bool `json:",omitempty"`
	Fuel                         int64
}

// Keeper stores captures. Its methods may be called by several runs at once.
type Keeper interface {
	// Name returns the file for a fault, or "" for none. Fresh asks for a call of Keep, with nil if there is no capture after all.
	Name(f Fault, code string) (file string, fresh bool)
	// Keep must not wait. Recurs, which may take long, reports whether the capture repeats its fault.
	Keep(file string, c *Capture, recurs func() bool)
}

// SetKeeper has faults captured from now on, through reloads.
func (rt *Runtime) SetKeeper(k Keeper) { rt.keeper = k }

// kept is an error that has a file.
type kept struct {
	error
	file string
}

func (k kept) Unwrap() error { return k.error }

// progress is how far a run has come: its batches so far, and the calls to the host in the latest.
type progress struct{ batches, calls int }

// keep returns the error with which a failed call's run should fail.
func (s *system) keep(t *ecs.Tick, g grant, failed *Call, err error) error {
	m := s.mod
	if m.rt.keeper == nil || t.Retried() || failed.batches == 0 {
		return err
	}
	fault := describe(err)
	fault.Mod, fault.System, fault.Tick = m.ID, strings.TrimPrefix(s.name, m.qualify("")), t.Now()
	file, fresh := m.rt.keeper.Name(fault, m.Code)
	if fresh {
		c := s.capture(t, g, failed, fault)
		m.rt.keeper.Keep(file, c, func() bool {
			outcome, err := c.repeat(m.rt, m.module, func(string) {})
			return errors.Is(err, sandbox.ErrClosed) || outcome.Fault != nil
		})
		if c == nil {
			return err
		}
	}
	return kept{err, file}
}

// retape makes a failed run again. It uses none of the mod's budgets, and leaves no trace. It returns nil if time runs out.
func (s *system) retape(t *ecs.Tick, g grant, reached progress) *tape {
	m, deadline := s.mod, s.mod.rt.captureDeadline()
	c := &Call{mod: m, tape: &tape{until: reached}}
	if _, err := c.start(sandbox.Budget{Fuel: m.rt.config.Limits.Fuel, Deadline: deadline}); err != nil {
		return nil
	}
	defer c.instance.Close()
	t.Rewind()
	c.Tick, c.system, c.budget = t, s, sandbox.Budget{Fuel: g.Fuel, Deadline: deadline}
	c.openBill(g.commandBytes)
	crash, _ := errors.AsType[*sandbox.Fault](c.runBatches()) // otherwise the tape ends it
	if crash != nil && crash.Reason == sandbox.Deadline {
		return nil
	}
	c.tape.cut = c.tape.cut || c.progress != reached
	return c.tape
}

func (s *system) capture(t *ecs.Tick, g grant, failed *Call, fault Fault) *Capture {
	m, tape := s.mod, failed.tape
	if tape == nil {
		tape = s.retape(t, g, failed.progress)
	}
	if tape == nil {
		s.watchedUntil.Store(t.Now() + watchSeconds*uint64(m.rt.world.TickRate()))
		return nil
	}
	s.watchedUntil.Store(0)
	if len(tape.batches) == 0 {
		return nil
	}
	capture := &Capture{
		Fault: fault, Code: m.Code, Shape: s.shape, Types: m.typeShapes, Seed: m.seed(), Fuel: tape.batches[0].fuel, MemoryBytes: m.rt.config.MemoryBytes,
		Batches: tape.batches, Cut: tape.cut,
	}
	if !g.began.IsZero() {
		capture.Time = max(g.Deadline.Sub(g.began), 1)
	}
	return capture
}

func (rt *Runtime) captureDeadline() (none time.Time) {
	if !rt.Served() {
		return none
	}
	return time.Now().Add(captureTime)
}

// Served reports whether the world runs against the clock.
func (rt *Runtime) Served() bool { return rt.deadline > 0 }

var errTaped = errors.New("the tape has ended")

// tape takes down what passes between the host and a guest.
type tape struct {
	// until is where a second run ends. It is zero for a run that counts, which the tape must not disturb.
	until   progress
	batches []CapturedBatch
	bytes   int
	// cut says that the latest batch is not all there.
	cut bool
}

// repeats reports whether there is a tape, and its run is a second one.
func (t *tape) repeats() bool { return t != nil && t.until != progress{} }

// batch is called as the guest is about to get one.
func (t *tape) batch(c *Call, size uint32) error {
	buffer := c.instance.Memory()[c.buffer:][:size]
	t.batches = append(t.batches, CapturedBatch{Buffer: bytes.Clone(buffer), Address: c.buffer, fuel: c.budget.Fuel + batchFuel(size)})
	if t.cut = !t.makeRoom(len(buffer)); t.cut {
		t.batches, t.bytes = nil, 0
	}
	return t.check(c)
}

// makeRoom counts bytes to the latest batch, and drops earlier ones until they fit.
func (t *tape) makeRoom(bytes int) (fits bool) {
	t.batches[len(t.batches)-1].bytes += bytes + bytesPerEntry
	for t.bytes += bytes + bytesPerEntry; t.bytes > maxCaptureBytes && len(t.batches) > 1; t.batches = slices.Delete(t.batches, 0, 1) {
		t.bytes -= t.batches[0].bytes
	}
	return t.bytes <= maxCaptureBytes
}

func (t *tape) check(c *Call) error {
	if t.repeats() && (t.cut || c.progress == t.until) {
		return errTaped
	}
	return nil
}

// call serves one of the guest's calls during a batch.
func (t *tape) call(c *Call, importIndex int, args []uint32) (uint32, error) {
	batch, memory, before := &t.batches[len(t.batches)-1], c.instance.Memory(), c.instance.FuelLeft()
	asked := c.mod.rt.readCall(memory, importIndex, args)
	keys, hash := bytes.Clone(asked.keys), asked.hash()
	c.rowSize = 0
	total, err := c.serve(c.instance, importIndex, args)
	if _, exhausted := errors.AsType[*sandbox.Fault](err); err != nil {
		if !exhausted {
			batch.Refused, batch.Refusal = hash, err.Error()
		}
		return 0, err
	}
	if r := asked.record; r != nil && (r.Many || total <= args[5]) {
		size := c.rowSize
		if r.Many {
			size = int(r.Row.Size())
		}
		rows, _ := region(memory, args[4], min(total, args[5]), size, "")
		if t.cut = !t.makeRoom(len(asked.question) + len(keys) + 4*len(c.counts) + len(rows)); t.cut {
			return total, t.check(c)
		}
		batch = &t.batches[len(t.batches)-1]
		batch.Lookups = append(batch.Lookups, CapturedLookup{
			asked.question, keys, bytes.Clone(schema.SliceBytes(c.counts)), bytes.Clone(rows), size, r.Many, before - c.instance.FuelLeft(),
		})
	}
	return total, t.check(c)
}

// hostCall is a guest's call without its addresses, which change when the mod is built again.
type hostCall struct {
	// record is nil for commands, and for a look-up that is malformed.
	record *record
	// question is the commands, or the look-up's kind and request.
	question, keys []byte
}

func (h hostCall) hash() uint64 { return xxh3.HashSeed(h.keys, xxh3.Hash(h.question)) }

func (rt *Runtime) readCall(memory []byte, importIndex int, args []uint32) (call hostCall) {
	if importIndex == importSubmit {
		call.question, _ = region(memory, args[0], args[1], 1, "")
		return call
	}
	r, content, _, err := rt.next(memory[min(uint64(args[0]), uint64(len(memory))):], abi.Lookup)
	if err != nil {
		return hostCall{question: []byte(err.Error())}
	}
	request, tail := r.read(content, new([]byte))
	var pointed []byte
	switch r.Kind {
	case abi.KindGetRows:
		get := as[abi.GetRows](request)
		pointed, _ = region(memory, get.Keys, get.KeyBytes, 1, "")
		get.Keys = 0
	case abi.KindScanRows:
		scan := as[abi.ScanRows](request)
		pointed, _ = region(memory, scan.Keys, scan.KeyBytes, 1, "")
		scan.Keys = 0
	}
	call.question = slices.Concat(r.body.AppendCanonical(fmt.Append(nil, r.body.Name, " "), request), tail, pointed)
	if call.keys, err = region(memory, args[1], args[2], r.keySize(), ""); err == nil && (r.Key != nil || args[2] == 1) {
		call.record = r
	}
	return call
}

func (r *record) keySize() int {
	if r.Key == nil {
		return 0
	}
	return int(r.Key.Size())
}

// typeShapes sums up the layout of each type, by its number.
func (d *declarations) typeShapes() (shapes []uint64) {
	for _, t := range d.types {
		text := fmt.Append(nil, t.layout.Name, t.layout.Size)
		for _, f := range t.layout.Fields {
			text = fmt.Append(text, f.Name, f.Kind, f.Offset, f.Count)
		}
		shapes = append(shapes, xxh3.Hash(text))
	}
	return shapes
}

// shape sums up what decides the layout of the system's frames, given its types.
func (s *declaredSystem) shape() uint64 {
	text := fmt.Append(nil, s.Trigger, s.Subject)
	for _, a := range s.access {
		if a.Use == abi.UseColumn || a.Use == abi.UseResource {
			text = fmt.Append(text, " ", a.Use, a.Type, a.Optional)
		}
	}
	return xxh3.Hash(text)
}
