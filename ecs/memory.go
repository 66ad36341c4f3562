package ecs

import "slices"

// Tables and buffers double as they fill, which is quick, and give back what has
// gone unused at intervals, which keeps them small.
const (
	trimInterval = 64 // ticks
	// keptRows is the spare room that is never worth a copy.
	keptRows = 256
	// squeezeSlack is the spare bytes that tables may gain between trims.
	squeezeSlack = 256 << 20
)

func (w *World) grow(t *table) {
	// Entities marched through many archetypes would otherwise leave each at full size.
	if w.allocated > w.squeezeAt {
		for _, other := range w.tables {
			if rows := len(other.entities); other != t && cap(other.entities) > 2*rows {
				w.resize(other, rows+rows/2)
			}
		}
		w.squeezeAt = 2*w.allocated + squeezeSlack
	}
	w.allocated -= cap(t.entities) * t.rowBytes
	t.grow()
	w.allocated += cap(t.entities) * t.rowBytes
}

func (w *World) resize(t *table, capacity int) {
	w.allocated += (capacity - cap(t.entities)) * t.rowBytes
	t.resize(capacity)
}

func (w *World) trim() {
	for _, t := range w.tables {
		// A table that is still filling, or that empties and refills, needs its room.
		settled := t.peak-len(t.entities) <= t.peak/64 && t.peak-t.trimmedPeak <= t.peak/64
		if spare := cap(t.entities) - t.peak - keptRows; spare > 2*t.peak || settled && spare > t.peak/16 {
			w.resize(t, t.peak+t.peak/32)
		}
		t.trimmedPeak, t.peak = t.peak, len(t.entities)
	}
	if cap(w.slots)-len(w.slots) > len(w.slots)/16+keptRows && len(w.slots) == w.trimmedSlots {
		w.slots = slices.Clone(w.slots)
	}
	w.trimmedSlots = len(w.slots)
	for _, t := range w.ticks {
		t.trimCommands()
		t.slots = nil
		t.overlay.trim()
	}
	w.heldView.trim()
	for _, typ := range w.types {
		if typ.channel != nil {
			typ.channel.trim()
		}
	}
}

// oversized reports whether a buffer has far more room than was lately used.
func oversized(capacity, peak int) bool { return capacity > 4*peak+16*keptRows }
