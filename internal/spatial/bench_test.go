package spatial_test

import (
	"fmt"
	"testing"

	"github.com/modhost/modhost/internal/spatial"
	"github.com/modhost/modhost/schema"
)

// eachWorld runs a benchmark on flat, clustered and outlier-ridden worlds of three sizes.
func eachWorld(b *testing.B, run func(*testing.B, world, *spatial.Index)) {
	for _, l := range layouts[:3] {
		for _, n := range []int{1000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", l.name, n), func(b *testing.B) {
				w := l.world(1, n)
				b.ReportAllocs()
				run(b, w, w.into(new(spatial.Index)))
			})
		}
	}
}

func BenchmarkRebuild(b *testing.B) {
	eachWorld(b, func(b *testing.B, w world, x *spatial.Index) {
		for b.Loop() {
			w.into(x)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(w.entities)), "ns/point")
	})
}

// benchmarkSearch searches around each entity in turn, as a system would.
func benchmarkSearch(b *testing.B, search func(*spatial.Searcher, *spatial.Index, schema.Vec3, []spatial.Found) []spatial.Found) {
	eachWorld(b, func(b *testing.B, w world, x *spatial.Index) {
		var s spatial.Searcher
		var out []spatial.Found
		found := 0
		for i := 0; b.Loop(); i++ {
			out = search(&s, x, w.positions[i%len(w.positions)], out[:0])
			found += len(out)
		}
		b.ReportMetric(float64(found)/float64(b.N), "found/op")
		b.ReportMetric(float64(s.Work)/float64(b.N), "work/op")
	})
}

func BenchmarkNearest8(b *testing.B) {
	benchmarkSearch(b, func(s *spatial.Searcher, x *spatial.Index, p schema.Vec3, out []spatial.Found) []spatial.Found {
		return s.Nearest(x, p, 8, inf, out)
	})
}

func BenchmarkSmallRadius(b *testing.B) {
	benchmarkSearch(b, func(s *spatial.Searcher, x *spatial.Index, p schema.Vec3, out []spatial.Found) []spatial.Found {
		return s.Radius(x, p, 1.6, out)
	})
}

func BenchmarkWideRadius(b *testing.B) {
	benchmarkSearch(b, func(s *spatial.Searcher, x *spatial.Index, p schema.Vec3, out []spatial.Found) []spatial.Found {
		return s.Radius(x, p, 16, out)
	})
}

func BenchmarkWideBox(b *testing.B) {
	benchmarkSearch(b, func(s *spatial.Searcher, x *spatial.Index, p schema.Vec3, out []spatial.Found) []spatial.Found {
		return s.Box(x, vec(p.X-16, p.Y-16, p.Z-16), vec(p.X+16, p.Y+16, p.Z+16), out)
	})
}
