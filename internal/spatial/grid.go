package spatial

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/modhost/modhost/schema"
)

const (
	maxGridBits = 14 // more cells than this, and the counting sort outgrows the cache
	cellTarget  = 8  // at most this many points to a cell, if they are evenly spread
	sampleSize  = 16
	minFenced   = 256 // among fewer points, a round lost to strays costs less than sampling
	straySides  = 3   // stray buckets before the cells, and again after them
)

// grid gives each point a bucket. Strays, the points outside the fence, would
// stretch the cells until one held everything else, so they have buckets of
// their own. The order is: below the fence on x, y, z; the cells in Morton
// order; above the fence on z, y, x.
type grid struct {
	fence     box
	hasStrays bool
	bounds    box                // of the points within the fence
	bits      int                // there are 1<<bits cells
	axes      [maxGridBits]uint8 // the axis that each bit halves, highest bit first
}

func gridOver(points []point) (g grid) {
	if len(points) < minFenced {
		g.bounds = boundsOf(points)
	} else {
		g.fence = fenceAround(points)
		g.bounds, g.hasStrays = boundsWithin(points, &g.fence)
	}
	// Halving the widest side each time spends no bits on a flat world's height.
	extents := g.bounds.extents()
	if extents[widest(extents)] > 0 {
		g.bits = min(bits.Len(uint(len(points)/cellTarget)), maxGridBits)
	}
	for i := range g.bits {
		g.axes[i] = widest(extents)
		extents[g.axes[i]] /= 2
	}
	return g
}

func (g *grid) buckets() int { return 1<<g.bits + 2*straySides }

// fenceAround returns a wide margin around the middle half of a sample.
func fenceAround(points []point) box {
	// Even steps could fall in with the rows of a formation.
	var random rand.PCG
	random.Seed(uint64(len(points)), 1)
	var sample [3][sampleSize]float32
	for i := range sampleSize {
		p := points[random.Uint64()%uint64(len(points))].position
		sample[0][i], sample[1][i], sample[2][i] = p.X, p.Y, p.Z
	}
	const lo, hi = sampleSize / 4, sampleSize - 1 - sampleSize/4
	var margin float32
	for axis := range sample {
		slices.Sort(sample[axis][:])
		margin = max(margin, float32(3*(sample[axis][hi]-sample[axis][lo])))
	}
	return box{
		schema.Vec3{X: sample[0][lo] - margin, Y: sample[1][lo] - margin, Z: sample[2][lo] - margin},
		schema.Vec3{X: sample[0][hi] + margin, Y: sample[1][hi] + margin, Z: sample[2][hi] + margin},
	}
}

func boundsWithin(points []point, fence *box) (bounds box, hasStrays bool) {
	bounds = emptyBox()
	for i := range points {
		switch p := points[i].position; {
		case bounds.contains(p):
		case fence.contains(p):
			bounds = bounds.union(&box{p, p})
		default:
			hasStrays = true
		}
	}
	return bounds, hasStrays
}

// assignBuckets sets each point's bucket. It returns scratch, which it may have grown.
func (g *grid) assignBuckets(points []point, scratch []uint32) []uint32 {
	scratch = resized(scratch, 1<<g.bits+3)
	x, rest := g.ruler(0, scratch)
	y, rest := g.ruler(1, rest)
	z, _ := g.ruler(2, rest)
	for i := range points {
		p := &points[i]
		if g.hasStrays && !g.fence.contains(p.position) {
			p.bucket = g.strayBucket(p.position)
		} else {
			p.bucket = straySides + x.bitsAt(p.position.X) + y.bitsAt(p.position.Y) + z.bitsAt(p.position.Z)
		}
	}
	return scratch
}

func (g *grid) strayBucket(p schema.Vec3) uint32 {
	v, lo, hi := axes(p), axes(g.fence.lo), axes(g.fence.hi)
	axis := 0
	for lo[axis] <= v[axis] && v[axis] <= hi[axis] {
		axis++
	}
	if v[axis] < lo[axis] {
		return uint32(axis)
	}
	return uint32(g.buckets() - 1 - axis)
}

// ruler turns a coordinate into its axis's bits of a cell's number.
type ruler struct {
	origin, scale float64
	spread        []uint32
}

func (r *ruler) bitsAt(v float32) uint32 { return r.spread[int((float64(v)-r.origin)*r.scale)] }

// ruler takes its table from the front of scratch, and returns what is left.
func (g *grid) ruler(axis uint8, scratch []uint32) (r ruler, rest []uint32) {
	scratch[0] = 0
	steps := 1
	for bit := range g.bits {
		if g.axes[g.bits-1-bit] == axis {
			for i := range steps {
				scratch[steps+i] = scratch[i] | 1<<bit
			}
			steps *= 2
		}
	}
	r = ruler{origin: float64(axes(g.bounds.lo)[axis]), spread: scratch[:steps]}
	if steps > 1 {
		// Just short of steps, so that the far edge falls in the last one.
		r.scale = float64(math.Nextafter32(float32(steps), 0)) / g.bounds.extents()[axis]
	}
	return r, scratch[steps:]
}
