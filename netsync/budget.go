package netsync

import (
	"cmp"
	"math"
	"slices"

	"github.com/modhost/modhost/netsync/wire"
)

const (
	// A queue is full past this many seconds of the client's budget, and no more updates are built for it.
	fullSeconds = 0.5
	leastFull   = 16 << 10
	// A client is disconnected once its queue has been full for this long, or has this size.
	patienceSeconds = 10
	mostQueued      = 32 << 20
)

// allowance is a client's account of bytes. What it has been sent is only known once that is
// compressed and written, so it is charged a little late.
type allowance struct {
	credit, charged int64
	fullFor         int
	quietUntil      uint64
}

func (v *Viewer) bytesPerTick() int { return max(1, v.r.limits.BytesPerSecond/v.r.world.TickRate()) }

// checkQueue renews the allowance, and reports whether the queue is full.
func (v *Viewer) checkQueue() (full bool) {
	sent, perSecond := v.out.Sent(), int64(v.r.limits.BytesPerSecond)
	v.r.written += sent - v.charged
	v.credit, v.charged = min(v.credit+int64(v.bytesPerTick()), perSecond)-(sent-v.charged), sent
	if full = v.queueFull(); !full {
		v.fullFor = 0
	} else if v.fullFor++; v.fullFor > patienceSeconds*v.r.world.TickRate() || v.out.queued.Load() > mostQueued {
		v.out.Close("your connection cannot keep up with the world")
	}
	return full
}

func (v *Viewer) queueFull() bool {
	return float64(v.out.queued.Load()) > max(leastFull, fullSeconds*float64(v.r.limits.BytesPerSecond))
}

// entityBudget leaves half for terrain while any is wanted or has yet to be paid for.
func (v *Viewer) entityBudget() int {
	if len(v.wanted) > 0 || v.credit < 0 {
		return v.bytesPerTick() / 2
	}
	return v.bytesPerTick()
}

type candidate struct {
	*seen
	priority float32
}

const (
	// recordOverhead is about the bits that name an entity in a packet.
	recordOverhead = 16
	// mostOverdraft is the bits by which entities that cannot wait may pass the budget.
	mostOverdraft = 8 << 20
)

// ration leaves out the records that do not fit in this many bits. Changes go first, nearest
// first, as each one that is missed costs a whole record later. A quarter is kept for whole
// records, whose priority grows while they wait.
func (v *Viewer) ration(budget int) {
	r, now := v.r, v.r.world.Now()
	spare := budget
	if len(r.fulls) > 0 {
		spare -= budget / 4
	}
	r.candidates = r.candidates[:0]
	for i, s := range v.view {
		if v.changeDue(s).Len > 0 {
			r.plain[i] = wire.Lengthy // it may yet be left out
			r.candidates = append(r.candidates, v.candidate(&v.view[i]))
		}
	}
	for _, c := range byUrgency(r.candidates) {
		if size := int(v.changeDue(*c.seen).Len) + recordOverhead/4; size <= spare || math.IsInf(float64(c.priority), 1) {
			spare, budget = spare-size, budget-size
			continue
		}
		c.status |= stale
		r.changes--
		v.waiting[c.id] = now
	}
	r.candidates = r.candidates[:0]
	for _, s := range r.fulls {
		r.candidates = append(r.candidates, v.candidate(s))
	}
	r.fulls = r.fulls[:0]
	for i, c := range byUrgency(r.candidates) {
		// One always goes, so that an entity larger than the budget is not left out for ever.
		if budget > 0 || i == 0 || math.IsInf(float64(c.priority), 1) && budget > -mostOverdraft {
			budget -= int(v.fullRecord(*c.seen).Len) + recordOverhead
			delete(v.waiting, c.id)
			r.fulls = append(r.fulls, c.seen)
		} else {
			v.waiting[c.id] = cmp.Or(v.waiting[c.id], now)
		}
	}
	slices.SortFunc(r.fulls, func(a, b *seen) int { return cmp.Compare(a.id, b.id) })
}

// candidate weighs an entity. The player's own never waits, nor does one that an event is about to name.
func (v *Viewer) candidate(s *seen) candidate {
	const halfPriorityBlocks = 16
	r, now, priority := v.r, v.r.world.Now(), math.Inf(1)
	if e := r.entities[s.id]; e != v.entity && (s.status.is(known) || !r.events.about(e)) {
		priority = float64(1 + now - cmp.Or(v.waiting[s.id], now))
		if distance := math.Sqrt(float64(r.places[s.id].distanceSquared(v.at))); s.id != worldID && distance > 0 {
			priority /= 1 + distance/halfPriorityBlocks
		}
	}
	return candidate{s, float32(priority)}
}

func byUrgency(candidates []candidate) []candidate {
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.id, b.id)) })
	return candidates
}
