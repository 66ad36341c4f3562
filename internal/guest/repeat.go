package guest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
)

// startFuel is for starting the mod that repeats a capture.
const startFuel = 4_000_000_000

// Repeated tells how a capture's run went this time.
type Repeated struct {
	// Fault is nil if the run came to its end.
	Fault *Fault
	// Unanswered counts the keys that the mod looked up and the capture has no answer for. It found nothing for them.
	Unanswered int
}

var typed = reflect.TypeFor[abi.Typed]()

var errBadCapture = errors.New("the file is damaged")

// Repeat runs the capture on a build of its mod, whose output goes to log. The error is for a build that it does not fit.
func (c *Capture) Repeat(engine sandbox.Engine, cacheDir string, wasm []byte, log func(line string)) (Repeated, error) {
	rt, err := NewRuntime(ecs.NewWorld(ecs.Options{}), Config{Engine: engine, CacheDir: cacheDir, MemoryBytes: c.MemoryBytes})
	if err != nil {
		return Repeated{}, err
	}
	defer rt.Close()
	module, err := rt.Compile(wasm)
	if err != nil {
		return Repeated{}, err
	}
	return c.repeat(rt, module, log)
}

// repeat uses only the runtime's records, so it may run beside a tick.
func (c *Capture) repeat(rt *Runtime, module *sandbox.Module, log func(string)) (Repeated, error) {
	p := &player{rt: rt, log: log, declarations: &declarations{counts: map[abi.Kind]int{}}}
	in, err := module.Instantiate(p, c.Seed, sandbox.Budget{Fuel: startFuel})
	if err == nil {
		defer in.Close()
		_, _, err = in.Call(entryDeclare, 0, sandbox.Budget{Fuel: startFuel})
	}
	if err != nil {
		return Repeated{}, fmt.Errorf("while starting, it %w", err)
	}
	system, err := c.findSystem(p.declarations)
	if err != nil {
		return Repeated{}, err
	}
	p.declarations = nil
	call := Call{instance: in, budget: sandbox.Budget{Fuel: c.Fuel}}
	if c.Time > 0 {
		call.budget.Deadline = time.Now().Add(c.Time)
	}
	for i, next := 0, abi.Next(0); i < len(c.Batches) && err == nil && next != abi.NextStop; i++ {
		next, err = p.play(&call, &c.Batches[i], system)
	}
	if err == nil || errors.Is(err, errBadCapture) {
		return Repeated{Unanswered: p.unanswered}, err
	}
	fault := describe(err)
	fault.Mod, fault.System, fault.Tick = c.Fault.Mod, c.Fault.System, c.Fault.Tick
	return Repeated{&fault, p.unanswered}, nil
}

func (c *Capture) findSystem(d *declarations) (number uint32, err error) {
	const advice = "; try the fix on a build that declares what the faulting one did, or replay a recording"
	i, types := slices.IndexFunc(d.systems, func(s *declaredSystem) bool { return s.name == c.Fault.System }), d.typeShapes()
	switch {
	case i < 0:
		return 0, fmt.Errorf("it has no system %q%s", c.Fault.System, advice)
	case !slices.Equal(types[:min(len(types), len(c.Types))], c.Types):
		return 0, errors.New("its types have changed since the fault, so the data no longer fits" + advice)
	case d.systems[i].shape() != c.Shape:
		return 0, fmt.Errorf("the columns of its system %q have changed since the fault, so the data no longer fits%s", c.Fault.System, advice)
	}
	return uint32(i + 1), nil
}

// player stands in for the host. It answers key by key, so that a mod which now asks for less, or in another order, is still served.
type player struct {
	rt  *Runtime
	log func(string)
	// declarations is nil once the mod has started, and batch outside one.
	declarations *declarations
	batch        *CapturedBatch
	// answers holds, by question and key, those not yet given. The last is given again.
	answers    map[string]map[string][]answer
	unanswered int
}

type answer struct {
	count   uint32
	rows    []byte
	rowSize int
	fuel    int64
}

func (p *player) play(c *Call, batch *CapturedBatch, system uint32) (abi.Next, error) {
	size := uint32(len(batch.Buffer))
	if size < frameSize || size > maxCaptureBytes || !p.index(batch) {
		return 0, errBadCapture
	}
	if size > c.frameRoom {
		if err := c.reserveFrame(size + cacheLine); err != nil {
			return 0, err
		}
	}
	buffer := c.instance.Memory()[c.buffer:][:size]
	copy(buffer, batch.Buffer)
	frame := as[abi.Frame](buffer)
	if frame.Slots > (size-frameSize)/slotSize {
		return 0, errBadCapture
	}
	move := func(address *uint32) {
		if *address != 0 {
			*address += c.buffer - batch.Address
		}
	}
	frame.System = system
	move(&frame.Flags)
	for i := range frame.Slots {
		slot := as[abi.Slot](buffer[frameSize+i*slotSize:])
		move(&slot.Data)
		move(&slot.Present)
	}
	c.budget.Fuel -= batchFuel(size)
	p.batch = batch
	defer func() { p.batch = nil }()
	return c.enterRun()
}

func (p *player) index(batch *CapturedBatch) (ok bool) {
	p.answers = map[string]map[string][]answer{}
	for _, l := range batch.Lookups {
		keys, rows := len(l.Counts)/4, l.Rows
		if l.RowSize < 0 || l.RowSize > maxCaptureBytes {
			return false
		}
		if p.answers[string(l.Question)] == nil {
			p.answers[string(l.Question)] = map[string][]answer{}
		}
		byKey := p.answers[string(l.Question)]
		for i := range keys {
			a := answer{count: binary.LittleEndian.Uint32(l.Counts[4*i:]), rowSize: l.RowSize, fuel: l.Fuel / int64(keys)}
			size := l.RowSize
			if l.Many {
				size *= int(a.count)
			}
			size = min(size, len(rows))
			key := string(l.Keys[i*(len(l.Keys)/keys):][:len(l.Keys)/keys])
			a.rows, rows = rows[:size], rows[size:]
			byKey[key] = append(byKey[key], a)
		}
	}
	return true
}

// Log implements [sandbox.Host].
func (p *player) Log(line string) { p.log(line) }

// Call implements [sandbox.Host]. Without a world, it can refuse only the very commands that the host did.
func (p *player) Call(in *sandbox.Instance, importIndex int, args []uint32) (uint32, error) {
	asked := p.rt.readCall(in.Memory(), importIndex, args)
	switch {
	case p.declarations != nil && importIndex == importSubmit:
		return 0, p.declarations.submit(p.rt, asked.question)
	case p.batch == nil:
		return 0, errors.New("called the host outside a system")
	case p.batch.Refusal != "" && p.batch.Refused == asked.hash():
		return 0, errors.New(p.batch.Refusal)
	case importIndex == importSubmit:
		return 0, p.submit(in, args)
	case asked.record == nil:
		return 0, errors.New("made a malformed look-up")
	}
	return p.lookup(in, asked, args)
}

func (p *player) submit(in *sandbox.Instance, args []uint32) error {
	stream, err := region(in.Memory(), args[0], args[1], 1, "records")
	for len(stream) > 0 && err == nil {
		var content []byte
		if _, content, stream, err = p.rt.next(stream, abi.Command); err == nil {
			err = in.Charge(int64(fuelPerCommand + len(content)/bytesPerFuel))
		}
	}
	return err
}

func (p *player) lookup(in *sandbox.Instance, asked hostCall, args []uint32) (uint32, error) {
	r, keyCount, capacity, byKey := asked.record, args[2], args[5], p.answers[string(asked.question)]
	counts, err := region(in.Memory(), args[3], keyCount, 4, "room for counts")
	if err != nil {
		return 0, err
	}
	size := rowSize(r, byKey)
	if !r.Many && size > 0 && keyCount > capacity {
		return keyCount, nil
	}
	rows, err := region(in.Memory(), args[4], capacity, size, "room for rows")
	if err != nil {
		return 0, err
	}
	keys, total := string(asked.keys), uint64(0)
	for i := 0; i < int(keyCount) && err == nil; i++ {
		a := p.take(byKey, keys[i*r.keySize():][:r.keySize()])
		binary.LittleEndian.PutUint32(counts[4*i:], a.count)
		places := uint64(min(size, 1))
		if r.Many {
			places = uint64(a.count)
		}
		place := rows[:min(uint64(len(rows)), places*uint64(size))]
		clear(place[copy(place, a.rows):])
		rows, total, err = rows[len(place):], total+places, in.Charge(max(a.fuel, fuelPerKey+int64(len(place)/bytesPerFuel/2)))
	}
	if r.Row == typed && size == 0 {
		total = uint64(keyCount)
	}
	return uint32(min(total, math.MaxInt32)), err
}

// rowSize is 0 for a look-up of a type that the capture has no answer about.
func rowSize(r *record, byKey map[string][]answer) int {
	if r.Row != nil && r.Row != typed {
		return int(r.Row.Size())
	}
	for _, answers := range byKey {
		return answers[0].rowSize
	}
	return 0
}

func (p *player) take(byKey map[string][]answer, key string) answer {
	answers := byKey[key]
	if len(answers) == 0 {
		p.unanswered++
		return answer{}
	}
	if len(answers) > 1 {
		byKey[key] = answers[1:]
	}
	return answers[0]
}
