package ecs

import (
	"cmp"
	"slices"
)

type withdrawn struct {
	delayed
	// key is that of its alarm.
	key uint64
	row []byte
}

// PackOverhead says what a call of [World.Pack] costs however few entities it takes, in about the time of looking at one delayed event.
func (w *World) PackOverhead() (cost int64) {
	const perAlarm = 32
	for _, o := range w.owners {
		cost += o.timerBytes / timerOverhead
	}
	return cost + int64(len(w.timers.due))*perAlarm
}

// withdrawTimers removes the events that are aimed at the entities, and returns them in the order in which they were due.
func (w *World) withdrawTimers(entities []Entity) map[Entity][]withdrawn {
	if len(w.timers.due) == 0 {
		return nil
	}
	found := make(map[Entity][]withdrawn, len(entities))
	// The bits spare nearly every other event a look in the map.
	var maybe [1024]uint64
	for _, e := range entities {
		if w.Alive(e) {
			found[e] = nil
			maybe[e>>6%1024] |= 1 << (e % 64)
		}
	}
	leaves := func(d delayed) bool {
		if maybe[d.to>>6%1024]&(1<<(d.to%64)) == 0 {
			return false
		}
		_, ok := found[d.to]
		return ok
	}
	for key, a := range w.timers.due {
		w.timers.extract(key, a, leaves, func(d delayed, value []byte) { found[d.to] = append(found[d.to], withdrawn{d, key, value}) })
	}
	for _, events := range found {
		slices.SortStableFunc(events, func(a, b withdrawn) int { return cmp.Compare(a.key, b.key) })
	}
	return found
}
