package mod

import "math"

// Vec3 is a point or a direction. [Position] and [Velocity] convert to and from it.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v − w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v × factor.
func (v Vec3) Scale(factor float32) Vec3 { return Vec3{v.X * factor, v.Y * factor, v.Z * factor} }

// Dot returns the dot product.
func (v Vec3) Dot(w Vec3) float32 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the cross product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Length returns the distance from the origin.
func (v Vec3) Length() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// WithLength returns v stretched or shrunk to length. The zero vector stays zero.
func (v Vec3) WithLength(length float32) Vec3 {
	now := v.Length()
	if now == 0 {
		return Vec3{}
	}
	return v.Scale(length / now)
}

// Limit returns v, shrunk to length if it is longer.
func (v Vec3) Limit(length float32) Vec3 {
	if v.Dot(v) <= length*length {
		return v
	}
	return v.WithLength(length)
}

// Add returns p moved by offset.
func (p Position) Add(offset Vec3) Position { return Position(Vec3(p).Add(offset)) }

// To returns the way from p to target.
func (p Position) To(target Vec3) Vec3 { return target.Sub(Vec3(p)) }

// Add returns v with change added.
func (v Velocity) Add(change Vec3) Velocity { return Velocity(Vec3(v).Add(change)) }
