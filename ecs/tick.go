package ecs

import (
	"fmt"
	"math/big"
	"unsafe"

	"github.com/modhost/modhost/schema"
)

// Tick is a system's way into the world. It lasts for one call of its Run.
type Tick struct {
	world  *World
	system *system
	// These repeat what look-ups need from the world and the system. For a serial system, direct is empty.
	slots  []slot
	direct []permission
	serial bool
	// The tick covers rows from up to to of its system's spans, or of events, and has yielded those up to done.
	from, done, to int
	chunks         []Chunk
	err            error
	abandoned      bool

	buffer
	overlay overlay
	search  search
	work    int // see Tick.Work

	events  *queue
	edits   []edit
	lineage big.Int
}

func (w *World) newTick() *Tick {
	t := &Tick{world: w}
	w.ticks = append(w.ticks, t)
	return t
}

func (t *Tick) begin(s *system, part, from, to int) {
	t.reset(s, part, from, to)
	if s.Spatial {
		s.Owner.charge(t.world.refreshSpatial() * workPerPoint)
	}
}

func (t *Tick) reset(s *system, part, from, to int) {
	t.system, t.from, t.done, t.to = s, from, from, to
	t.err, t.abandoned, t.events, t.edits, t.work = nil, false, nil, t.edits[:0], 0
	t.resetCommands(part)
	t.slots, t.direct, t.serial = t.world.slots, s.permissions, s.Serial
	if s.Serial {
		t.direct = nil
	}
	if s.Serial || len(s.tables) > 0 {
		t.overlay.reset(t.world)
	}
	if s.Transactional {
		for _, r := range s.resources {
			r.copy(r.shadow, r.value)
		}
	}
}

// Now returns the number of the tick in progress.
func (t *Tick) Now() uint64 { return t.world.now }

// Delta returns the seconds between two runs of the system.
func (t *Tick) Delta() float32 { return float32(t.system.Every) / float32(t.world.options.TickRate) }

// Fail drops the run's commands and transactional writes, and reports a [Fault], unless err is nil.
// A handler is then tried again on parts of its events.
func (t *Tick) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Abandon is like [Tick.Fail], but a handler is not tried again.
func (t *Tick) Abandon(err error) {
	t.Fail(err)
	t.abandoned = true
}

// Share returns the fraction of a handler's events that this run covers: 1, unless it is a retry.
func (t *Tick) Share() float64 {
	if t.events == nil {
		return 1
	}
	return float64(t.to-t.from) / float64(t.events.len())
}

// Delivery tells apart the batches of events that a handler gets in one tick.
func (t *Tick) Delivery() uint64 {
	if t.events == nil {
		return 0
	}
	return t.system.gathered.deliveries
}

// Declared reports whether the system may read the type.
func (t *Tick) Declared(typ *Type) bool { return t.system.may(typ, readable) }

func (t *Tick) require(typ *Type, p permission) {
	if !t.system.may(typ, p) {
		t.undeclared(typ, p)
	}
}

func (t *Tick) undeclared(typ *Type, p permission) {
	verb := "read"
	if p != readable {
		verb = "write"
	}
	panic(fmt.Sprintf("ecs: system %q may not %s %s; add it to the system's Columns or Uses", t.system.Name, verb, typ.name))
}

func (t *Tick) find(e Entity, typ *Type) unsafe.Pointer {
	if t.serial {
		return t.overlay.find(e, typ)
	}
	return t.world.find(e, typ)
}

func (t *Tick) requireAndFind(e Entity, typ *Type) unsafe.Pointer {
	t.require(typ, readable)
	return t.find(e, typ)
}

// Alive reports whether the entity exists.
func (t *Tick) Alive(e Entity) bool {
	if t.serial {
		return t.overlay.alive(e)
	}
	return t.world.Alive(e)
}

// Matches reports whether the entity exists and matches the query.
func (t *Tick) Matches(e Entity, q *Query) bool {
	if t.serial {
		if exists, touched := t.overlay.existence(e); touched {
			t.work += q.steps * workPerOverlayEntry
			return exists && q.filter.match(func(typ *Type) bool { return t.find(e, typ) != nil })
		}
	}
	q.refresh()
	s := t.world.slot(e)
	return s != nil && q.matches[s.table()]
}

// GetBytes copies a declared component of each entity to its place in rows,
// through the link, and sets its place in found to 1. For an entity without the
// component, both are zeros.
func (t *Tick) GetBytes(typ *Type, link *schema.Link, entities []Entity, found []uint32, rows []byte) {
	t.require(typ, readable)
	size := link.View.Size
	if link.Identical() && !t.serial && typ.kernel.gather != nil && len(entities) > 0 {
		typ.kernel.gather(typ, unsafe.Pointer(unsafe.SliceData(rows[:len(entities)*size])), found, t.slots, entities)
		return
	}
	for i, e := range entities {
		row := rows[i*size:][:size]
		if value := t.find(e, typ); value == nil {
			found[i] = 0
			clear(row)
		} else {
			found[i] = 1
			link.Read(row, typ.bytes(value))
		}
	}
}

func (t *Tick) resource(typ *Type) unsafe.Pointer {
	t.require(typ, readable)
	if t.system.Transactional && t.system.may(typ, writable) {
		return typ.shadow
	}
	return typ.value
}

// ResourceBytes returns a declared resource, which may be written if it was declared so.
func (t *Tick) ResourceBytes(typ *Type) []byte { return typ.bytes(t.resource(typ)) }
