package guest

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
)

// leeway multiplies the budgets of a replay, so that a run which just fitted does so again,
// whatever the order of workers, the state of its instance, or the logging that a modder has added.
const leeway = 4

// RunID names one run of a system. Number counts a handler's runs since the tick began, and is 0 for other systems.
type RunID struct {
	Tick   uint64
	System string
	Number int `json:",omitempty"`
}

// Overrun is a run that failed for want of fuel, time or memory. Unlike other
// faults it depends on the clock, the workers, the instance or the save, so it is an input.
type Overrun struct {
	RunID
	Message            string
	Stack              []string `json:",omitempty"`
	Excused, Abandoned bool     `json:",omitempty"`
}

func (o *Overrun) Error() string { return o.Message }

// Overruns notes a world's overruns, or imposes those of another world.
type Overruns struct {
	imposing bool

	lock sync.Mutex
	// runs counts each handler's runs on the tick now.
	now      uint64
	runs     map[string]int
	failures map[RunID]failure
}

// failure is that of the first of a system's parts to have one, as the world reports it. It need not be an overrun.
type failure struct {
	part    int
	overrun *Overrun
}

// NoteOverruns starts to note them, between ticks, and goes on through reloads.
func (rt *Runtime) NoteOverruns() *Overruns {
	rt.overruns = &Overruns{runs: map[string]int{}, failures: map[RunID]failure{}}
	return rt.overruns
}

// IgnoreOverruns ends [Runtime.NoteOverruns].
func (rt *Runtime) IgnoreOverruns() { rt.overruns = nil }

// ImposeOverruns makes runs fail as [Overruns.Impose] says, and gives all others room to spare.
func (rt *Runtime) ImposeOverruns() *Overruns {
	rt.NoteOverruns().imposing = true
	rt.allowLeeway()
	return rt.overruns
}

func (rt *Runtime) allowLeeway() {
	if rt.overruns != nil && rt.overruns.imposing {
		rt.config.Limits.Fuel *= leeway
		rt.config.Limits.CommandBytes *= leeway
	}
}

// Take returns those since it was last called, between ticks.
func (o *Overruns) Take() (overruns []Overrun) {
	for _, f := range o.failures {
		if f.overrun != nil {
			overruns = append(overruns, *f.overrun)
		}
	}
	clear(o.failures)
	slices.SortFunc(overruns, func(a, b Overrun) int {
		return cmp.Or(cmp.Compare(a.Tick, b.Tick), cmp.Compare(a.System, b.System), cmp.Compare(a.Number, b.Number))
	})
	return overruns
}

// Impose replaces those that are to come, between ticks.
func (o *Overruns) Impose(overruns []Overrun) {
	clear(o.failures)
	for i := range overruns {
		o.failures[overruns[i].RunID] = failure{overrun: &overruns[i]}
	}
}

// run is [system.attempt] for a world that is being recorded or replayed.
func (o *Overruns) run(s *system, t *ecs.Tick) {
	id, imposed := o.begin(s, t)
	if imposed != nil {
		s.impose(t, imposed)
		return
	}
	abandoned, err := s.attempt(t)
	if err == nil || o.imposing {
		return
	}
	f := failure{part: t.Part()}
	if abandoned || overran(err) {
		described := describe(err)
		f.overrun = &Overrun{id, described.Error, described.Stack, s.mod.excused(err), abandoned}
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	if other, failed := o.failures[id]; !failed || f.part < other.part {
		o.failures[id] = f
	}
}

func (o *Overruns) begin(s *system, t *ecs.Tick) (id RunID, imposed *Overrun) {
	id = RunID{Tick: t.Now(), System: s.name}
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.now != id.Tick {
		o.now = id.Tick
		clear(o.runs)
	}
	if t.Delivery() > 0 {
		o.runs[s.name]++
		id.Number = o.runs[s.name]
	}
	if o.imposing {
		imposed = o.failures[id].overrun
	}
	return id, imposed
}

func (s *system) impose(t *ecs.Tick, overrun *Overrun) {
	var err error = overrun
	if overrun.Excused {
		err = Excuse(err)
	}
	if overrun.Abandoned {
		t.Abandon(err)
		return
	}
	if c, noInstance := s.mod.acquire(); noInstance == nil {
		c.instance.Close()
	}
	t.Fail(err)
}

type shortage struct{ error }

// Shortage is [Excuse] for a limit on the host's own memory, which a replay may not come to by itself.
func Shortage(err error) error { return Excuse(shortage{err}) }

func overran(err error) bool {
	_, short := errors.AsType[shortage](err)
	if _, tooMany := errors.AsType[commandOverflow](err); tooMany || short || errors.Is(err, errOutOfFuel) {
		return true
	}
	crash, _ := errors.AsType[*sandbox.Fault](err)
	return crash != nil && (crash.Reason == sandbox.OutOfFuel || crash.Reason == sandbox.Deadline || crash.Reason == sandbox.OutOfMemory)
}
