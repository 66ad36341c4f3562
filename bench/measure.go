package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"
)

type workload struct {
	name string
	size int
	unit unit
	// ticks in one step, if not 1.
	ticks int
	// maxRounds keeps a slow workload short, if it is not 0.
	maxRounds int
	subjects  []subject
}

type unit struct {
	name string
	// nanoseconds that a step takes when the value is 1.
	nanoseconds func(size int) float64
	// items returns how many pieces of work in a step are compared with P.
	items func(size int) float64
}

func entities(size int) float64 { return float64(size) }

var (
	perEntity = unit{"ns/entity", entities, entities}
	perTick   = unit{"ms/tick", func(int) float64 { return 1e6 }, entities}
	// waited is for a gauge that returns [milliseconds].
	waited = unit{name: "ms"}
)

type role int

const (
	ours role = iota
	// A peer is what someone would use in place of modhost.
	peer
	// A yardstick shows what the work costs with no ECS and no sandbox.
	yardstick
)

type subject struct {
	name  string
	role  role
	start func(*trial) error
	// against names the subject to compare with, in place of the best peer.
	against string
	// unit names what its gauge returns, if that is not the workload's unit.
	unit string
}

// trial is one subject at work. Its start function reads the sizes and fills in the functions.
type trial struct {
	size, archetypes int

	// step does the workload once.
	step func() error
	// result is what the subjects must agree on, after equally many steps.
	result func() ([]float64, error)
	// gauge replaces step and result where the figure is not the time of a whole
	// step. It does the work, checks it, and returns one sample in the workload's unit.
	gauge    func() (float64, error)
	cleanups []func()

	stepsPerSample int
	samples        []float64 // nanoseconds a step, or what gauge returned
	allocations    []float64 // a step
}

func (t *trial) cleanup(f func()) { t.cleanups = append(t.cleanups, f) }

// tempDir returns an empty folder that lasts as long as the trial.
func (t *trial) tempDir() (string, error) {
	dir, err := os.MkdirTemp("", "modhost-bench")
	t.cleanup(func() { os.RemoveAll(dir) })
	return dir, err
}

func (t *trial) close() {
	for _, f := range slices.Backward(t.cleanups) {
		f()
	}
}

// errMissing is wrapped by a subject that needs something that is not installed.
var errMissing = errors.New("not available")

const (
	checkedSteps      = 3
	sampleTime        = 15 * time.Millisecond
	maxStepsPerSample = 2000
	// tolerance allows for Lua, which rounds to float32 only when it stores.
	tolerance = 1e-5
)

// measure starts every subject, checks them against one another, and then times them in turns.
func measure(w workload, archetypes, rounds int) ([]figure, error) {
	figures := make([]figure, len(w.subjects))
	trials := make([]*trial, len(w.subjects))
	var agreed agreement
	for i, s := range w.subjects {
		figures[i] = figure{Workload: w.name, Subject: s.name, Size: w.size, Unit: cmp.Or(s.unit, w.unit.name), subject: s}
		t := &trial{size: w.size, archetypes: archetypes}
		defer t.close()
		err := s.start(t)
		if errors.Is(err, errMissing) {
			figures[i].missing = err
			continue
		}
		if err == nil && t.gauge == nil {
			err = agreed.check(s.name, t)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		trials[i] = t
	}
	runtime.GC()
	for range min(rounds, cmp.Or(w.maxRounds, rounds)) {
		for i, t := range trials {
			if t == nil {
				continue
			}
			var err error
			labels := pprof.Labels("workload", w.name, "subject", w.subjects[i].name)
			pprof.Do(context.Background(), labels, func(context.Context) { err = t.sample() })
			if err != nil {
				return nil, fmt.Errorf("%s: %w", w.subjects[i].name, err)
			}
		}
	}
	for i, t := range trials {
		if t != nil {
			figures[i].fill(w, t)
		}
	}
	return figures, nil
}

// agreement holds the first subject's result.
type agreement struct {
	subject string
	result  []float64
}

func (a *agreement) check(subject string, t *trial) error {
	fastest := time.Duration(math.MaxInt64)
	for range checkedSteps {
		took, err := t.time(1)
		if err != nil {
			return err
		}
		fastest = min(fastest, took)
	}
	t.stepsPerSample = min(1+int(sampleTime/(fastest+1)), maxStepsPerSample)

	result, err := t.result()
	switch {
	case err != nil:
		return err
	case a.subject == "":
		*a = agreement{subject, result}
	case len(result) != len(a.result):
		return fmt.Errorf("its result has %d numbers, and that of %s has %d", len(result), a.subject, len(a.result))
	}
	for i, want := range a.result {
		if near := math.Abs(result[i]-want) <= tolerance*max(1, math.Abs(want)); !near {
			return fmt.Errorf("number %d of its result is %v, and %s has %v", i, result[i], a.subject, want)
		}
	}
	return nil
}

func (t *trial) time(steps int) (time.Duration, error) {
	began := time.Now()
	for range steps {
		if err := t.step(); err != nil {
			return 0, err
		}
	}
	return time.Since(began), nil
}

func (t *trial) sample() error {
	if t.gauge != nil {
		value, err := t.gauge()
		t.samples = append(t.samples, value)
		return err
	}
	// The subject before this one has emptied the caches.
	if err := t.step(); err != nil {
		return err
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	took, err := t.time(t.stepsPerSample)
	runtime.ReadMemStats(&after)
	t.samples = append(t.samples, float64(took)/float64(t.stepsPerSample))
	t.allocations = append(t.allocations, float64(after.Mallocs-before.Mallocs)/float64(t.stepsPerSample))
	return err
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
