package main

import (
	"path/filepath"
	"time"
)

// record is a tick of the world that the saves' workloads have, with no recording and with one as sim
// makes it, which hashes the whole world on every tick. A served world hashes only a share.
var record = workload{name: "record", size: 100_000, unit: waited, subjects: []subject{
	{name: "off", start: startRecord(false)},
	{name: "sim", start: startRecord(true)},
}}

func startRecord(recorded bool) func(*trial) error {
	return func(t *trial) error {
		world, err := newSavedWorld(t)
		if err == nil && recorded {
			err = world.Record(filepath.Join(world.options.Save, "run.replay"))
		}
		t.gauge = func() (float64, error) {
			began := time.Now()
			world.Step()
			return milliseconds(time.Since(began)), world.wantEffects(3 * t.size)
		}
		return err
	}
}
