package ecs

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/schema"
)

// MaxChain is how many rounds of events may lead to one another within a tick.
// Past it, a handler that helped to cause its own events and goes on fails.
const MaxChain = 64

// ErrRunaway is the fault of a handler that feeds an endless chain of events.
var ErrRunaway = fmt.Errorf("fed a chain of events that was still going after %d rounds; end the chain, or send with a delay", MaxChain)

// channel carries one event, or one component's additions and removals, to its handlers.
type channel struct {
	typ      *Type
	handlers []*system // in order, outcomes last
	// filling takes new events while draining is delivered. asked serves Ask and Consult.
	filling, draining, asked *queue
}

// queue is a batch of events.
type queue struct {
	rows *table
	// flags holds 1 for a cancelled event, the Reason for an observed one, or an answer.
	flags   []byte
	senders []*Owner
	// lineage marks, by index, the handlers whose commands led to these events.
	lineage big.Int
	// spoiled holds, for each target on whose event the present handler has failed, that event's row.
	spoiled map[Entity]int
}

func newQueue(typ *Type) *queue { return &queue{rows: newTable(nowhere, []*Type{typ})} }

func (q *queue) len() int                  { return len(q.rows.entities) }
func (q *queue) at(row int) unsafe.Pointer { return q.rows.columns[0].at(row) }

func (q *queue) add(to Entity, value unsafe.Pointer, flag byte, sender *Owner) {
	row := q.rows.append(to)
	q.rows.columns[0].set(row, value)
	q.flags, q.senders = append(q.flags, flag), append(q.senders, sender)
}

func (q *queue) reset() {
	if c := &q.rows.columns[0]; c.typ.assign != nil {
		for row := range q.len() {
			c.set(row, c.typ.defaults)
		}
	}
	q.rows.entities, q.flags, q.senders = q.rows.entities[:0], q.flags[:0], q.senders[:0]
	q.lineage.SetUint64(0)
}

// spoil hides a target's later events, so that no single entity can make a handler fail more than once in a delivery.
func (q *queue) spoil(target Entity, row int) {
	if target == Nobody {
		return
	}
	if q.spoiled == nil {
		q.spoiled = map[Entity]int{}
	}
	q.spoiled[target] = row
}

// isFor reports whether the handler should see the event, its query aside.
func (q *queue) isFor(s *system, row int) bool {
	if q.spoiled != nil {
		if _, spoiled := q.spoiled[q.rows.entities[row]]; spoiled {
			return false
		}
	}
	switch s.On.kind {
	case onEvent:
		return q.flags[row] == 0
	case onOwnOutcome:
		return q.senders[row] == s.Owner
	}
	return true
}

func (t *Type) subscribe(s *system) {
	if t.channel == nil {
		t.channel = &channel{typ: t, filling: newQueue(t), draining: newQueue(t), asked: newQueue(t)}
	}
	at := len(t.channel.handlers)
	for s.On.kind == onEvent && at > 0 && t.channel.handlers[at-1].On.kind != onEvent {
		at--
	}
	t.channel.handlers = slices.Insert(t.channel.handlers, at, s)
}

func (c *channel) trim() {
	for _, q := range [...]*queue{c.filling, c.draining, c.asked} {
		if q.len() == 0 && oversized(cap(q.rows.entities), q.rows.peak) {
			*q = *newQueue(c.typ)
		}
		q.rows.peak = 0
	}
}

func (w *World) send(typ *Type, to Entity, value unsafe.Pointer, delay uint64, sender *Owner) {
	if delay > 0 {
		w.timers.add(w.now, delay, typ, to, value, sender)
		return
	}
	w.enqueue(typ, to, value, 0, sender)
}

func (w *World) enqueue(typ *Type, to Entity, value unsafe.Pointer, flag byte, sender *Owner) {
	if to>>16 == Abroad>>16 && w.abroad != nil {
		w.exportEvent(typ, to, typ.bytes(value))
	} else {
		w.enqueueHere(typ, to, value, flag, sender)
	}
}

func (w *World) enqueueHere(typ *Type, to Entity, value unsafe.Pointer, flag byte, sender *Owner) {
	c := typ.channel
	if c == nil {
		if w.tapped(typ) {
			w.tap(typ, to, typ.bytes(value), sender.name())
		}
		return
	}
	if c.filling.len() == 0 {
		w.pending = append(w.pending, c)
	}
	c.filling.add(to, value, flag, sender)
	if w.lineage.Sign() != 0 {
		c.filling.lineage.Or(&c.filling.lineage, &w.lineage)
	}
}

// Tap shows hear each event that has an audience, and the name of the owner that sent it, once its handlers have run and none has cancelled it.
// It may be called in the middle of a commit, so it must only take note. A world has one tap.
func (w *World) Tap(hear func(event *Type, to Entity, value []byte, sender string)) { w.tap = hear }

func (w *World) tapped(typ *Type) bool {
	return w.tap != nil && typ.role == RoleEvent && typ.schema.Audience != schema.ToNobody
}

func (w *World) tapAll(typ *Type, q *queue) {
	for row := 0; w.tapped(typ) && row < q.len(); row++ {
		if q.flags[row] == 0 {
			w.tap(typ, q.rows.entities[row], typ.bytes(q.at(row)), q.senders[row].name())
		}
	}
}

// Settle delivers the events that are waiting, and those that they lead to.
// [World.Step] does so after every stage.
func (w *World) Settle() {
	for ; len(w.held)+len(w.pending) > 0; w.round++ {
		w.landHeld()
		pending := len(w.pending)
		for i := range pending {
			c := w.pending[i]
			c.filling, c.draining = c.draining, c.filling
			w.deliver(c, c.draining)
			w.tapAll(c.typ, c.draining)
			c.draining.reset()
		}
		w.pending = slices.Delete(w.pending, 0, pending)
	}
	w.round = 0
}

// Consult puts events to their handlers at once, and writes the handlers' changes
// back to values and cancelled. Their commands wait for the next [World.Settle].
// Call it outside systems, or from a [CommitHook].
func (w *World) Consult(event Typed, targets []Entity, values []byte, cancelled []bool) {
	typ := event.Type()
	if typ.channel == nil {
		clear(cancelled)
		return
	}
	q := w.fillAsked(typ, targets, values)
	w.deliver(typ.channel, q)
	typ.copyRows(unsafe.Pointer(unsafe.SliceData(values)), q.at(0), len(targets))
	q.drainFlags(cancelled)
}

// Ask puts a question about each target to the system that [Answer]s it. A
// target that does not match the system's query gets false. Ask returns false, and
// the answers mean nothing, if the system failed or its owner is disabled.
func (w *World) Ask(question Typed, targets []Entity, values []byte, answers []bool) bool {
	typ := question.Type()
	s := typ.channel.handlers[0]
	if s.Owner.disabled || !w.bill(s, len(targets)*workPerEvent+s.query.Backlog()) {
		return false
	}
	q := w.fillAsked(typ, targets, values)
	s.countDelivery(w.now)
	t := w.beginHandler(s, q, 0, q.len())
	w.timeWork(nil, t.call)
	if len(t.commands) > 0 {
		t.Fail(errors.New("gave a command, and a condition may only read"))
	}
	if t.err != nil {
		w.report(s, t.err, Nobody)
	} else {
		t.resolveWrites()
	}
	q.drainFlags(answers)
	w.spare = append(w.spare, t)
	return t.err == nil
}

func (w *World) fillAsked(typ *Type, targets []Entity, values []byte) *queue {
	q := typ.channel.asked
	values = values[:len(targets)*int(typ.size)]
	for i, e := range targets {
		q.add(e, unsafe.Add(unsafe.Pointer(unsafe.SliceData(values)), uintptr(i)*typ.size), 0, w.owners[0])
	}
	q.lineage.Set(&w.lineage)
	return q
}

func (q *queue) drainFlags(into []bool) {
	for i, flag := range q.flags {
		into[i] = flag != 0
	}
	q.reset()
}
