package effects

import (
	"slices"
	"sync"
	"sync/atomic"
)

// SegmentSize is the size at which [Snapshot.Encode] ends a segment. One is longer by less than its last entity.
const SegmentSize = 1 << 20

// Snapshot is an engine's state at one moment, to be encoded on any goroutine while the engine runs on.
//
// Taking it copies no entity. Until the encoder has passed an entity, the engine copies that
// entity just before it first changes it, and the encoder reads the others where they are.
type Snapshot struct {
	then  *Engine
	pages []snapshotPage
	// over is set once the engine need keep nothing more.
	over atomic.Bool

	// The engine takes its copies from these.
	entities  arena[entity]
	instances arena[instance]
	extras    arena[extra]
	stats     arena[storedStat]
	keyed     arena[keyedModifier]
}

type snapshotPage struct {
	sync.Mutex
	// live is nil once the page is encoded.
	live   *[pageSize]entity
	copies *[pageSize]*entity
}

// Snapshot takes a snapshot between ticks. Either encode it or close it.
func (g *Engine) Snapshot() (*Snapshot, error) {
	if g.busy || g.nextRegen == g.now {
		return nil, ErrMidTick
	}
	s := &Snapshot{then: g.still(), pages: make([]snapshotPage, len(g.pages))}
	for i, page := range g.pages {
		s.pages[i].live = page
	}
	g.saving = append(g.saving, s)
	return s, nil
}

// still returns an engine without entities whose clock and definitions stay as they are now.
func (g *Engine) still() *Engine {
	// A registry only appends, so a shallow copy can go on reading the names that it has now.
	catalog := *g.catalog
	catalog.registry = new(*g.catalog.registry)
	return &Engine{catalog: &catalog, timings: g.timings, rate: g.rate, now: g.now, nextStep: g.nextStep, nextRegen: g.nextRegen}
}

// Tick returns [Engine.Now] as it was.
func (s *Snapshot) Tick() uint64 { return s.then.now }

// Close gives up a snapshot. It does nothing after Encode.
func (s *Snapshot) Close() { s.over.Store(true) }

// Encode passes the snapshot to write in segments, each of which [Engine.Load] can read
// alone, and closes it. Write must not keep the slice. An empty engine has no segments.
func (s *Snapshot) Encode(write func(segment []byte) error) error {
	defer s.Close()
	var (
		r             Record
		segment, page encoder
		ends          []int
	)
	segment.header(s.then.rate, s.then.catalog.initial)
	header := len(segment)
	for i := range s.pages {
		page, ends = page[:0], ends[:0]
		s.pages[i].take(func(e *entity) {
			s.then.capture(&r, e)
			page.entity(&r)
			ends = append(ends, len(page))
		}, &s.over)
		start := 0
		for _, end := range ends {
			if segment, start = append(segment, page[start:end]...), end; len(segment) >= SegmentSize {
				if err := write(segment); err != nil {
					return err
				}
				segment = segment[:header]
			}
		}
	}
	if s.over.Load() {
		return ErrClosed
	}
	if len(segment) == header {
		return nil
	}
	return write(segment)
}

// take visits the page's entities as they were, unless the snapshot is over.
func (p *snapshotPage) take(visit func(*entity), over *atomic.Bool) {
	p.Lock()
	defer p.Unlock()
	for i := 0; p.live != nil && i < pageSize && !over.Load(); i++ {
		e := &p.live[i]
		if p.copies != nil && p.copies[i] != nil {
			e = p.copies[i]
		}
		if e.handle != 0 {
			visit(e)
		}
	}
	p.live, p.copies = nil, nil
}

// preserve must come before any change to the entities in these slots.
func (g *Engine) preserve(indices ...uint32) {
	if len(g.saving) > 0 {
		g.preserveAll(indices)
	}
}

func (g *Engine) preserveAll(indices []uint32) {
	g.saving = slices.DeleteFunc(g.saving, func(s *Snapshot) bool { return s.over.Load() })
	for _, s := range g.saving {
		for rest := indices; len(rest) > 0; {
			page, n := int(rest[0]/pageSize), 1
			for n < len(rest) && int(rest[n]/pageSize) == page {
				n++
			}
			if page < len(s.pages) {
				s.keep(&s.pages[page], rest[:n])
			}
			rest = rest[n:]
		}
	}
}

func (s *Snapshot) keep(p *snapshotPage, indices []uint32) {
	p.Lock()
	defer p.Unlock()
	if p.live == nil {
		return
	}
	if p.copies == nil {
		p.copies = new([pageSize]*entity)
	}
	for _, index := range indices {
		if i := index % pageSize; p.copies[i] == nil {
			p.copies[i] = s.copyOf(p.live[i : i+1])
		}
	}
}

// copyOf copies what [Engine.capture] reads of a single entity.
func (s *Snapshot) copyOf(single []entity) *entity {
	e := &s.entities.clone(single)[0]
	e.instances = s.instances.clone(e.instances)
	if x := e.extra; x != nil {
		ownsTags := e.ownsTags()
		e.extra = &s.extras.clone([]extra{{
			stats: s.stats.clone(x.stats), keyed: s.keyed.clone(x.keyed),
			death: x.death, dormant: x.dormant, invulnerable: x.invulnerable,
		}})[0]
		if ownsTags {
			e.extra.ownTags.AddAll(e.tags)
			e.tags = &e.extra.ownTags
		}
	}
	return e
}

// arena makes many small copies with few allocations.
type arena[T any] struct{ free []T }

func (a *arena[T]) clone(items []T) []T {
	n := len(items)
	if len(a.free) < n {
		a.free = make([]T, max(n, 256))
	}
	clone := a.free[:n:n]
	a.free = a.free[n:]
	copy(clone, items)
	return clone
}
