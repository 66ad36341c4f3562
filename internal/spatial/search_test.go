package spatial_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/spatial"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
)

func isFinite(v schema.Vec3) bool {
	sum := float64(v.X) + float64(v.Y) + float64(v.Z)
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// squared returns the distance that is reported and the one that is compared.
func squared(a, b schema.Vec3) (reported float32, compared float64) {
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	if reported = float32(x*x) + float32(y*y) + float32(z*z); reported != inf {
		return reported, float64(reported)
	}
	wx, wy, wz := float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y), float64(a.Z)-float64(b.Z)
	return inf, max(float64(wx*wx)+float64(wy*wy)+float64(wz*wz), 1<<128)
}

func (w world) scan(accept func(schema.Entity) bool, match func(schema.Vec3) (float32, bool)) (found []spatial.Found) {
	for i, p := range w.positions {
		if d, ok := match(p); ok && isFinite(p) && (accept == nil || accept(w.entities[i])) {
			found = append(found, spatial.Found{Entity: w.entities[i], Position: p, DistanceSquared: d})
		}
	}
	return byEntity(found)
}

func byEntity(found []spatial.Found) []spatial.Found {
	slices.SortFunc(found, func(a, b spatial.Found) int { return cmp.Compare(a.Entity, b.Entity) })
	return found
}

func TestSearchesAgreeWithBruteForce(t *testing.T) {
	odd := rapid.SampledFrom([]float32{0, 1, -1, 5, 40, 1e-40, 1e7, 1.8446743e19, 1e25, 1e30, -1e30, math.MaxFloat32, -math.MaxFloat32, inf, -inf, nan})
	number := rapid.OneOf(odd, rapid.Float32Range(0, 30))
	anywhere := rapid.Custom(func(t *rapid.T) schema.Vec3 {
		return vec(number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z"))
	})
	for _, l := range layouts {
		t.Run(l.name, rapid.MakeCheck(func(t *rapid.T) {
			seed := rapid.Uint64().Draw(t, "seed")
			w := l.world(seed, rapid.SampledFrom([]int{0, 1, 32, 33, 100, 300, 1200}).Draw(t, "points"))
			for i, p := range rapid.SliceOfN(anywhere, 0, 8).Draw(t, "odd points") {
				w.entities, w.positions = append(w.entities, 2<<32+schema.Entity(i)), append(w.positions, p)
			}
			if rapid.Bool().Draw(t, "shuffled") {
				rand.New(rand.NewPCG(seed, 1)).Shuffle(len(w.entities), func(i, j int) {
					w.entities[i], w.entities[j] = w.entities[j], w.entities[i]
				})
			}
			place := anywhere
			if len(w.positions) > 0 {
				place = rapid.OneOf(anywhere, rapid.SampledFrom(w.positions))
			}
			x := w.into(new(spatial.Index))
			var s spatial.Searcher
			if rapid.Bool().Draw(t, "filtered") {
				s.Accept = func(e schema.Entity) bool { return e%3 == 0 }
			}
			for range 4 {
				centre, radius := place.Draw(t, "centre"), number.Draw(t, "radius")
				k := rapid.SampledFrom([]int{8, 1, 0, -1, 128, 129, 400, math.MaxInt}).Draw(t, "k")
				checkAround(t, w, x, &s, centre, radius, k)
				checkBox(t, w, x, &s, centre, place.Draw(t, "corner"))
				checkBox(t, w, x, &s, vec(centre.X-radius, centre.Y-radius, centre.Z-radius), vec(centre.X+radius, centre.Y+radius, centre.Z+radius))
			}
		}))
	}
}

// earlier stands for results already in out, which a search must leave alone.
func earlier() []spatial.Found { return []spatial.Found{{Entity: 1, Position: vec(inf, 0, 0)}} }

func checkAround(t *rapid.T, w world, x *spatial.Index, s *spatial.Searcher, centre schema.Vec3, radius float32, k int) {
	_, limit := squared(vec(radius, 0, 0), schema.Vec3{})
	want := w.scan(s.Accept, func(p schema.Vec3) (float32, bool) {
		reported, compared := squared(p, centre)
		return reported, compared <= limit && radius >= 0 && isFinite(centre)
	})
	expect(t, "Radius", byEntity(s.Radius(x, centre, radius, earlier())), want)

	slices.SortFunc(want, func(a, b spatial.Found) int {
		_, toA := squared(a.Position, centre)
		_, toB := squared(b.Position, centre)
		return cmp.Or(cmp.Compare(toA, toB), cmp.Compare(a.Entity, b.Entity))
	})
	expect(t, "Nearest", s.Nearest(x, centre, k, radius, earlier()), want[:max(0, min(k, len(want)))])
}

func checkBox(t *rapid.T, w world, x *spatial.Index, s *spatial.Searcher, lo, hi schema.Vec3) {
	expect(t, "Box", byEntity(s.Box(x, lo, hi, earlier())), w.scan(s.Accept, func(p schema.Vec3) (float32, bool) {
		return 0, lo.X <= p.X && p.X <= hi.X && lo.Y <= p.Y && p.Y <= hi.Y && lo.Z <= p.Z && p.Z <= hi.Z
	}))
}

func expect(t *rapid.T, search string, got, want []spatial.Found) {
	if want = append(earlier(), want...); !slices.Equal(got, want) {
		t.Fatalf("%s found\n%v\nwant\n%v", search, got, want)
	}
}

func TestSearchesDoLittleWorkOnAnyLayout(t *testing.T) {
	const n = 50_000
	afar := []schema.Vec3{vec(1e30, 0, 0), vec(-1e30, 1e30, 3), vec(1e10, 0, 0), vec(50, 1e6, 50), vec(0, -3000, 0), vec(4e4, 64, 1e5)}
	for _, l := range layouts {
		t.Run(l.name, func(t *testing.T) {
			w := l.world(1, n)
			x := w.into(new(spatial.Index))
			for i, centre := range slices.Concat(afar, w.positions[:40]) {
				allowed := n / 20
				if i < len(afar) {
					allowed = n / 8 // from afar, much of a world is almost equally near
				}
				check := func(search string, run func(*spatial.Searcher) []spatial.Found) {
					var s spatial.Searcher
					if found := len(run(&s)); s.Work <= int64(found) || s.Work > int64(allowed+4*found) {
						t.Errorf("%s at %v examined %d nodes and points to find %d", search, centre, s.Work, found)
					}
				}
				check("Nearest", func(s *spatial.Searcher) []spatial.Found { return s.Nearest(x, centre, 8, inf, nil) })
				check("Radius", func(s *spatial.Searcher) []spatial.Found { return s.Radius(x, centre, 2, nil) })
				check("Box", func(s *spatial.Searcher) []spatial.Found {
					return s.Box(x, vec(centre.X-1, centre.Y-1, centre.Z-1), vec(centre.X+1, centre.Y+1, centre.Z+1), nil)
				})
			}
		})
	}
}

func TestStraysDoNotSlowOtherSearches(t *testing.T) {
	w := layouts[0].world(1, 20_000)
	centres := w.positions[:500]
	_, before := survey(w.into(new(spatial.Index)), centres)
	for i, p := range []schema.Vec3{vec(1e30, 64, 0), vec(5, -1e30, 5), vec(-1e9, 1e20, 1e5), vec(9, 400, 9), vec(nan, 0, 0)} {
		w.entities, w.positions = append(w.entities, 2<<32+schema.Entity(i)), append(w.positions, p)
	}
	if _, after := survey(w.into(new(spatial.Index)), centres); after > before*5/4 {
		t.Errorf("strays raised the work from %d to %d", before, after)
	}
}
