package netsync

import (
	"math"
	"slices"

	"github.com/modhost/modhost/terrain"
)

// lookout updates views, one after another. It writes nothing else, so several can work at once.
type lookout struct {
	// inView holds what the viewer at hand sees, and is empty between viewers. watched holds what any client sees.
	inView, watched idSet
	entering        []id
	merged, fresh   view
}

func (l *lookout) begin(words int) {
	lengthen(&l.inView, words)
	lengthen(&l.watched, words)
	clear(l.watched)
}

func (l *lookout) updateView(v *Viewer) {
	v.removedEarlier = len(v.removed)
	l.dropLeavers(v)
	l.findEntering(v)
	switch count, most := len(v.view)+len(l.entering)-1, v.r.limits.Entities; {
	case count > most:
		l.merged = l.admitEntering(v, append(l.merged[:0], v.view...))
		v.view = append(v.view[:0], l.keepNearest(v, l.merged)...)
	case count < most-most/8:
		v.crowding = min(1, float32(v.crowding*1.01)+0.001)
		fallthrough
	default:
		v.view = l.admitEntering(v, v.view)
	}
	inView, watched, isClient := l.inView, l.watched[:len(l.inView)], -bit(v.out != nil)
	for _, s := range v.view {
		watched[s.id/64] |= 1 << (s.id % 64) & isClient
		inView[s.id/64] = 0
	}
}

func (l *lookout) dropLeavers(v *Viewer) {
	slices.Sort(v.owned)
	view, kept := v.view, 1
	inView, offered, places, at, far := l.inView, v.r.offered[:len(l.inView)], v.r.places, v.at, v.far
	for i := kept; i < len(view); i++ {
		// The inner loop calls nothing, so that its variables stay in registers.
		for ; i < len(view) && offered.has(view[i].id) && places[view[i].id].distanceSquared(at) <= far; i++ {
			inView.add(view[i].id)
			view[kept] = view[i]
			kept++
		}
		if i == len(view) {
			break
		}
		if _, isOwned := slices.BinarySearch(v.owned, view[i].id); isOwned {
			inView.add(view[i].id)
			view[kept] = view[i]
			kept++
		} else {
			v.forget(&view[i])
		}
	}
	v.view = view[:kept]
}

func (l *lookout) findEntering(v *Viewer) {
	l.entering = l.entering[:0]
	for _, n := range v.ownedNear {
		l.enter(n)
	}
	for _, cell := range v.cells {
		for spots := v.r.grid.in(cell); ; spots = spots[1:] {
			if spots = fromFirstNew(spots, l.inView, v.at, v.near); len(spots) == 0 {
				break
			}
			l.enter(spots[0].id)
		}
	}
}

// fromFirstNew skips to an entity that is near and not in view. It asks both at once, as neither alone can be predicted.
//
//go:noinline
func fromFirstNew(spots []spot, inView idSet, at place, near float32) []spot {
	for i := range spots {
		s := &spots[i]
		if (uint64(math.Float32bits(near-s.distanceSquared(at))>>31)|inView[s.id/64]>>(s.id%64))&1 == 0 {
			return spots[i:]
		}
	}
	return nil
}

func (l *lookout) enter(n id) {
	if !l.inView.has(n) {
		l.inView.add(n)
		l.entering = append(l.entering, n)
	}
}

func (l *lookout) admitEntering(v *Viewer, into view) view {
	if len(l.entering) < len(l.inView)/8 {
		slices.Sort(l.entering)
	} else if len(l.entering) > 1 {
		// Reading so many off the set is quicker than sorting them.
		l.entering = l.entering[:0]
		old := into[1:]
		for n := range l.inView.each {
			if len(old) > 0 && old[0].id == n {
				old = old[1:]
			} else {
				l.entering = append(l.entering, n)
			}
		}
	}
	l.fresh = l.fresh[:0]
	for _, n := range l.entering {
		s := seen{id: n}
		if len(v.disguises) > 0 && v.disguises[v.r.entities[n]] != nil {
			s.status = disguised
		}
		l.fresh = append(l.fresh, s)
	}
	return into.insert(l.fresh)
}

// keepNearest is for a view with too many in it. It leaves the farthest out, and shortens the viewer's sight.
func (l *lookout) keepNearest(v *Viewer, crowd view) view {
	// Counting by rings finds the nearest without sorting.
	const rings = 256
	var inRing [rings]int
	scale, self := (rings-1)/v.far, v.r.idOf(v.entity)
	ringOf := func(s seen) int { return int(uint8(int32(v.r.places[s.id].distanceSquared(v.at) * scale))) }
	for _, s := range crowd[1:] {
		inRing[ringOf(s)] += int(bit(s.id != self))
	}
	last, room := 0, v.r.limits.Entities-1
	for ; last < rings-1 && inRing[last] <= room; last++ {
		room -= inRing[last]
	}
	if v.placed && v.radius > 0 {
		v.crowding = max(0, min(v.crowding, (float32(math.Sqrt(float64(float32(last)/scale)))-Hysteresis)/float32(v.radius*terrain.ChunkSize)))
	}
	return slices.DeleteFunc(crowd, func(s seen) bool {
		switch ring := ringOf(s); {
		case s.id == worldID || s.id == self || ring < last:
			return false
		case ring == last && room > 0:
			room--
			return false
		}
		v.forget(&s)
		l.inView.remove(s.id)
		return true
	})
}
