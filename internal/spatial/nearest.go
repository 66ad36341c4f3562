package spatial

import (
	"math"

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
	s.consider(t, s.descend(t, centre), centre)
	for len(s.pending) > 0 {
		next := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		if next.distance <= best.limit {
			s.explore(t, next.at, &box{centre, centre})
		}
	}
	best.trim()
	for _, c := range best.candidates {
		out = append(out, Found{c.entity, t.points[c.at].position, narrowed(c.distance)})
	}
	return out
}

// descend returns the leaf on centre's side of every split, and queues the other sides.
func (s *Searcher) descend(t *tree, centre schema.Vec3) *node {
	c, n, pending := axes(centre), &t.nodes[0], s.pending[:0]
	for n.count == 0 {
		near, across := n.sides(c[n.axis], c[n.axis])
		pending = append(pending, branch{n.first + 1 - near, across})
		n = &t.nodes[n.first+near]
	}
	s.pending = pending
	s.Work += int64(len(pending)) + 1
	return n
}

// explore follows the more promising child down from nodes[at], and queues the
// other. It goes by bounds, as splits say little to a centre far outside them.
func (s *Searcher) explore(t *tree, at uint32, centre *box) {
	s.Work++
	for near := t.promise(at, centre); near.before(s.best.bar); {
		n := &t.nodes[near.at]
		if n.count > 0 {
			s.consider(t, n, centre.lo)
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
func (t *tree) promise(at uint32, centre *box) candidate {
	under := &t.summaries[at]
	return candidate{under.bounds.distance(centre), under.least, at}
}

// consider offers a leaf's points to the shortlist.
func (s *Searcher) consider(t *tree, leaf *node, centre schema.Vec3) {
	s.Work += int64(leaf.count)
	points := t.points[leaf.first:][:leaf.count]
	var buffer [leafSize]hit
	hits := hitsWithin(&buffer, points, centre, s.best.limit)
	bringForward(hits, s.best.k)
	for _, h := range hits {
		if h.distance() > s.best.limit {
			continue
		}
		p := &points[uint32(h)]
		c := candidate{float64(h.distance()), p.entity, leaf.first + uint32(h)}
		if c.distance > math.MaxFloat32 {
			c.distance = hugeDistance(p.position, centre)
		}
		if c.before(s.best.bar) && (s.Accept == nil || s.Accept(c.entity)) {
			s.best.add(c)
		}
	}
}

// hit is a squared distance's bits above a point's place in its leaf, so hits
// order by distance as integers.
type hit uint64

func (h hit) distance() float32 { return math.Float32frombits(uint32(h >> 32)) }

func hitsWithin(buffer *[leafSize]hit, points []point, centre schema.Vec3, limit float32) []hit {
	var count uint32
	for i := range points {
		d := distance32(points[i].position, centre)
		buffer[count] = hit(math.Float32bits(d))<<32 | hit(i)
		count += oneIf(d <= limit)
	}
	return buffer[:count]
}

// bringForward moves the k nearest hits to the front, in order. It has no
// branch that depends on them, and spares the shortlist many that do.
func bringForward(hits []hit, k int) {
	for i, carried := range hits {
		front := hits[:min(i, k)]
		for j, h := range front {
			front[j], carried = min(h, carried), max(h, carried)
		}
		hits[i] = carried
	}
}
