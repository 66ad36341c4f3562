package ecs

import (
	"cmp"
	"math/big"
	"runtime"

	"github.com/modhost/modhost/schema"
)

// Entity is a generational handle.
type Entity = schema.Entity

// Nobody names no entity. As an event's target it means the world.
const Nobody = schema.Nobody

// Options configure a [World]. The zero value is ready to use.
type Options struct {
	// TickRate is in ticks a second. The default is 30.
	TickRate int
	// Workers is how many systems may run at once. The default is GOMAXPROCS.
	Workers int
	// AlwaysShare is for tests: it uses the workers even for stages too light to gain from them.
	AlwaysShare bool
	// BatchRows is the most rows in one [Batch]. The default is 2,048.
	BatchRows int
	// DropRemovedFields is for throwaway worlds: [World.Adopt] drops the values of a field that is gone, declared or not.
	DropRemovedFields bool
	// OnFault hears of each run whose work was dropped, on the goroutine that steps the world.
	OnFault func(Fault)
	// OnLanded is for tools that trace a tick. It is called after a system's columns
	// have landed, and again after its commands have. It may only read the world.
	OnLanded func(system string)
}

// World holds entities, their components, and the systems that run on them.
type World struct {
	// NonTicking hides an entity from systems that run on the tick, unless their query names it.
	NonTicking Component[struct{}]

	options Options
	now     uint64

	types       []*Type
	typesByName map[string]*Type
	owners      []*Owner
	// draft is nil unless the world is one; see [World.Draft].
	draft       *draft
	emptyBundle *Bundle
	// earlyQueries have judged tables before the first tick, which [World.Restore] would replace.
	earlyQueries []*Query
	restored     bool

	entities
	storage
	schedule
	profile
	workers workers
	spatial spatialIndex

	hooks   []CommitHook
	tap     func(event *Type, to Entity, value []byte, sender string)
	abroad  func(to Entity, event PackedValue)
	actor   *system // whose commands are landing; nil for the host
	pending []*channel
	held    []*Tick
	// previewed holds the runs of a commit whose hooks are looking at it.
	previewed []*Tick
	// heldView is stale while its world is nil.
	heldView overlay
	// startedUp holds the names of the start-up systems whose runs have landed.
	startedUp map[string]bool
	timers    timers
	ledger    ledger
	keyed     []*RawTable
	round     int     // of the chain of events in progress
	lineage   big.Int // the handlers that led to what is landing now
	ticks     []*Tick // every Tick made, for trimming
	spare     []*Tick // for handlers to run with

	direct  buffer // holds the value of a direct change
	runRows [runLength]uint32

	// headroom is a lower bound on the bytes that any owner has left.
	headroom int64
}

// NewWorld returns an empty world at tick 0.
func NewWorld(options Options) *World {
	options.TickRate = cmp.Or(max(options.TickRate, 0), 30)
	options.Workers = cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0))
	options.BatchRows = cmp.Or(max(options.BatchRows, 0), 2048)
	w := &World{options: options, typesByName: map[string]*Type{}, owners: []*Owner{{}}, startedUp: map[string]bool{}}
	w.entities.init()
	w.storage.init()
	w.schedule.init()
	w.workers.init()
	w.NonTicking = NewComponent[struct{}](w, "NonTicking")
	w.emptyBundle = w.Bundle()
	return w
}

// Now returns the number of the tick in progress, or of the last finished one.
func (w *World) Now() uint64 { return w.now }

// TickRate returns the ticks in a second.
func (w *World) TickRate() int { return w.options.TickRate }

// Step runs the next tick: delayed events that are due, then every stage in order.
// It calls [World.Start] if nobody has, and panics if that fails.
func (w *World) Step() {
	if !w.started {
		if err := w.Start(); err != nil {
			panic(err)
		}
	}
	w.reviewTimers()
	w.now++
	w.timers.fire(w)
	w.Settle()
	w.runStages(w.startup)
	w.startup = nil
	w.runStages(w.stages)
	if w.now%trimInterval == 0 {
		w.trim()
	}
}

// Spawn makes an entity at once. Like the other methods that change the world
// directly, it is for use outside systems; observers hear of it at the next
// [World.Settle] or [World.Step].
func (w *World) Spawn(values ...Value) Entity { return w.SpawnWith(nil, values...) }

// SpawnWith is [World.Spawn] with a hook like [Bundle.OnSpawn].
func (w *World) SpawnWith(onSpawn func(Entity), values ...Value) Entity {
	return w.SpawnBundle(&Bundle{OnSpawn: onSpawn, table: w.tableWith(values), values: values}, ReasonSpawn)
}

// SpawnBundle makes an entity from a bundle at once.
func (w *World) SpawnBundle(b *Bundle, reason Reason) Entity {
	var handle [1]Entity
	w.reserve(w.owners[0], handle[:])
	e, t := handle[0], w.tableFor(b)
	t.fill(w.place(e, t), b.values)
	w.finishSpawn(e, t, b, reason)
	w.headroom = 0
	return e
}

// Despawn removes an entity at once. The error is a [*GoneError].
func (w *World) Despawn(e Entity) error {
	if !w.Alive(e) {
		return w.WhyGone(e)
	}
	w.despawn([]command{{entity: e, reason: ReasonRemove}})
	return nil
}

// Put adds or replaces a component at once. The error is a [*GoneError].
func (w *World) Put(e Entity, v Value) error {
	if !w.Alive(e) {
		return w.WhyGone(e)
	}
	w.putOne(e, v.typ, v.data)
	w.headroom = 0
	return nil
}

// Remove takes a component away at once, if the entity has it. The error is a [*GoneError].
func (w *World) Remove(e Entity, component Typed) error {
	if !w.Alive(e) {
		return w.WhyGone(e)
	}
	w.remove(component.Type(), []command{{entity: e}})
	return nil
}

// Has reports whether the entity exists and has the component.
func (w *World) Has(e Entity, component Typed) bool { return w.find(e, component.Type()) != nil }

// Bytes returns an entity's component, or a resource whatever the entity. The
// result must not be written, and lasts until the world next changes.
func (w *World) Bytes(e Entity, t *Type) (value []byte, ok bool) {
	if t.role == RoleResource {
		return t.bytes(t.value), true
	}
	if data := w.find(e, t); data != nil {
		return t.bytes(data), true
	}
	return nil, false
}

// Set replaces a resource at once, or for a draft, when it is adopted.
func (w *World) Set(resource Value) {
	if w.draft != nil {
		w.draft.resources = append(w.draft.resources, resource)
		return
	}
	resource.typ.copy(resource.typ.value, resource.data)
}

// Send queues an event for the next [World.Settle] or [World.Step].
func (w *World) Send(to Entity, event Value) { w.enqueue(event.typ, to, event.data, 0, w.owners[0]) }
