package conformance

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
)

// thoroughEvery is how many ticks lie between those on which instances are also replaced after each system.
const thoroughEvery = 25

// comparison is a check that runs each script in other ways.
type comparison struct {
	name string
	ways func(*baseline) []way
	// suggests is what a difference most likely means.
	suggests string
}

// way is how a run differs from its baseline. What is zero is the same.
type way struct {
	// phrase completes "got 5 …".
	phrase             string
	engine             sandbox.Engine
	batchRows, workers int
	replace            bool
	// restartAt lists the moments just before which the world is saved and loaded.
	restartAt []int
}

func always(ways ...way) func(*baseline) []way { return func(*baseline) []way { return ways } }

func (s Subject) comparisons() []comparison {
	var engines []way
	for _, engine := range s.Engines {
		if engine.Name() != s.Options.Engine.Name() {
			engines = append(engines, way{phrase: "on " + engine.Name(), engine: engine})
		}
	}
	all := []comparison{{
		"conformance: gives the same world on each engine", always(engines...),
		"engines differ only in the bits of a NaN; do not read the bits or the sign of a float that may be one",
	}, {
		"conformance: gives the same world with a new instance on every tick", always(way{phrase: "with a new instance on every tick", replace: true}),
		"the mod keeps state in its own memory, which a reload, a fault or a restart loses. Keep it in a component or a resource, " +
			"and take chance and time from the tick, not from the language's own generator, clock or map order",
	}, {
		"conformance: gives the same world after a save and load", restarts,
		"the mod keeps state in its own memory, which no save holds; keep it in a component or a resource",
	}, {
		"conformance: gives the same world twice", always(way{phrase: "the second time"}),
		"nothing in the sandbox should differ between two runs, so this is a bug in modhost, unless the mod's files changed meanwhile",
	}, {
		"conformance: gives the same world with other batch sizes", batchSizes,
		"the result depends on how rows are cut into batches. Look for work that is done once a call, a row's index, the batch's length, " +
			"rows compared with each other, an early stop, or the system's random stream where each entity's own is needed",
	}, {
		"conformance: gives the same world with more workers", always(way{phrase: "with 4 workers", workers: 4}),
		"workers each have an instance of the mod, so it passes data between systems or batches in its own memory; use a component or a resource",
	}}
	if len(engines) == 0 {
		return all[1:]
	}
	return all
}

// batchSizes are small enough to cut up the world's rows, and large enough that a big world does not spend its fuel on calls.
func batchSizes(b *baseline) (ways []way) {
	sizes := []int{1, 7}
	if b.entities > 2000 {
		sizes = []int{61, 4099}
	}
	for _, rows := range sizes {
		ways = append(ways, way{phrase: fmt.Sprint("in batches of ", rows), batchRows: rows})
	}
	return ways
}

// compare returns the first difference, or "".
func (s Subject) compare(c comparison, baselines []*baseline) string {
	for _, b := range baselines {
		for _, w := range c.ways(b) {
			if message := s.rerun(b, w); message != "" {
				return message + "\nwhat that suggests: " + c.suggests
			}
		}
	}
	return ""
}

func (s Subject) rerun(b *baseline, w way) string {
	at, differs := -1, false
	failure := s.playAs(w, b.Script, func(string) {}, func(g *game.Game, _ int) bool {
		at++
		differs = g.Hash() != b.moments[at].hash
		return !differs && at < len(b.moments)-1
	})
	switch {
	case failure != "":
		return fmt.Sprintf("%s fails only %s:\n%s", b.Name, w.phrase, failure)
	case !differs:
		return ""
	}
	where := fmt.Sprintf("%s first differs at %v", b.Name, b.moments[at])
	d, found := state.FirstDifference(s.trace(b, way{}, at), s.trace(b, w, at))
	if !found {
		return fmt.Sprintf("%s %s, though no field did when it was run again to trace it", where, w.phrase)
	}
	if d.System != "" {
		where += fmt.Sprintf(", in system %q", d.System)
	}
	return fmt.Sprintf("%s:\n    %v is %s, but %s %s", where, d.Key, d.Want, d.Got, w.phrase)
}

// trace runs a script again, and returns the changes that led to one of its moments from the one before.
func (s Subject) trace(b *baseline, w way, target int) (changes []state.Change) {
	var recorder *state.Recorder
	landed := func(system string) {
		if recorder != nil {
			recorder.Landed(system)
		}
	}
	at := -1
	s.playAs(w, b.Script, landed, func(g *game.Game, _ int) bool {
		if at++; at == target-1 {
			recorder = state.NewRecorder(g)
		} else if recorder != nil {
			recorder.Landed("")
			changes, recorder = recorder.Take(), nil
		}
		return at < target
	})
	return changes
}

func (s Subject) playAs(w way, script Script, landed func(system string), goOn func(g *game.Game, step int) bool) string {
	options := s.Options
	options.Engine, options.BatchRows, options.Workers = cmp.Or(w.engine, options.Engine), w.batchRows, cmp.Or(w.workers, options.Workers)
	options.AlwaysShare = w.workers > 1
	var loaded *game.Game
	options.OnLanded = func(system string) {
		landed(system)
		// This finds what one system leaves in memory for another. On every tick it would be slow.
		if w.replace && loaded != nil && loaded.World.Now()%thoroughEvery == 2 {
			loaded.Runtime.ReplaceInstances()
		}
	}
	at, unloadable := -1, ""
	failure := play(script, options, func(given *game.Game, step int) *game.Game {
		g := given
		if at++; slices.Contains(w.restartAt, at) {
			var err error
			if g, err = restart(given); err != nil {
				unloadable = err.Error()
				return nil
			}
		}
		if loaded = g; w.replace {
			g.Runtime.ReplaceInstances()
		}
		if goOn(g, step) {
			return g
		}
		if g != given {
			g.Close()
		}
		return nil
	})
	return cmp.Or(unloadable, failure)
}
