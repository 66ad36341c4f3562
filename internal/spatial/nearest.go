package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Nearest finds the k points nearest to centre and at most maxDistance from it,
// which may be +Inf. They come nearest first, and equally near ones by entity.
func (s *Searcher) Nearest(x *Index, centre schema.Vec3, k int, maxDistance float32, out []Found) []Found {
	t := &x.tree
	limit, ok := t.reach(centre, maxDistance)
	if !ok || k <= 0 {
		return out
	}
	best := &s.best
	best.reset(k, limit, len(t.points))
	s.pending = s.pending[:0]
	s.consider(t, s.descend(t, 0, centre, best.limit), centre)
	for len(s.pending) > 0 {
		if next := s.pop(); next.distance <= best.limit {
			s.explore(t, next.at, centre)
		}
	}
	best.trim()
	for _, c := range best.candidates {
		out = append(out, Found{c.entity, t.points[c.at].position, narrowed(c.distance)})
	}
	return out
}

// explore follows the more promising child down from nodes[at], and queues the
// other. It goes by bounds, as splits say little to a centre far outside them.
func (s *Searcher) explore(t *tree, at uint32, centre schema.Vec3) {
	for near := t.promise(at, centre); near.before(s.best.bar); {
		n := &t.nodes[near.at]
		if n.count > 0 {
			s.consider(t, n, centre)
			return
		}
		s.Work += 2
		far := t.promise(n.first+1, centre)
		if near = t.promise(n.first, centre); far.before(near) {
			near, far = far, near
		}
		s.pending = append(s.pending, branch{far.at, narrowed(far.distance)})
	}
}

// promise ranks no later than any point under nodes[at].
func (t *tree) promise(at uint32, centre schema.Vec3) candidate {
	n := &t.nodes[at]
	return candidate{n.bounds.distance(centre), n.least, at}
}

func (s *Searcher) consider(t *tree, leaf *node, centre schema.Vec3) {
	points := s.open(t, leaf)
	var within hits
	for _, hit := range within[:within.collect(points, centre, s.best.limit)] {
		p := &points[hit.at]
		c := candidate{float64(hit.distance), p.entity, leaf.first + hit.at}
		if hit.distance > math.MaxFloat32 {
			c.distance = hugeDistance(p.position, centre)
		}
		if c.before(s.best.bar) && (s.Accept == nil || s.Accept(c.entity)) {
			s.best.add(c)
		}
	}
}

// candidate is a point or a node, with its rank.
type candidate struct {
	distance float64
	entity   schema.Entity
	at       uint32
}

// before also holds between equals.
func (c candidate) before(o candidate) bool {
	return c.distance < o.distance || c.distance == o.distance && c.entity <= o.entity
}

// Up to this k, a shortlist is kept sorted by insertion. Above it, it collects
// 2k candidates at a time and then sorts them.
const maxInserted = 128

// shortlist keeps the k best candidates.
type shortlist struct {
	candidates []candidate
	k          int
	bar        candidate // what a point must rank before to get in
	limit      float32   // the bar's distance
}

func (l *shortlist) reset(k int, limit float64, population int) {
	if oversized(cap(l.candidates), population) {
		l.candidates = nil
	}
	l.candidates, l.k = l.candidates[:0], min(k, population)
	l.setBar(candidate{distance: limit, entity: math.MaxUint64})
}

func (l *shortlist) setBar(bar candidate) { l.bar, l.limit = bar, narrowed(bar.distance) }

func (l *shortlist) add(c candidate) {
	if l.k > maxInserted {
		if l.candidates = append(l.candidates, c); len(l.candidates) == 2*l.k {
			l.trim()
			l.setBar(l.candidates[l.k-1])
		}
		return
	}
	if len(l.candidates) < l.k {
		l.candidates = append(l.candidates, c)
	}
	list := l.candidates
	i := len(list) - 1
	for ; i > 0 && c.before(list[i-1]); i-- {
		list[i] = list[i-1]
	}
	list[i] = c
	if len(list) == l.k {
		l.setBar(list[l.k-1])
	}
}

// trim leaves the k best candidates, in order.
func (l *shortlist) trim() {
	if l.k <= maxInserted {
		return
	}
	slices.SortFunc(l.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.entity, b.entity), cmp.Compare(a.at, b.at))
	})
	l.candidates = l.candidates[:min(l.k, len(l.candidates))]
}
