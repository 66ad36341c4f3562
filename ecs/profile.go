package ecs

import (
	"sync/atomic"
	"time"
)

// Cost is what a system or a phase has taken.
type Cost struct {
	Name string
	// Owner is "" for the host.
	Owner string
	// Stage counts from 1. It is 0 for a system that something other than the tick runs.
	Stage int
	Phase bool
	// On is the type that makes a handler, an observer or a condition run.
	On string
	// Time covers a system's runs, on however many workers, and the landing of its commands. It leaves out the handlers that they set off.
	Time time.Duration
	// Fuel is the sum of [Tick.NoteFuel], and CommandBytes that of [Tick.Footprint].
	Fuel, CommandBytes int64
}

type profile struct {
	profiling bool
	// timed is the wall-clock time that has been put down to a system or a phase.
	timed time.Duration
}

type meter struct{ nanoseconds, fuel, commandBytes atomic.Int64 }

func (m *meter) take(c Cost) Cost {
	c.Time, c.Fuel, c.CommandBytes = time.Duration(m.nanoseconds.Swap(0)), m.fuel.Swap(0), m.commandBytes.Swap(0)
	return c
}

// Profile switches the timing of systems and phases on or off, between ticks. While it is off, no clock is read.
func (w *World) Profile(on bool) {
	w.profiling = on
	w.TakeCosts(func(Cost) {})
}

// TakeCosts visits what each system and phase has taken since the last call, in the order in which they run, and
// then the handlers. It returns the wall-clock time of them all, which is less than their sum if they ran side by side.
func (w *World) TakeCosts(visit func(Cost)) (timed time.Duration) {
	number := 0
	for _, st := range w.stages {
		if st.phase != nil || len(st.systems) > 0 {
			number++
		}
		if st.phase != nil {
			visit(st.meter.take(Cost{Name: st.name, Stage: number, Phase: true}))
		}
		for _, s := range st.systems {
			visit(s.meter.take(Cost{Name: s.Name, Owner: s.Owner.Name, Stage: number}))
		}
	}
	for _, s := range w.order {
		if s.On.subject != nil {
			visit(s.meter.take(Cost{Name: s.Name, Owner: s.Owner.Name, On: s.On.subject.name}))
		} else if s.On.kind == onStartup {
			visit(s.meter.take(Cost{Name: s.Name, Owner: s.Owner.Name}))
		}
	}
	timed, w.timed = w.timed, 0
	return timed
}

// NoteFuel adds to the system's [Cost].
func (t *Tick) NoteFuel(fuel int64) {
	if t.world.profiling {
		t.system.meter.fuel.Add(fuel)
	}
}

// timeWork is for the goroutine that steps the world. What is timed within work is not counted twice. The meter may be nil.
func (w *World) timeWork(m *meter, work func()) {
	if !w.profiling {
		work()
		return
	}
	before, began := w.timed, time.Now()
	work()
	own := time.Since(began) - (w.timed - before)
	if w.timed += own; m != nil {
		m.nanoseconds.Add(int64(own))
	}
}

// call runs the system, on any goroutine.
func (t *Tick) call() {
	s := t.system
	if !t.world.profiling {
		s.Run(t)
		return
	}
	began := time.Now()
	s.Run(t)
	s.meter.nanoseconds.Add(int64(time.Since(began)))
	s.meter.commandBytes.Add(int64(t.Footprint()))
}

// StoredBytes returns what counts against each owner's [Limits.Bytes], by its name.
func (w *World) StoredBytes() map[string]int64 {
	// How soon a commit is rehearsed must not depend on whether anyone has looked.
	defer func(headroom int64) { w.headroom = headroom }(w.headroom)
	w.measureBytes()
	stored := map[string]int64{}
	for _, o := range w.owners[1:] {
		stored[o.Name] = o.bytes
	}
	return stored
}
