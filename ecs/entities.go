package ecs

import (
	"fmt"
	"math"
)

// Reason says why an entity gained or lost a component.
type Reason uint8

// The reasons that observers are told.
const (
	ReasonSpawn  Reason = iota // the entity is new
	ReasonLoad                 // the entity has come back from storage
	ReasonAttach               // the component was added to an existing entity
	ReasonDetach               // the component was removed, and the entity remains
	ReasonRemove               // the entity is gone for good
	ReasonUnload               // the entity has left for storage
)

// Added reports whether the component came rather than went.
func (r Reason) Added() bool { return r <= ReasonAttach }

func (r Reason) String() string {
	return [...]string{"Spawn", "Load", "Attach", "Detach", "Remove", "Unload"}[r]
}

// slot says where the entity with its index is stored. A slot is free, reserved
// for a spawn that is about to land, placed in a table, or parked while its entity
// is packed. Only a placed one has a table other than nowhere.
type slot struct {
	// generation is that of the slot's entity, or of its next one.
	generation uint32
	// row is the next free slot while this one is free, and parkedRow while it is parked.
	row uint32
	// home holds the table's id above the id of the owner that spawned the entity.
	home uint32
}

const (
	ownerBits = 12
	maxOwners = 1 << ownerBits
	maxTables = 1 << (32 - ownerBits)
	noSlot    = math.MaxUint32
	parkedRow = noSlot - 1
	// lastGeneration leaves the top bit for provisional handles.
	lastGeneration = math.MaxInt32
	recentRemovals = 4096
)

func (s *slot) table() uint32 { return s.home >> ownerBits }
func (s *slot) owner() uint32 { return s.home & (maxOwners - 1) }
func (s *slot) parked() bool  { return s.row == parkedRow }

type removal struct {
	entity Entity
	tick   uint64
	system *string // nil for the host
	reason Reason
}

type entities struct {
	slots    []slot
	free     uint32
	live     int
	removals [recentRemovals]removal
	removed  uint64
	// trimmedSlots is how many slots there were at the last trim.
	trimmedSlots int
}

func (es *entities) init() { es.free = noSlot }

// Len returns the number of entities.
func (w *World) Len() int { return w.live }

// Slots returns a number that the [Entity.Index] of every entity there has ever been is below.
func (w *World) Slots() int { return len(w.slots) }

// Alive reports whether the entity exists.
func (w *World) Alive(e Entity) bool {
	s := w.slot(e)
	return s != nil && s.table() != nowhere
}

func (es *entities) slot(e Entity) *slot {
	if i := int(e.Index()); i < len(es.slots) && es.slots[i].generation == e.Generation() {
		return &es.slots[i]
	}
	return nil
}

// reserve fills handles with those of slots that are now the owner's.
func (es *entities) reserve(owner *Owner, handles []Entity) {
	slots, free := es.slots, es.free
	for i := range handles {
		if free == noSlot {
			free, slots = uint32(len(slots)), append(slots, slot{generation: 1, row: noSlot})
		}
		s := &slots[free]
		handles[i] = Entity(s.generation)<<32 | Entity(free)
		free, s.home = s.row, owner.id
	}
	es.slots, es.free = slots, free
	owner.entities += len(handles)
}

// release frees the slots of entities that are in no table.
func (w *World) release(run []command) {
	slots, owners, free := w.slots, w.owners, w.free
	for i := range run {
		index := run[i].entity.Index()
		s := &slots[index]
		owners[s.owner()].entities--
		// A slot that has run out of generations is never used again.
		if s.generation < lastGeneration {
			s.generation++
			s.row, free = free, index
		}
	}
	w.free = free
}

// GoneError tells that a handle names no entity, and why if it went recently.
type GoneError struct {
	Entity Entity
	// Recent says whether the fields below are known. The last 4,096 removals are kept.
	// For a packed entity, Reason is always known.
	Recent bool
	Tick   uint64
	// System is empty if the entity was removed from outside any system.
	System string
	Reason Reason
}

func (g *GoneError) Error() string {
	if !g.Recent && g.Reason == ReasonUnload {
		return fmt.Sprintf("entity %v is unloaded", g.Entity)
	}
	if !g.Recent {
		return fmt.Sprintf("entity %v does not exist, and was not removed recently", g.Entity)
	}
	by := "the host"
	if g.System != "" {
		by = fmt.Sprintf("system %q", g.System)
	}
	return fmt.Sprintf("entity %v was removed on tick %d by %s, with reason %v", g.Entity, g.Tick, by, g.Reason)
}

// WhyGone explains a handle for which [World.Alive] is false.
func (w *World) WhyGone(e Entity) *GoneError {
	// An entity that has been packed may have gone more than once.
	for age := range uint64(recentRemovals) {
		if r := &w.removals[(w.removed-1-age)%recentRemovals]; r.entity == e && e != Nobody {
			return new(r.explain())
		}
	}
	if w.Packed(e) {
		return &GoneError{Entity: e, Reason: ReasonUnload}
	}
	return &GoneError{Entity: e}
}

func (r *removal) explain() GoneError {
	gone := GoneError{Entity: r.entity, Recent: true, Tick: r.tick, Reason: r.reason}
	if r.system != nil {
		gone.System = *r.system
	}
	return gone
}

func (w *World) noteRemovals(run []command) {
	r, at := removal{tick: w.now, reason: run[0].reason}, w.removed
	if w.actor != nil {
		r.system = w.actor.name
	}
	for i := range run {
		r.entity = run[i].entity
		w.removals[(at+uint64(i))%recentRemovals] = r
	}
	w.removed += uint64(len(run))
}
