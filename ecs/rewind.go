package ecs

import "github.com/modhost/modhost/schema"

// Rewind drops all that a transactional run has done so far, so that it can start again from its first row.
func (t *Tick) Rewind() {
	events := t.events
	t.reset(t.system, t.Part(), t.from, t.to)
	t.events = events
}

// Part numbers the runs that share a parallel system's rows, in the order of those.
func (t *Tick) Part() int { return int(t.firstSpawn &^ schema.ProvisionalBit >> 32) }

// Retried reports whether a failure of this run leads to runs on parts of its events, and not yet to a [Fault].
func (t *Tick) Retried() bool {
	return t.events != nil && t.to-t.from > 1 && t.system.On.kind != onQuestion
}
