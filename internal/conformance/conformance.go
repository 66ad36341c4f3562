// Package conformance checks that a Wasm mod keeps the host's promise: the same seed
// and inputs give the same world, however the host runs it. docs/testing.md describes
// the checks. The suite for SDKs is in package suite.
package conformance

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/sandbox"
)

// The names of the checks that are not comparisons.
const (
	loads   = "conformance: has valid imports, exports, version and schemas"
	behaves = "conformance: runs without a fault, within its budgets"
)

// Subject is a mod to check.
type Subject struct {
	Mod *pack.Mod
	// Load loads it with its dependencies.
	Load func(game.Options) (*game.Game, error)
	// Scripts are its scenarios. One that fails by itself is left out.
	Scripts []Script
	// Options are what every run starts from, and Engines those to compare theirs with.
	Options game.Options
	Engines []sandbox.Engine
}

// Result is what came of one check. Message is empty if it passed.
type Result struct {
	Check, Message string
	Took           time.Duration
}

// Checks lists the names of the checks.
func (s Subject) Checks() []string {
	names := []string{loads, behaves}
	for _, c := range s.comparisons() {
		names = append(names, c.name)
	}
	return names
}

// Check runs the chosen checks, and those that they rest on, which it reports only if they fail.
// Checks that a failure leaves nothing to do are left out. The usage is nil if the mod does not load.
func (s Subject) Check(chosen []string) ([]Result, *Usage) {
	began := time.Now()
	s.Options.Workers = 1 // with more, which instance runs what depends on timing
	cast, err := s.readCast()
	if err != nil {
		return []Result{{loads, err.Error(), time.Since(began)}}, nil
	}
	results := []Result{{loads, "", time.Since(began)}}

	began = time.Now()
	baselines := make([]*baseline, 1+len(s.Scripts))
	sideBySide(len(baselines), func(i int) {
		if i == 0 {
			baselines[i] = s.defaultRun(cast)
		} else {
			baselines[i] = s.record(s.Scripts[i-1])
		}
	})
	results = append(results, Result{behaves, baselines[0].failure, time.Since(began)})
	usage := cast.usage(baselines)
	baselines = slices.DeleteFunc(baselines, func(b *baseline) bool { return b.failure != "" })

	comparisons := slices.DeleteFunc(s.comparisons(), func(c comparison) bool { return len(baselines) == 0 || !slices.Contains(chosen, c.name) })
	compared := make([]Result, len(comparisons))
	sideBySide(len(comparisons), func(i int) {
		began := time.Now()
		message := s.compare(comparisons[i], baselines)
		compared[i] = Result{comparisons[i].name, message, time.Since(began)}
	})
	return slices.DeleteFunc(append(results, compared...), func(r Result) bool { return r.Message == "" && !slices.Contains(chosen, r.Check) }), usage
}

func sideBySide(jobs int, run func(job int)) {
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for job := range jobs {
		cores <- struct{}{}
		running.Go(func() {
			run(job)
			<-cores
		})
	}
	running.Wait()
}

// Usage is the most that a mod used in any tick of its default run and scenarios.
type Usage struct {
	Mod                       string
	Fuel, FuelBudget          int64
	MemoryBytes, MemoryBudget int64
	// Ticks is the length of the default run.
	Ticks uint64
	// Notes tell what limited the checks.
	Notes []string `json:",omitempty"`
}

func (u Usage) String() string {
	const mebibyte = 1 << 20
	percent := func(used, budget int64) float64 { return 100 * float64(used) / float64(budget) }
	return fmt.Sprintf("fuel %d of %d a tick (%.2f%%), memory %.1f of %.1f MiB (%.1f%%)", u.Fuel, u.FuelBudget, percent(u.Fuel, u.FuelBudget),
		float64(u.MemoryBytes)/mebibyte, float64(u.MemoryBudget)/mebibyte, percent(u.MemoryBytes, u.MemoryBudget))
}

func (c *cast) usage(baselines []*baseline) *Usage {
	u := &Usage{Mod: c.mod.ID, FuelBudget: c.limits.Fuel, MemoryBudget: c.limits.MemoryBytes, Ticks: baselines[0].ticks}
	ran := map[string]bool{}
	for _, b := range baselines {
		u.Fuel, u.MemoryBytes = max(u.Fuel, b.fuel), max(u.MemoryBytes, b.memory)
		u.Notes = append(u.Notes, b.notes...)
		maps.Copy(ran, b.ran)
	}
	if baselines[0].failure != "" {
		u.Notes = append(u.Notes, "these figures leave out the work that faulted")
		return u
	}
	for _, system := range c.Systems {
		// A condition lands nothing, so there is no telling whether it ran.
		if system.Trigger != abi.TriggerCondition && !ran[c.mod.ID+"/"+system.Name] {
			u.Notes = append(u.Notes, fmt.Sprintf("system %q never ran, so it was not checked; add a scenario in which it does", system.Name))
		}
	}
	return u
}
