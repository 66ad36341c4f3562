package ecs

import (
	"slices"
	"time"
)

// partRows is the size of the parts of a parallel system. It is fixed, so that
// the parts, and with them the provisional handles, are the same for any number of workers.
const partRows = 1024

// worthSharing is the work below which waking another core costs more than it saves.
const worthSharing = 400 * time.Microsecond

// stage is a set of systems that may run side by side.
type stage struct {
	systems []*system
	jobs    []*Tick
	runJob  func(int)
	// work is how long its jobs have lately taken in all.
	work time.Duration
}

func (w *World) startUp() {
	for _, st := range w.startup {
		for _, s := range st.systems {
			w.startedUp[s.Name] = true
		}
	}
	w.runStages(w.startup)
	w.startup = nil
}

func (w *World) runStages(stages []*stage) {
	for _, st := range stages {
		st.jobs = st.jobs[:0]
		for _, s := range st.systems {
			if !s.Owner.disabled && (s.Every == 1 || w.now%uint64(s.Every) == 0) {
				st.jobs = w.prepare(s, st.jobs)
			}
		}
		w.runJobs(st)
		w.apply(w.accept(st.jobs))
		w.Settle()
	}
}

// prepare finds a system's rows, and adds a job for each part of them.
func (w *World) prepare(s *system, jobs []*Tick) []*Tick {
	s.findSpans()
	if s.query != nil && s.rows == 0 {
		s.markChangesSeen()
		return jobs
	}
	parts, size := 1, s.rows
	if s.Parallel && s.rows > partRows {
		parts, size = (s.rows+partRows-1)/partRows, partRows
	}
	for len(s.parts) < parts {
		s.parts = append(s.parts, w.newTick())
	}
	for i, t := range s.parts[:parts] {
		t.begin(s, i, i*size, min((i+1)*size, s.rows))
	}
	return append(jobs, s.parts[:parts]...)
}

func (w *World) runJobs(st *stage) {
	if len(st.jobs) < 2 || w.options.Workers == 1 {
		for _, t := range st.jobs {
			t.system.Run(t)
		}
		return
	}
	if st.runJob == nil {
		st.runJob = func(i int) { st.jobs[i].system.Run(st.jobs[i]) }
	}
	workers := 1
	if st.work > worthSharing || w.options.AlwaysShare {
		workers = w.options.Workers
	}
	// One slow run, from a pause or a cold start, should not wake the workers for long.
	work := min(w.workers.each(workers, len(st.jobs), st.runJob), 3*worthSharing)
	st.work += (work - st.work) / 4
}

// dropFailed reports each system that has a failed part, and removes all of its parts.
func (w *World) dropFailed(ticks []*Tick) []*Tick {
	for i := 0; i < len(ticks); i++ {
		if failed := ticks[i]; failed.err != nil {
			w.report(failed.system, failed.err, Nobody)
			ticks = slices.DeleteFunc(ticks, func(t *Tick) bool { return t.system == failed.system })
			i = -1
		}
	}
	return ticks
}

func (w *World) report(s *system, err error, culprit Entity) {
	if w.options.OnFault != nil {
		w.options.OnFault(Fault{Owner: s.Owner, System: s.Name, Tick: w.now, Err: err, Culprit: culprit})
	}
}
