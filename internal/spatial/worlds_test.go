package spatial_test

import (
	"math"
	"math/rand/v2"

	"github.com/modhost/modhost/internal/spatial"
	"github.com/modhost/modhost/schema"
)

var (
	inf = float32(math.Inf(1))
	nan = float32(math.NaN())
)

func vec(x, y, z float32) schema.Vec3 { return schema.Vec3{X: x, Y: y, Z: z} }

// A layout places point i of n. Most put about one point on a unit of ground.
type layout struct {
	name  string
	place func(r *rand.Rand, i, n int) schema.Vec3
}

func flat(r *rand.Rand, _, n int) schema.Vec3 {
	side := float32(math.Sqrt(float64(n)))
	return vec(float32(r.Float32()*side), 64+r.Float32()/8, float32(r.Float32()*side))
}

func clustered(r *rand.Rand, i, n int) schema.Vec3 {
	p, town := flat(r, i, n/8+1), r.IntN(8)
	return vec(p.X+float32(town*town*5000), p.Y, p.Z+float32(town*5%8*30000))
}

func withOutliers(r *rand.Rand, i, n int) schema.Vec3 {
	if i%100 == 7 {
		return everyScale(r, i, n)
	}
	return flat(r, i, n)
}

func everyScale(r *rand.Rand, _, _ int) schema.Vec3 {
	coordinate := func() float32 { return math.Float32frombits(r.Uint32()&^(0xff<<23) | r.Uint32N(255)<<23) }
	return vec(coordinate(), coordinate(), coordinate())
}

var layouts = []layout{
	{"flat", flat},
	{"clustered", clustered},
	{"outliers", withOutliers},
	{"towns", func(r *rand.Rand, i, n int) schema.Vec3 { // in thinly peopled country
		if i%5 == 0 {
			p := flat(r, i, n)
			return vec(p.X*1000, p.Y, p.Z*1000)
		}
		return clustered(r, i, n)
	}},
	{"every-scale", everyScale},
	{"volume", func(r *rand.Rand, _, _ int) schema.Vec3 { return vec(r.Float32()*32, r.Float32()*32, r.Float32()*32) }},
	{"pile", func(*rand.Rand, int, int) schema.Vec3 { return vec(1, 2, 3) }},
	{"half-piled", func(r *rand.Rand, i, n int) schema.Vec3 {
		if i%5 < 3 {
			return schema.Vec3{}
		}
		return flat(r, i, n)
	}},
	{"line", func(_ *rand.Rand, i, _ int) schema.Vec3 { return vec(0, float32(i), 0) }},
	{"diagonal", func(_ *rand.Rand, i, _ int) schema.Vec3 { return vec(float32(i), float32(i), float32(-i)) }},
	{"hollow-star", func(_ *rand.Rand, i, _ int) schema.Vec3 {
		var v [3]float32
		v[i%3] = float32((i + 1) * (i%2*2 - 1))
		return vec(v[0], v[1], v[2])
	}},
	{"lattice", func(_ *rand.Rand, i, _ int) schema.Vec3 { return vec(float32(i%64), 0, float32(i/64)) }},
	{"doubling", func(_ *rand.Rand, i, _ int) schema.Vec3 { return vec(float32(math.Ldexp(1, i%270-145)), 0, 0) }},
}

type world struct {
	entities  []schema.Entity
	positions []schema.Vec3
}

// world numbers its entities downwards, so that ties are not won by coming first.
func (l layout) world(seed uint64, n int) (w world) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		w.entities = append(w.entities, 1<<32+schema.Entity(n-i))
		w.positions = append(w.positions, l.place(r, i, n))
	}
	return w
}

// into rebuilds x from the world, as if it had two archetypes.
func (w world) into(x *spatial.Index) *spatial.Index {
	cut := len(w.entities) / 3
	x.Reset()
	x.Add(w.entities[:cut], w.positions[:cut])
	x.Add(w.entities[cut:], w.positions[cut:])
	x.Build()
	return x
}
