package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

const (
	leafSize = 32
	// A round stalls if it leaves over 7/8 of its points in one bucket. After
	// this many in a row the points are split at their median, so that no
	// arrangement makes a build quadratic.
	maxStalls = 3
)

// tree is a k-d tree whose root is nodes[0], if it has any points.
//
// It is built in rounds. A round lays a grid over some points and sorts them
// by cell in Morton order, which settles many levels of the tree at once. A
// cell with more than a leaf's worth gets a round, and a finer grid, of its own.
type tree struct {
	nodes     []node
	summaries []summary // one for each node; apart, so that more nodes fit the cache
	points    []point   // those under any one node are adjacent

	unsorted []point  // the input of the current round
	starts   []uint32 // a stack of bucket offsets, for the rounds in progress
	spread   []uint32 // the current grid's tables
}

// node is a leaf of count points from points[first] or, if count is zero, the
// parent of nodes[first] and nodes[first+1].
type node struct {
	// On axis, the first child ends at below and the second starts at above.
	// below <= above.
	below, above float32
	first        uint32
	count        uint16
	axis         uint8
}

// summary describes the points under a node.
type summary struct {
	bounds box
	// The lowest entity lets a nearest search skip most of a
	// crowd that is all at one distance.
	least schema.Entity
}

func (t *tree) rebuild(points []point) {
	t.nodes, t.summaries = t.nodes[:0], t.summaries[:0]
	t.points = resized(t.points, len(points))
	if len(points) == 0 {
		return
	}
	t.nodes, t.summaries = append(t.nodes, node{}), append(t.summaries, summary{})
	if len(points) > leafSize {
		t.round(0, 0, points, 0)
		return
	}
	copy(t.points, points)
	t.leaf(0, 0, uint32(len(points)))
}

// build makes nodes[at] the root of points[from:to].
func (t *tree) build(at, from, to uint32, stalls int) {
	switch {
	case to-from <= leafSize:
		t.leaf(at, from, to)
	case stalls >= maxStalls:
		t.splitAtMedian(at, from, to)
	default:
		t.unsorted = append(t.unsorted[:0], t.points[from:to]...)
		t.round(at, from, t.unsorted, stalls)
	}
}

// round is a counting sort in progress: bucket i is points[starts[i]:starts[i+1]].
type round struct {
	grid   grid
	starts []uint32
	size   uint32
	stalls int
}

// round sorts unsorted into points[from:] and makes nodes[at] their root.
func (t *tree) round(at, from uint32, unsorted []point, stalls int) {
	r := round{grid: gridOver(unsorted), size: uint32(len(unsorted)), stalls: stalls}
	if r.grid.bits == 0 && !r.grid.hasStrays {
		copy(t.points[from:], unsorted)
		t.pile(at, from, from+r.size)
		return
	}
	t.spread = r.grid.assignBuckets(unsorted, t.spread)

	mark := len(t.starts)
	t.starts = slices.Grow(t.starts, r.grid.buckets()+1)[:mark+r.grid.buckets()+1]
	r.starts = t.starts[mark:]
	sortByBucket(t.points, from, unsorted, r.starts)
	t.splitStrays(&r, at, 0, r.grid.buckets())
	t.starts = t.starts[:mark]
}

// sortByBucket writes unsorted to sorted[from:], and where each bucket begins to starts.
func sortByBucket(sorted []point, from uint32, unsorted []point, starts []uint32) {
	clear(starts)
	starts[0] = from
	next := starts[1:]
	for i := range unsorted {
		next[unsorted[i].bucket]++
	}
	for i, count := range next {
		next[i] = from
		from += count
	}
	for i := range unsorted {
		p := &unsorted[i]
		sorted[next[p.bucket]] = *p
		next[p.bucket]++
	}
}

// splitStrays builds buckets lo to hi by peeling the strays off either end.
func (t *tree) splitStrays(r *round, at uint32, lo, hi int) {
	if hi-lo == 1<<r.grid.bits {
		t.splitCells(r, at, lo, 0)
		return
	}
	// The buckets go from x to z on either side, the low one first.
	stray, restLo, restHi, axis := lo, lo+1, hi, lo
	if peeledHigh := r.grid.buckets() - hi; peeledHigh < lo {
		stray, restLo, restHi, axis = hi-1, lo, hi-1, peeledHigh
	}
	switch count := r.starts[stray+1] - r.starts[stray]; count {
	case 0:
		t.splitStrays(r, at, restLo, restHi)
	case r.starts[hi] - r.starts[lo]:
		t.buildBucket(r, at, stray)
	default:
		first := t.addChildren()
		strayAt, restAt := first, first+1
		if stray != lo {
			strayAt, restAt = restAt, strayAt
		}
		t.buildBucket(r, strayAt, stray)
		t.splitStrays(r, restAt, restLo, restHi)
		t.join(at, first, uint8(axis))
	}
}

// splitCells builds the cells that share their first depth bits with bucket lo.
func (t *tree) splitCells(r *round, at uint32, lo, depth int) {
	cells := 1 << (r.grid.bits - depth)
	from, to := r.starts[lo], r.starts[lo+cells]
	if to-from <= leafSize {
		t.leaf(at, from, to)
		return
	}
	if cells == 1 {
		t.buildBucket(r, at, lo)
		return
	}
	switch middle := lo + cells/2; r.starts[middle] {
	case from:
		t.splitCells(r, at, middle, depth+1)
	case to:
		t.splitCells(r, at, lo, depth+1)
	default:
		first := t.addChildren()
		t.splitCells(r, first, lo, depth+1)
		t.splitCells(r, first+1, middle, depth+1)
		t.join(at, first, r.grid.axes[depth])
	}
}

func (t *tree) buildBucket(r *round, at uint32, bucket int) {
	from, to := r.starts[bucket], r.starts[bucket+1]
	stalls := 0
	if to-from > r.size-r.size/8 {
		stalls = r.stalls + 1
	}
	t.build(at, from, to, stalls)
}

func (t *tree) splitAtMedian(at, from, to uint32) {
	points := t.points[from:to]
	bounds := boundsOf(points)
	axis := widest(bounds.extents())
	// Stable, so that the order owes nothing to Go's choice of algorithm.
	slices.SortStableFunc(points, func(a, b point) int {
		return cmp.Compare(axes(a.position)[axis], axes(b.position)[axis])
	})
	first, middle := t.addChildren(), from+(to-from)/2
	t.build(first, from, middle, 0)
	t.build(first+1, middle, to, 0)
	t.join(at, first, axis)
}

// pile builds points that are all in one place.
func (t *tree) pile(at, from, to uint32) {
	if to-from <= leafSize {
		t.leaf(at, from, to)
		return
	}
	first, middle := t.addChildren(), from+(to-from)/2
	t.pile(first, from, middle)
	t.pile(first+1, middle, to)
	t.join(at, first, 0)
}

func (t *tree) leaf(at, from, to uint32) {
	points := t.points[from:to]
	least := schema.Entity(math.MaxUint64)
	for i := range points {
		least = min(least, points[i].entity)
	}
	t.nodes[at] = node{first: from, count: uint16(len(points))}
	t.summaries[at] = summary{boundsOf(points), least}
}

func (t *tree) addChildren() (first uint32) {
	t.nodes = append(t.nodes, node{}, node{})
	t.summaries = append(t.summaries, summary{}, summary{})
	return uint32(len(t.nodes) - 2)
}

func (t *tree) join(at, first uint32, axis uint8) {
	a, b := &t.summaries[first], &t.summaries[first+1]
	t.nodes[at] = node{below: axes(a.bounds.hi)[axis], above: axes(b.bounds.lo)[axis], first: first, axis: axis}
	t.summaries[at] = summary{a.bounds.union(&b.bounds), min(a.least, b.least)}
}

func boundsOf(points []point) box {
	// Go's float min is quicker than its max, so hi is kept negated.
	lo := emptyBox().lo
	negatedHi := lo
	for i := range points {
		p := points[i].position
		lo, negatedHi = lowest(lo, p), lowest(negatedHi, negated(p))
	}
	return box{lo, negated(negatedHi)}
}

func negated(v schema.Vec3) schema.Vec3 { return schema.Vec3{X: -v.X, Y: -v.Y, Z: -v.Z} }
