package ecs

import (
	"errors"
	"slices"
)

// maxFailures bounds the failed runs of one handler on one queue. Past it, the rest of the events are dropped.
const maxFailures = 1000

var errTooManyFailures = errors.New("failed on too many events to pick them out, so the rest were dropped")

// delivery is one queue on its way through one handler.
type delivery struct {
	*World
	handler *system
	events  *queue
	// hold keeps the handler's commands for the next Settle.
	hold bool
	// view is set for a serial handler whose commands are held.
	view     *overlay
	failures int
}

func (w *World) deliver(c *channel, q *queue) {
	w.heldView.world = nil
	for _, s := range c.handlers {
		s.countDelivery(w.now)
		d := delivery{World: w, handler: s, events: q, hold: q == c.asked}
		if s.Owner.disabled || !w.bill(s, q.len()*workPerEvent+s.query.Backlog()) {
			d.giveUp(0, q.len())
			continue
		}
		if s.Serial && d.hold {
			d.view = w.viewOfHeld(s)
		}
		d.attempt(0, q.len())
		d.giveUpSpoiled()
	}
}

func (s *system) countDelivery(now uint64) {
	if g := &s.gathered; g.deliveredOn == now {
		g.deliveries++
	} else {
		g.deliveredOn, g.deliveries = now, 1
	}
}

// attempt runs the handler on some of the events as one transaction. If that
// fails it tries each half, so that one bad event does not take the others with it.
func (d *delivery) attempt(from, to int) {
	s, q := d.handler, d.events
	for from < to && !d.wants(from) {
		from++
	}
	if from == to || s.Owner.disabled || d.failures >= maxFailures {
		d.giveUp(from, to)
		return
	}
	if s.Serial && !d.hold {
		d.landAllHeld()
	}
	t := d.beginHandler(s, q, from, to)
	t.overlay.below = d.view
	d.timeWork(nil, t.call)
	if len(t.commands) > 0 && d.round >= MaxChain && q.lineage.Bit(s.index) == 1 {
		t.Abandon(ErrRunaway)
	}
	if t.err == nil && d.land(t) {
		return
	}
	d.spare = append(d.spare, t)
	switch d.failures++; {
	case t.abandoned:
		d.report(s, t.err, Nobody)
		d.giveUp(from, to)
		d.failures = maxFailures
	case d.failures == maxFailures:
		d.report(s, errTooManyFailures, Nobody)
		d.giveUp(from, to)
	case to-from > 1:
		d.attempt(from, (from+to)/2)
		d.attempt((from+to)/2, to)
	default:
		culprit := q.rows.entities[from]
		d.report(s, t.err, culprit)
		d.giveUp(from, to)
		q.spoil(culprit, from)
	}
}

func (d *delivery) wants(row int) bool {
	s := d.handler
	if !d.events.isFor(s, row) {
		return false
	}
	// Whether an entity that waiting commands have touched matches is left for the run to find.
	if _, touched := d.view.existence(d.events.rows.entities[row]); touched || s.query == nil {
		return true
	}
	s.query.refresh()
	slot := d.slot(d.events.rows.entities[row])
	return slot != nil && s.query.matches[slot.table()]
}

// giveUp leaves events unhandled, which for a fail-closed handler cancels them.
func (d *delivery) giveUp(from, to int) {
	for row := from; row < to && d.handler.FailClosed; row++ {
		if d.wants(row) {
			d.events.flags[row] = 1
		}
	}
}

func (d *delivery) giveUpSpoiled() {
	spoiled := d.events.spoiled
	if spoiled == nil {
		return
	}
	d.events.spoiled = nil
	for row, target := range d.events.rows.entities {
		if failed, ok := spoiled[target]; ok && row > failed {
			d.giveUp(row, row+1)
		}
	}
}

func (w *World) beginHandler(s *system, q *queue, from, to int) *Tick {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, w.newTick())
	}
	t := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	t.begin(s, 0, from, to)
	t.events = q
	return t
}

// land reports whether the run was within its owner's limits.
func (d *delivery) land(t *Tick) bool {
	ticks := [...]*Tick{t}
	if d.failOneOverLimit(ticks[:]) {
		return false
	}
	d.landColumns(ticks[:])
	t.lineage.SetBit(&d.events.lineage, d.handler.index, 1)
	if !d.hold {
		d.applyHandler(t)
		return true
	}
	d.held = append(d.held, t)
	t.promise(1)
	if d.heldView.world != nil {
		d.showHeld(t)
	}
	return true
}

// landHeld applies the commands that are held now. Those may lead to more.
func (w *World) landHeld() {
	for range len(w.held) {
		t := w.held[0]
		w.applyHandler(t)
		t.promise(-1)
		w.held = slices.Delete(w.held, 0, 1)
	}
}

// landAllHeld makes way for a serial run. What is held was built on the world as it stands, and would undo a run that landed first.
func (w *World) landAllHeld() {
	round := w.round
	for ; len(w.held) > 0; w.round++ {
		w.landHeld()
	}
	w.round = round
}

func (w *World) applyHandler(t *Tick) {
	ticks := [...]*Tick{t}
	w.lineage.Set(&t.lineage)
	w.landCommands(ticks[:])
	w.lineage.SetUint64(0)
	w.spare = append(w.spare, t)
}

// viewOfHeld returns the commands that will land before a held run's, so that a serial one builds on them and undoes none.
func (w *World) viewOfHeld(s *system) *overlay {
	if w.heldView.world == nil {
		w.heldView.reset(w)
		for _, t := range w.previewed {
			if !slices.Contains(w.held, t) {
				w.showHeld(t)
			}
		}
		for _, t := range w.held {
			w.showHeld(t)
		}
		s.Owner.charge(w.heldView.entries() * workPerOverlayEntry)
	}
	return &w.heldView
}

func (w *World) showHeld(t *Tick) {
	for i := range t.commands {
		w.heldView.note(t, &t.commands[i])
	}
}
