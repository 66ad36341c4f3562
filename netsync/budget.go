package netsync

import (
	"cmp"
	"math"
	"slices"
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
	id       id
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
	if r.fulls.count() > 0 {
		spare -= budget / 4
	}
	for _, c := range v.rank(r.changes) {
		if size := int(v.changeRecord(c.id).Len) + recordOverhead/4; size <= spare || math.IsInf(float64(c.priority), 1) {
			spare, budget = spare-size, budget-size
			continue
		}
		r.changes.remove(c.id)
		v.stale.add(c.id)
		v.waiting[c.id] = now
	}
	for i, c := range v.rank(r.fulls) {
		// One always goes, so that an entity larger than the budget is not left out for ever.
		if budget > 0 || i == 0 || math.IsInf(float64(c.priority), 1) && budget > -mostOverdraft {
			budget -= int(v.fullRecord(c.id).Len) + recordOverhead
			delete(v.waiting, c.id)
			continue
		}
		r.fulls.remove(c.id)
		v.waiting[c.id] = cmp.Or(v.waiting[c.id], now)
	}
}

// rank lists the entities, most urgent first. The player's own never waits, nor does one that an event is about to name.
func (v *Viewer) rank(entities idSet) []candidate {
	const halfPriorityBlocks = 16
	r, now, self := v.r, v.r.world.Now(), v.r.idOf(v.entity)
	r.candidates = r.candidates[:0]
	for n := range entities.each {
		priority := math.Inf(1)
		if n != self && (v.known.has(n) || !r.events.about(r.entities[n])) {
			priority = float64(1 + now - cmp.Or(v.waiting[n], now))
			if distance := math.Sqrt(float64(r.places[n].distanceSquared(v.at))); n != worldID && distance > 0 {
				priority /= 1 + distance/halfPriorityBlocks
			}
		}
		r.candidates = append(r.candidates, candidate{n, float32(priority)})
	}
	slices.SortFunc(r.candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.id, b.id)) })
	return r.candidates
}
