package ecs

import "errors"

// What the world's work for a system outside its runs counts as, against [Limits.Work]. One is about an instruction.
const (
	workPerEvent        = 32
	workPerChangeCheck  = 8
	workPerSpan         = 64
	workPerFilterStep   = 8
	workPerColumnMade   = 128
	workPerRehearsal    = 64 // for each command
	workPerOverlayEntry = 128
	workPerPoint        = 64 // for each that is indexed
	workPerSearchStep   = 12
)

// ErrOverworked is the fault of a system that was skipped. Other owners' entities and events can cause it.
var ErrOverworked = errors.New("was skipped, as finding the rows and events of its mod's systems has used up this tick's budget; use fewer systems, or raise the limit Fuel")

// Renew gives the owner its [Limits.Work] again. Whoever sets that limit calls it on each tick.
func (o *Owner) Renew() { o.work, o.overworked = 0, false }

// bill counts work that is about to be done for a system, and reports whether its owner has that much left.
// The first refusal is reported as a fault.
func (w *World) bill(s *system, work int) bool {
	o := s.Owner
	if o.charge(work) {
		return true
	}
	if !o.overworked {
		o.overworked = true
		w.report(s, ErrOverworked, Nobody)
	}
	return false
}

// charge counts work, and reports whether the owner is still within its limit.
func (o *Owner) charge(work int) bool {
	o.work += int64(work)
	return o.limits.Work == 0 || o.work <= o.limits.Work
}

// Work returns what the world has done for this run since the last call, in
// searches and in matching filters, so that its owner can be charged. One is about an instruction.
func (t *Tick) Work() int {
	work := t.work + int(t.search.Work)*workPerSearchStep
	t.work, t.search.Work = 0, 0
	return work
}

// Backlog returns the work, as for [Tick.Work], that the query's next use must first do on new archetypes.
func (q *Query) Backlog() int {
	if q == nil {
		return 0
	}
	return (len(q.world.tables) - int(q.seen.Load())) * q.steps * workPerFilterStep
}

// Footprint returns the bytes that the run's commands take so far.
func (t *Tick) Footprint() int {
	size := 16*len(t.commands) + 8*len(t.arena)
	if t.serial {
		size += t.overlay.entries() * overlayEntryBytes
	}
	return size
}

// componentOverhead makes a marker weigh something, as it costs a step to move and a row to observe.
const componentOverhead = 24

// Weight is the size of a component, with an allowance for handling it.
func (t *Type) Weight() int { return int(t.size) + componentOverhead }

// Weight returns the sum of the [Type.Weight] of the bundle's components.
func (b *Bundle) Weight() int { return b.weight }

// Weight returns the sum of the [Type.Weight] of an entity's components, which is what moving or observing it costs.
func (t *Tick) Weight(e Entity) int {
	if table := t.world.locate(e); table != nil {
		return table.rowBytes + len(table.types)*componentOverhead
	}
	return 0
}
