package mod

import (
	"math"
	"unsafe"
)

// Tick is a system's access to the world. It lasts for one call of the system's function.
type Tick struct {
	// Number is that of the tick in progress.
	Number uint64
	// Delta is the seconds between two runs of the system.
	Delta float32

	frame    *abiFrame
	system   *system
	next     abiNext
	entities []Entity

	reserved    []byte // where the host writes each frame
	scratch     []byte // where look-ups are answered
	scratchUsed int
}

// current is the only Tick: a module has one thread, and the host never re-enters it.
var current Tick

// Stop skips the batches after this one, until the system next runs. What was done is kept.
func (t *Tick) Stop() { t.next = abiNextStop }

// Ticks converts seconds to ticks as effects do: to the nearest millisecond, but at least one if
// they are positive, and then up to whole ticks. It gives at most the largest uint32.
func (t *Tick) Ticks(seconds float64) uint32 {
	if !(seconds > 0) {
		return 0
	}
	rate := math.Round(float64(max(t.system.Every, 1)) / float64(t.frame.Delta))
	milliseconds := max(math.Round(seconds*1000), 1)
	return uint32(min(math.Ceil(milliseconds*rate/1000), math.MaxUint32))
}

// Cancel cancels the [Cancellable] event in this row.
func (t *Tick) Cancel(row int) {
	if t.system.Trigger != abiTriggerEvent {
		misuse("%s calls Cancel, but is no handler; declare it with mod.Handle", t.system.title)
	}
	rowsAt[bool](t, t.frame.Flags)[row] = true
}

// ReadResource returns the resource or settings T. The system needs [Reads] or [Writes].
func ReadResource[T any](t *Tick) T { return *(*T)(t.resource(keyOf[T](), false)) }

// WriteResource returns the resource T, to change in place. The system needs [Writes].
func WriteResource[T any](t *Tick) *T { return (*T)(t.resource(keyOf[T](), true)) }

type resourceSlot struct {
	address uintptr
	slot    int
	write   bool
}

func (t *Tick) resource(key typeKey, write bool) unsafe.Pointer {
	for _, r := range t.system.resources {
		if r.address == key.address() && (r.write || !write) {
			return t.pointer(t.slot(r.slot).Data)
		}
	}
	if !key.find(t.system.title, "Resource").isResource() {
		misuse("%s uses %s as a resource, which it is not; read a component with a column or mod.Get", t.system.title, key.name())
	}
	option := "Reads"
	if write {
		option = "Writes"
	}
	misuse("%s uses the resource %s without saying so; give it the option mod.%s[%[2]s]()", t.system.title, key.name(), option)
	return nil
}

// reserve returns the address of a buffer for the host to fill.
func reserve(size uint32) uint32 {
	t := &current
	// The slack allows for alignment, and keeps the address of an empty last column inside.
	if need := int(size) + 2*columnAlignment; need > len(t.reserved) {
		// The collector lets the heap grow by twice this, so a large buffer gets little to spare.
		t.reserved = make([]byte, need+min(need/4, 1<<18))
	}
	return (t.base() + columnAlignment - 1) &^ (columnAlignment - 1)
}

// run runs the batch whose frame is at the given address.
func run(frame uint32) uint32 {
	t := &current
	t.frame = (*abiFrame)(t.pointer(frame))
	t.Number, t.Delta, lastSpawn = t.frame.Tick, t.frame.Delta, t.frame.NextSpawn-1
	t.system = declared.systems[t.frame.System-1]
	t.next, t.entities, t.scratchUsed = abiNextContinue, nil, 0
	t.system.run(t)
	if commandsUsed > 0 {
		submit()
	}
	if writeBarrier.enabled {
		finishCollection()
	}
	return uint32(t.next)
}

func (t *Tick) base() uint32 { return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(t.reserved)))) }

// pointer converts an address in the reserved buffer. The address 0, which the host
// gives for data that takes no bytes or is not there, becomes the buffer's start.
func (t *Tick) pointer(address uint32) unsafe.Pointer {
	start := unsafe.Pointer(unsafe.SliceData(t.reserved))
	if address == 0 {
		return start
	}
	return unsafe.Add(start, address-t.base())
}

func (t *Tick) slot(i int) abiSlot {
	return *(*abiSlot)(unsafe.Add(unsafe.Pointer(t.frame), unsafe.Sizeof(abiFrame{})+uintptr(i)*unsafe.Sizeof(abiSlot{})))
}

func rowsAt[T any](t *Tick, address uint32) []T {
	return sliceAt[T](t.pointer(address), int(t.frame.Rows))
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// sliceAt is unsafe.Slice without its checks, which take a call in Wasm.
func sliceAt[T any](data unsafe.Pointer, n int) []T {
	return *(*[]T)(unsafe.Pointer(&sliceHeader{data, n, n}))
}
