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
	// phase is set, in place of systems, for the work of [World.AddPhase].
	phase  func()
	name   string
	meter  meter
	jobs   []*Tick
	runJob func(int)
	// work is how long its jobs have lately taken in all.
	work time.Duration
}

func (w *World) runStages(stages []*stage) {
	for _, st := range stages {
		if st.phase != nil {
			w.timeWork(&st.meter, st.phase)
			w.Settle()
			continue
		}
		st.jobs = st.jobs[:0]
		for _, s := range st.systems {
			if w.due(s) {
				st.jobs = w.prepare(s, st.jobs)
			}
		}
		w.timeWork(nil, func() { w.runJobs(st) })
		accepted := w.accept(st.jobs)
		w.landColumns(accepted)
		w.landCommands(accepted)
		w.Settle()
	}
}

func (w *World) due(s *system) bool {
	if s.On.kind == onStartup && w.startedUp[s.Name] {
		return false
	}
	return !s.Owner.disabled && (s.Every == 1 || w.now%uint64(s.Every) == 0)
}

// noteRun notes that a system's run has landed.
func (w *World) noteRun(s *system) {
	if s.On.kind == onStartup {
		w.startedUp[s.Name] = true
	}
	for i := range s.changes {
		s.changes[i].since = s.changes[i].upTo
	}
}

// prepare finds a system's rows, and adds a job for each part of them.
func (w *World) prepare(s *system, jobs []*Tick) []*Tick {
	if !w.bill(s, s.query.Backlog()) || !w.bill(s, s.changeChecks()*workPerChangeCheck) {
		return jobs
	}
	if s.findSpans(); !w.bill(s, len(s.spans)*workPerSpan) {
		s.spans = nil
		return jobs
	}
	if s.query != nil && s.rows == 0 {
		w.noteRun(s)
		return jobs
	}
	s.sightColumns()
	if s.failed.Load() {
		s.failed.Store(false)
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
			t.run()
		}
		return
	}
	if st.runJob == nil {
		st.runJob = func(i int) { st.jobs[i].run() }
	}
	workers := 1
	if st.work > worthSharing || w.options.AlwaysShare {
		workers = w.options.Workers
	}
	// One slow run, from a pause or a cold start, should not wake the workers for long.
	work := min(w.workers.each(workers, len(st.jobs), st.runJob), 3*worthSharing)
	st.work += (work - st.work) / 4
}

// run skips the parts after one that has failed, as all of them will be dropped.
func (t *Tick) run() {
	if s := t.system; !s.failed.Load() {
		if t.call(); t.err != nil {
			s.failed.Store(true)
		}
	}
}

// dropFailed reports each system that has a failed part, and removes all of its parts.
func (w *World) dropFailed(ticks []*Tick) []*Tick {
	failed := func(t *Tick) bool { return t.err != nil }
	if !slices.ContainsFunc(ticks, failed) {
		return ticks
	}
	kept := ticks[:0]
	for len(ticks) > 0 {
		parts := 1
		for parts < len(ticks) && ticks[parts].system == ticks[0].system {
			parts++
		}
		if i := slices.IndexFunc(ticks[:parts], failed); i >= 0 {
			if s := ticks[i].system; !s.Transactional {
				s.touchWritten() // what it wrote in place stays
			}
			w.report(ticks[i].system, ticks[i].err, Nobody)
		} else {
			kept = append(kept, ticks[:parts]...)
		}
		ticks = ticks[parts:]
	}
	return kept
}

func (w *World) report(s *system, err error, culprit Entity) {
	if w.options.OnFault != nil {
		w.options.OnFault(Fault{Owner: s.Owner, System: s.Name, Tick: w.now, Err: err, Culprit: culprit, Subject: s.On.subject})
	}
}
