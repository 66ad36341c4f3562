package replay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"

	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
)

// maxTraced is the most entities whose fields are compared one by one.
const maxTraced = 200_000

// Result tells of a replay.
type Result struct {
	// From is the tick at which the recording starts. Tick and Hash are where the replay ended.
	From, Tick uint64
	Hash       string
	// Mods lists those that are not as they were recorded.
	Mods []ModChange
	// Difference is the first, or nil if the run was the same.
	Difference *Difference
	// Unfinished says why the recording has no proper end. It was replayed as far as it goes.
	Unfinished string `json:",omitempty"`
}

// Difference is where a replay parts from its recording.
type Difference struct {
	// Tick is the first that differs. If Earliest is less, the difference was seen on Tick, and began on one of those between.
	Tick, Earliest uint64
	// Parts says which parts of the world differed when it was seen.
	Parts []string
	// Value is the first that differs, with its system. It is known if the recorded mods repeat their run.
	Value string `json:",omitempty"`
	// RecordedFaults are those that the recording has on the tick where it was seen.
	RecordedFaults []guest.Fault `json:",omitempty"`
}

// Options configure [Run].
type Options struct {
	// Dir holds the mods to try: a mods directory or one mod. With "", they are the recorded ones.
	Dir string
	// KeepGoing runs on past a difference, with the recorded inputs.
	KeepGoing bool
	Open      Opener
	Logger    *slog.Logger
	// Progress, if set, is called after each tick.
	Progress func(done, total uint64)
}

// Run replays a recording, until its end, its first difference, or the end of ctx.
func Run(ctx context.Context, path string, o Options) (*Result, error) {
	r, err := scan(path)
	if err != nil {
		return nil, err
	}
	defer r.close()
	c, err := r.castFrom(o.Dir)
	if err != nil {
		return nil, err
	}
	result := &Result{From: r.begin.State.Tick, Mods: append([]ModChange{}, c.changes...)}
	for _, change := range c.changes {
		o.Logger.Warn(change.String())
	}
	if r.ending != nil {
		result.Unfinished = r.ending.Error()
	}
	checker, seen := newChecker(result.From), 0
	err = r.play(c, o.Open, Stage{}, func(g *game.Game, recorded *outcome) bool {
		if result.Difference == nil {
			result.Difference = checker.check(g, recorded)
		}
		if o.Progress != nil {
			o.Progress(uint64(seen), uint64(r.outcomes))
		}
		seen++
		goOn := (result.Difference == nil || o.KeepGoing) && seen <= r.outcomes && ctx.Err() == nil
		if !goOn {
			result.Tick, result.Hash = g.World.Now(), g.Hash()
		}
		return goOn
	})
	if d := result.Difference; err == nil && d != nil && len(c.changes) > 0 && ctx.Err() == nil {
		o.Logger.Info("found a difference; running the recorded mods and these again, to explain it", "tick", d.Tick)
		err = (&explainer{ctx, r, c, o.Open}).explain(d)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	return result, nil
}

// checker compares a world with each of a recording's outcomes in turn.
type checker struct {
	summer
	recorded, taken sums
	from            uint64
	// window is how many ticks the latest outcomes took to cover the whole world.
	window uint64
}

func newChecker(from uint64) *checker { return &checker{recorded: sums{}, taken: sums{}, from: from} }

func (c *checker) check(g *game.Game, o *outcome) *Difference {
	c.recorded.apply(o.Sums)
	window := max(c.window, o.Strides.ticks())
	c.window = o.Strides.ticks()
	var parts []string
	if taken := c.take(g, o.Strides, c.taken); !maps.Equal(taken, c.recorded) {
		parts = taken.differences(c.recorded)
	} else if o.Hash == "" || o.Hash == g.Hash() {
		return nil
	} else {
		parts = []string{"the hash of the whole, which is " + o.Hash + " in the recording"}
	}
	return &Difference{Tick: o.Tick, Earliest: o.Tick - min(window-1, o.Tick-min(c.from, o.Tick)), Parts: parts, RecordedFaults: o.Faults}
}

// explainer runs the recorded mods as well, which gives all that the recording itself is too small to hold.
type explainer struct {
	ctx context.Context
	*recording
	tried cast
	open  Opener
}

func (e *explainer) explain(d *Difference) error {
	want, entities, err := e.hashes(cast{}, d)
	if err != nil || want == nil {
		return err
	}
	if d.Earliest < d.Tick {
		got, _, err := e.hashes(e.tried, d)
		if err != nil {
			return err
		}
		for tick := d.Earliest; tick <= d.Tick; tick++ {
			if !maps.Equal(got[tick], want[tick]) {
				d.Tick, d.Earliest = tick, tick
			}
		}
	}
	if d.Earliest < d.Tick || d.Tick == e.begin.State.Tick || entities > maxTraced {
		return nil
	}
	recorded, err := e.trace(cast{}, d.Tick)
	tried, triedErr := e.trace(e.tried, d.Tick)
	if first, found := state.FirstDifference(recorded, tried); found {
		d.Value = fmt.Sprintf("%v is %s, but %s with the recorded mods", first.Key, first.Got, first.Want)
		if first.System != "" {
			d.Value = fmt.Sprintf("after system %q, %s", first.System, d.Value)
		}
	}
	return errors.Join(err, triedErr)
}

// hashes returns the full sums of the ticks on which a difference may have begun.
// For the recorded mods they are nil if those do not repeat their own run.
func (e *explainer) hashes(c cast, d *Difference) (byTick map[uint64]sums, entities int, err error) {
	byTick = map[uint64]sums{}
	checker := newChecker(0)
	err = e.play(c, e.open, Stage{Quiet: true}, func(g *game.Game, recorded *outcome) bool {
		if len(c.changes) == 0 && checker.check(g, recorded) != nil || e.ctx.Err() != nil {
			byTick = nil
			return false
		}
		if entities = g.World.Len(); recorded.Tick >= d.Earliest {
			byTick[recorded.Tick] = checker.take(g, strides{}, sums{})
		}
		return recorded.Tick < d.Tick
	})
	return byTick, entities, err
}

// trace returns the changes that lead to the end of a tick from that of the one before.
func (e *explainer) trace(c cast, tick uint64) (changes []state.Change, err error) {
	var recorder *state.Recorder
	landed := func(system string) {
		if recorder != nil {
			recorder.Landed(system)
		}
	}
	err = e.play(c, e.open, Stage{Quiet: true, OnLanded: landed}, func(g *game.Game, recorded *outcome) bool {
		if recorder != nil {
			recorder.Landed("")
			changes = recorder.Take()
		} else if recorded.Tick == tick-1 {
			recorder = state.NewRecorder(g)
		}
		return recorded.Tick < tick && e.ctx.Err() == nil
	})
	return changes, err
}
