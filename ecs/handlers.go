package ecs

import "slices"

// delivery is one queue on its way through one handler.
type delivery struct {
	*World
	handler *system
	events  *queue
	// hold keeps the handler's commands for the next Settle.
	hold bool
}

func (w *World) deliver(c *channel, q *queue) {
	for _, s := range c.handlers {
		s.countDelivery(w.now)
		d := delivery{World: w, handler: s, events: q, hold: q == c.asked}
		d.attempt(0, q.len())
		q.spoiled = q.spoiled[:0]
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
	if from == to || s.Owner.disabled {
		d.giveUp(from, to)
		return
	}
	t := d.runHandler(s, q, from, to)
	if len(t.commands) > 0 && d.round >= MaxChain && q.lineage.Bit(s.index) == 1 {
		t.Abandon(ErrRunaway)
	}
	if t.err == nil && d.land(t) {
		return
	}
	d.spare = append(d.spare, t)
	switch {
	case t.abandoned:
		d.report(s, t.err, Nobody)
		d.giveUp(from, to)
	case to-from > 1:
		d.attempt(from, (from+to)/2)
		d.attempt((from+to)/2, to)
	default:
		d.report(s, t.err, q.rows.entities[from])
		d.giveUp(from, to)
		d.spoil(from)
	}
}

// spoil drops the later events for the target of one that failed, so that no
// single entity can make a handler fail more than once in a delivery.
func (d *delivery) spoil(failed int) {
	q := d.events
	culprit := q.rows.entities[failed]
	if culprit == Nobody {
		return
	}
	for row := failed + 1; row < q.len(); row++ {
		if q.rows.entities[row] == culprit {
			d.giveUp(row, row+1)
		}
	}
	q.spoiled = append(q.spoiled, culprit)
}

func (d *delivery) wants(row int) bool {
	s := d.handler
	if !d.events.isFor(s, row) {
		return false
	}
	if s.query == nil {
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

func (w *World) runHandler(s *system, q *queue, from, to int) *Tick {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, w.newTick())
	}
	t := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	t.begin(s, 0, from, to)
	t.events = q
	s.Run(t)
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
	if d.handler.Serial {
		t.landReplacements()
	}
	d.held = append(d.held, t)
	return true
}

func (w *World) applyHandler(t *Tick) {
	ticks := [...]*Tick{t}
	w.lineage.Set(&t.lineage)
	w.apply(ticks[:])
	w.lineage.SetUint64(0)
	w.spare = append(w.spare, t)
}

// landReplacements lands a held run's new values for components that are already
// there, so that the next serial handler builds on them and none is lost.
func (t *Tick) landReplacements() {
	var removed []uint16
	for i := range t.commands {
		c := &t.commands[i]
		typ := t.world.types[c.typ]
		switch {
		case slices.Contains(removed, c.typ):
		case c.op == opRemove:
			removed = append(removed, c.typ)
		case c.op == opPut && t.world.find(c.entity, typ) != nil:
			t.world.put(typ, t.commands[i:i+1], &t.buffer)
			c.op = opDone
		}
	}
}
