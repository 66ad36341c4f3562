package ecs

import (
	"maps"
	"slices"
	"unsafe"
)

// Time stands still for a delayed event whose type is dormant, or that a disabled owner has sent to itself.
// Otherwise it would fall due with nobody to hear it, and a chain of such events would end for good.
// Its alarm is then not under a tick, but under pausedKey plus the ticks that it has left.
const pausedKey = 1 << 63

// dueTick returns when an alarm falls due, or would if it were not paused.
func dueTick(key, now uint64) uint64 {
	if key >= pausedKey {
		return now + max(key-pausedKey, 1)
	}
	return key
}

func (w *World) mustPause(typ *Type, sender *Owner) bool {
	return sender.disabled && typ.owner == sender || w.typesByName[typ.name] != typ
}

// addTimer is for an event that was sent some time ago, and so may have to be paused.
func (w *World) addTimer(ticks uint64, typ *Type, to Entity, value unsafe.Pointer, sender *Owner) {
	from := w.now
	if w.mustPause(typ, sender) {
		from = pausedKey
	}
	w.timers.add(from, ticks, typ, to, value, sender)
}

// reviewTimers pauses and resumes events at the start of a tick, if any type or owner has come or gone.
func (w *World) reviewTimers() {
	ts := &w.timers
	for _, o := range w.owners {
		ts.unreviewed, o.switched = ts.unreviewed || o.switched, false
	}
	if !ts.unreviewed {
		return
	}
	ts.unreviewed = false
	for _, key := range slices.Sorted(maps.Keys(ts.due)) {
		misplaced := func(d delayed) bool { return w.mustPause(d.typ, d.sender) != (key >= pausedKey) }
		ts.extract(key, ts.due[key], misplaced, func(d delayed, value []byte) {
			w.addTimer(dueTick(key, w.now)-w.now, d.typ, d.to, unsafe.Pointer(unsafe.SliceData(value)), d.sender)
		})
	}
}
