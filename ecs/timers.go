package ecs

import (
	"maps"
	"slices"
	"unsafe"
)

// timers holds delayed events by the tick on which they fall due, so that waiting costs nothing.
type timers struct {
	due   map[uint64]*alarm
	spare *alarm
	// unreviewed says that some may have to be paused or resumed.
	unreviewed bool
}

// alarm is the events of one tick, in the order in which they were sent.
type alarm struct {
	events []delayed
	values []byte
}

type delayed struct {
	typ    *Type
	to     Entity
	sender *Owner
	value  int // its offset in values
}

// Delayed is an event that is waiting for its tick. That recedes while its type is dormant, or while an owner that sent it to itself is disabled.
type Delayed struct {
	Due   uint64
	Event *Type
	To    Entity
	Value []byte
}

// Delayed yields the waiting events in the order in which they will be handled.
func (w *World) Delayed(yield func(Delayed) bool) {
	for _, due := range slices.Sorted(maps.Keys(w.timers.due)) {
		a := w.timers.due[due]
		for _, d := range a.events {
			if !yield(Delayed{dueTick(due, w.now), d.typ, d.to, a.value(d)}) {
				return
			}
		}
	}
}

// timerOverhead is roughly the most that one delayed event takes beyond its value.
const timerOverhead = 128

func (ts *timers) add(now, delay uint64, typ *Type, to Entity, value unsafe.Pointer, sender *Owner) {
	due := now + delay
	a := ts.due[due]
	if a == nil {
		// One small event must not keep a large alarm for long.
		if a = ts.spare; a != nil && (delay <= trimInterval || cap(a.events) == 1 && cap(a.values) <= timerOverhead) {
			ts.spare = nil
		} else {
			a = &alarm{}
		}
		if ts.due == nil {
			ts.due = map[uint64]*alarm{}
		}
		ts.due[due] = a
	}
	a.events = append(a.events, delayed{typ, to, sender, len(a.values)})
	a.values = append(a.values, typ.bytes(value)...)
	sender.timerBytes += timerBytes(typ)
}

func timerBytes(typ *Type) int64 { return int64(typ.size) + timerOverhead }

func (a *alarm) value(d delayed) []byte { return a.values[d.value:][:d.typ.size] }

func (ts *timers) count(typ *Type) (n int) {
	for _, a := range ts.due {
		for _, d := range a.events {
			if d.typ == typ {
				n++
			}
		}
	}
	return n
}

// extract removes the chosen events from one alarm, and hands each to take.
func (ts *timers) extract(key uint64, a *alarm, chosen func(delayed) bool, take func(d delayed, value []byte)) {
	if !slices.ContainsFunc(a.events, chosen) {
		return
	}
	rest := &alarm{}
	for _, d := range a.events {
		value := a.value(d)
		if chosen(d) {
			d.sender.timerBytes -= timerBytes(d.typ)
			take(d, value)
			continue
		}
		d.value = len(rest.values)
		rest.events, rest.values = append(rest.events, d), append(rest.values, value...)
	}
	if ts.due[key] = rest; len(rest.events) == 0 {
		delete(ts.due, key)
	}
}

// migrate changes the waiting events of a type that has been replaced.
func (ts *timers) migrate(r replacement) {
	for _, a := range ts.due {
		for i := range a.events {
			if d := &a.events[i]; d.typ == r.was {
				before, at := a.value(*d), len(a.values)
				a.values = append(a.values, r.now.schema.Default...)
				r.migration.Apply(a.values[at:], before)
				d.typ, d.value = r.now, at
				d.sender.timerBytes += timerBytes(r.now) - timerBytes(r.was)
			}
		}
	}
}

func (ts *timers) fire(w *World) {
	a := ts.due[w.now]
	if a == nil {
		return
	}
	delete(ts.due, w.now)
	for _, d := range a.events {
		d.sender.timerBytes -= timerBytes(d.typ)
		w.enqueue(d.typ, d.to, unsafe.Pointer(unsafe.SliceData(a.value(d))), 0, d.sender)
	}
	if !oversized(cap(a.events)+cap(a.values)/8, 0) {
		a.events, a.values, ts.spare = a.events[:0], a.values[:0], a
	}
}
