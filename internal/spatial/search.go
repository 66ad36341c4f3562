package spatial

import (
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Searcher holds one goroutine's scratch space. The zero value is ready.
// Each search appends to out and returns it. A search with a NaN in it, a
// negative distance or an infinite centre finds nothing.
type Searcher struct {
	// Accept filters the results; nil accepts all. It must not use this Searcher.
	Accept func(schema.Entity) bool
	// Work rises by the nodes and points that a search examines, by the same
	// amount on every machine.
	Work int64

	pending []branch
	best    shortlist
}

// Found is one result of a search.
type Found struct {
	Entity   schema.Entity
	Position schema.Vec3
	// DistanceSquared is x*x + y*y + z*z in float32, so +Inf from about 1.8e19
	// away. Such points are still selected and ordered by how far off they are.
	DistanceSquared float32
}

// branch is a node still to visit. No point in it is nearer than distance.
type branch struct {
	at       uint32
	distance float32
}

// Radius finds the points at most radius from centre.
func (s *Searcher) Radius(x *Index, centre schema.Vec3, radius float32, out []Found) []Found {
	t := &x.tree
	limit, ok := t.reach(centre, radius)
	if !ok {
		return out
	}
	limit32 := narrowed(limit)
	s.pending = append(s.pending[:0], branch{})
	for len(s.pending) > 0 {
		at := s.pop().at
		if t.nodes[at].bounds.distance(centre) > limit {
			continue
		}
		start := len(out)
		out = appendWithin(out, s.open(t, s.descend(t, at, centre, limit32)), centre, limit32)
		if limit > math.MaxFloat32 {
			out = keepFrom(out, start, func(f *Found) bool { return distance(f.Position, centre) <= limit })
		}
		out = s.accepted(out, start)
	}
	return out
}

// Box finds the points from lo to hi inclusive, which may be infinite.
// Their DistanceSquared is 0.
func (s *Searcher) Box(x *Index, lo, hi schema.Vec3, out []Found) []Found {
	t, query := &x.tree, box{lo, hi}
	if len(t.nodes) == 0 || !query.contains(lo) {
		return out
	}
	s.pending = append(s.pending[:0], branch{})
	for len(s.pending) > 0 {
		switch n := &t.nodes[s.pop().at]; {
		case !query.overlaps(&n.bounds):
		case n.count == 0:
			s.pending = append(s.pending, branch{at: n.first + 1}, branch{at: n.first})
		default:
			start := len(out)
			for _, p := range s.open(t, n) {
				if query.contains(p.position) {
					out = append(out, Found{Entity: p.entity, Position: p.position})
				}
			}
			out = s.accepted(out, start)
		}
	}
	return out
}

// reach returns radius as a squared distance, or false if nothing can be found.
func (t *tree) reach(centre schema.Vec3, radius float32) (float64, bool) {
	return distance(schema.Vec3{X: radius}, schema.Vec3{}), len(t.nodes) > 0 && radius >= 0 && finite(centre)
}

// descend returns the leaf under nodes[at] that is on centre's side of every
// split, and queues the other sides that come within limit.
func (s *Searcher) descend(t *tree, at uint32, centre schema.Vec3, limit float32) *node {
	c := axes(centre)
	n := &t.nodes[at]
	pending, work := s.pending, s.Work
	for n.count == 0 {
		// Which side is nearer cannot be predicted, so this is kept free of branches.
		toFirst, toSecond := c[n.axis]-n.below, n.above-c[n.axis]
		near := oneIf(toSecond < toFirst)
		across := -min(-toFirst, -toSecond)
		across *= across
		pending = append(pending, branch{n.first + 1 - near, across})
		pending = pending[:len(pending)-int(oneIf(across > limit))]
		n = &t.nodes[n.first+near]
		work++
	}
	s.pending, s.Work = pending, work
	return n
}

func (s *Searcher) pop() branch {
	last := s.pending[len(s.pending)-1]
	s.pending = s.pending[:len(s.pending)-1]
	s.Work++
	return last
}

// open returns a leaf's points, and counts them as work.
func (s *Searcher) open(t *tree, leaf *node) []point {
	s.Work += int64(leaf.count)
	return t.pointsOf(leaf)
}

// appendWithin writes every point to a buffer and moves on only past those
// within limit, which is quicker than a branch that cannot be predicted.
func appendWithin(out []Found, points []point, centre schema.Vec3, limit float32) []Found {
	var within hits
	count := within.collect(points, centre, limit)
	start := len(out)
	out = slices.Grow(out, count)[:start+count]
	for i, hit := range within[:count] {
		p := &points[hit.at]
		f := &out[start+i]
		f.Entity, f.Position, f.DistanceSquared = p.entity, p.position, hit.distance
	}
	return out
}

type hits [leafSize]branch

func (h *hits) collect(points []point, centre schema.Vec3, limit float32) (count int) {
	for i := range points {
		d := distance32(points[i].position, centre)
		h[count] = branch{uint32(i), d}
		count += int(oneIf(d <= limit))
	}
	return count
}

// accepted filters out[start:] by s.Accept.
func (s *Searcher) accepted(out []Found, start int) []Found {
	if s.Accept == nil {
		return out
	}
	return keepFrom(out, start, func(f *Found) bool { return s.Accept(f.Entity) })
}

func keepFrom(out []Found, start int, keep func(*Found) bool) []Found {
	kept := out[:start]
	for i := start; i < len(out); i++ {
		if keep(&out[i]) {
			kept = append(kept, out[i])
		}
	}
	return kept
}

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
