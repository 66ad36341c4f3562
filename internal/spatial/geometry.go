package spatial

import (
	"math"

	"github.com/modhost/modhost/schema"
)

// Every product below is converted explicitly, which stops Go from fusing it
// with an addition on the processors that can.

var infinity = float32(math.Inf(1))

// box is an inclusive range on each axis.
type box struct{ lo, hi schema.Vec3 }

func finite(v schema.Vec3) bool { return (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) == 0 }

func axes(v schema.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

func emptyBox() box {
	return box{schema.Vec3{X: infinity, Y: infinity, Z: infinity}, schema.Vec3{X: -infinity, Y: -infinity, Z: -infinity}}
}

func (b *box) contains(v schema.Vec3) bool {
	return b.lo.X <= v.X && v.X <= b.hi.X && b.lo.Z <= v.Z && v.Z <= b.hi.Z && b.lo.Y <= v.Y && v.Y <= b.hi.Y
}

func (b *box) union(o *box) box { return box{lowest(b.lo, o.lo), highest(b.hi, o.hi)} }

func lowest(a, b schema.Vec3) schema.Vec3 {
	return schema.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}
}

func highest(a, b schema.Vec3) schema.Vec3 {
	return schema.Vec3{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)}
}

// extents is in float64, where the width of any box is finite.
func (b *box) extents() [3]float64 {
	return [3]float64{float64(b.hi.X) - float64(b.lo.X), float64(b.hi.Y) - float64(b.lo.Y), float64(b.hi.Z) - float64(b.lo.Z)}
}

func widest(extents [3]float64) (axis uint8) {
	for a := range uint8(3) {
		if extents[a] > extents[axis] {
			axis = a
		}
	}
	return axis
}

// distance is the squared distance between two boxes. Rounding keeps order, so
// it never exceeds the result of [distance] for a point from each.
func (b *box) distance(o *box) float64 {
	x, y, z := gap(b.lo.X-o.hi.X, o.lo.X-b.hi.X), gap(b.lo.Y-o.hi.Y, o.lo.Y-b.hi.Y), gap(b.lo.Z-o.hi.Z, o.lo.Z-b.hi.Z)
	if d := lengthSquared(x, y, z); d <= math.MaxFloat32 {
		return float64(d)
	}
	nearest := b.clamp(o.lo)
	return hugeDistance(nearest, o.clamp(nearest))
}

func (b *box) clamp(v schema.Vec3) schema.Vec3 { return lowest(highest(v, b.lo), b.hi) }

// gap is max(a, b, 0). Floats that are not negative order as their bits do,
// and the integer max needs neither branches nor care for NaN.
func gap(a, b float32) float32 {
	return math.Float32frombits(uint32(max(int32(math.Float32bits(a)), int32(math.Float32bits(b)), 0)))
}

func lengthSquared(x, y, z float32) float32 { return float32(x*x) + float32(y*y) + float32(z*z) }

func distance32(a, b schema.Vec3) float32 { return lengthSquared(a.X-b.X, a.Y-b.Y, a.Z-b.Z) }

// distance is the squared distance that searches compare: the float32 one that
// they report or, where that overflows, a wider one that tells 1e20 from 1e30.
func distance(a, b schema.Vec3) float64 {
	if d := distance32(a, b); d <= math.MaxFloat32 {
		return float64(d)
	}
	return hugeDistance(a, b)
}

func hugeDistance(a, b schema.Vec3) float64 {
	const pastFloat32 = 1 << 128
	x, y, z := float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y), float64(a.Z)-float64(b.Z)
	return max(float64(x*x)+float64(y*y)+float64(z*z), pastFloat32)
}

// narrowed undoes the widening of [distance].
func narrowed(d float64) float32 {
	if d > math.MaxFloat32 {
		return infinity
	}
	return float32(d)
}
