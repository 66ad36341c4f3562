package spatial

import (
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Searcher holds one goroutine's scratch space. The zero value is ready.
//
// Each search appends to out and returns it, and may write to all of out's
// spare capacity. A search with a NaN in it, a negative distance or an infinite
// centre finds nothing.
type Searcher struct {
	// Accept filters the results; nil accepts all. It must not use this Searcher.
	Accept func(schema.Entity) bool
	// Work rises by the nodes and points that a search examines, by the same
	// amount on every machine.
	Work int64

	pending []branch
	runs    []run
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

// run is the points of adjacent leaves.
type run struct{ from, to uint32 }

// maxRun bounds the room in out that points take before they are filtered.
const maxRun = 256

// Radius finds the points at most radius from centre.
func (s *Searcher) Radius(x *Index, centre schema.Vec3, radius float32, out []Found) []Found {
	t := &x.tree
	limit, ok := t.reach(centre, radius)
	if !ok {
		return out
	}
	for _, r := range s.runsNear(t, &box{centre, centre}, limit) {
		start := len(out)
		out = appendWithin(out, t.points[r.from:r.to], centre, narrowed(limit))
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
	for _, r := range s.runsNear(t, &query, 0) {
		out = s.accepted(appendInside(out, t.points[r.from:r.to], &query), len(out))
	}
	return out
}

// reach returns radius as a squared distance, or false if nothing can be found.
func (t *tree) reach(centre schema.Vec3, radius float32) (float64, bool) {
	return distance(schema.Vec3{X: radius}, schema.Vec3{}), len(t.nodes) > 0 && radius >= 0 && finite(centre)
}

// runsNear returns runs that hold every point within a squared distance of
// query, and counts their points as work. Listing them before reading any lets
// their cache misses overlap.
func (s *Searcher) runsNear(t *tree, query *box, limit float64) []run {
	if oversized(cap(s.runs), len(t.nodes)) {
		s.runs = nil
	}
	lo, hi, limit32 := axes(query.lo), axes(query.hi), narrowed(limit)
	runs, pending, work := s.runs[:0], s.pending[:0], s.Work
	for at := uint32(0); ; {
		work++
		if n := &t.nodes[at]; n.count > 0 {
			work += int64(n.count)
			runs = appendLeaf(runs, n)
		} else if near, across := n.sides(lo[n.axis], hi[n.axis]); across > limit32 {
			at = n.first + near
			continue
		} else if t.summaries[at].bounds.distance(query) <= limit {
			at, pending = n.first, append(pending, branch{at: n.first + 1})
			continue
		}
		if len(pending) == 0 {
			s.runs, s.pending, s.Work = runs, pending, work
			return runs
		}
		at, pending = pending[len(pending)-1].at, pending[:len(pending)-1]
	}
}

// sides returns which child, 0 or 1, is nearer to the range lo to hi on the
// node's axis, and the squared distance to the other.
func (n *node) sides(lo, hi float32) (near uint32, across float32) {
	toFirst, toSecond := lo-n.below, n.above-hi
	across = gap(toFirst, toSecond)
	return oneIf(toSecond < toFirst), across * across
}

func appendLeaf(runs []run, leaf *node) []run {
	end := leaf.first + uint32(leaf.count)
	if last := len(runs) - 1; last >= 0 && runs[last].to == leaf.first && end-runs[last].from <= maxRun {
		runs[last].to = end
		return runs
	}
	return append(runs, run{leaf.first, end})
}

// appendWithin writes every point and moves on only past those within limit,
// which is quicker than a branch that cannot be predicted.
func appendWithin(out []Found, points []point, centre schema.Vec3, limit float32) []Found {
	count := len(out)
	out = slices.Grow(out, len(points))[:count+len(points)]
	for i := range points {
		p, f := &points[i], &out[count]
		d := distance32(p.position, centre)
		f.Entity, f.Position, f.DistanceSquared = p.entity, p.position, d
		count += int(oneIf(d <= limit))
	}
	return out[:count]
}

func appendInside(out []Found, points []point, query *box) []Found {
	for i := range points {
		if p := &points[i]; query.contains(p.position) {
			out = append(out, Found{Entity: p.entity, Position: p.position})
		}
	}
	return out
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
