package enginetest

import (
	"testing"
	"time"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

func eachEngine(b *testing.B, name string, bench func(*testing.B, sandbox.Engine)) {
	for _, e := range engines.All() {
		b.Run(name+"/"+e.Name(), func(b *testing.B) { bench(b, e) })
	}
}

// timeCalls reports the time for each of the items that one call handles.
func timeCalls(b *testing.B, m *sandbox.Module, arg uint32, items int) {
	in := instantiate(b, m, &host{})
	budget := sandbox.Budget{Fuel: plenty.Fuel, Deadline: time.Now().Add(time.Hour)}
	for b.Loop() {
		if _, _, err := in.Call(0, arg, budget); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/item")
}

const askRepeatedly = `(loop (drop (call $ask (i32.const 0))) (br_if 0 (local.tee $arg (i32.sub (local.get $arg) (i32.const 1))))) (i32.const 0)`

func BenchmarkCrossing(b *testing.B) {
	eachEngine(b, "in", func(b *testing.B, e sandbox.Engine) {
		timeCalls(b, load(b, e, module(b, "", "(local.get $arg)")), 0, 1)
	})
	eachEngine(b, "out", func(b *testing.B, e sandbox.Engine) {
		timeCalls(b, load(b, e, module(b, importAsk, askRepeatedly)), 1000, 1000)
	})
}

func BenchmarkGuest(b *testing.B) {
	const entities, calls = 8000, 21891
	b.Run("move/native", func(b *testing.B) {
		type vector struct{ x, y, z float32 }
		p, v := make([]vector, entities), make([]vector, entities)
		for b.Loop() {
			for i := range p {
				p[i].x += float32(v[i].x * 0.5)
				p[i].y += float32(v[i].y * 0.5)
				p[i].z += float32(v[i].z * 0.5)
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*entities), "ns/item")
	})
	for _, c := range []struct {
		name, language string
		task           uint32
		items          int
	}{
		{"move/rust-simd", "rust", taskMoveSIMD, entities},
		{"move/rust", "rust", taskMove, entities},
		{"move/go", "go", taskMove, entities},
		{"recurse/rust", "rust", taskRecurse, calls},
		{"recurse/go", "go", taskRecurse, calls},
		{"compute/rust", "rust", taskCompute, 1},
		{"compute/go", "go", taskCompute, 1},
	} {
		eachEngine(b, c.name, func(b *testing.B, e sandbox.Engine) { timeCalls(b, guest(b, e, c.language), c.task, c.items) })
	}
}

func BenchmarkStart(b *testing.B) {
	timeLoads := func(b *testing.B, e sandbox.Engine, cacheDir string) {
		c := config()
		c.CacheDir = cacheDir
		r, wasm := newRuntime(b, e, c), buildGo()
		must(r.Load(wasm)).Close()
		for b.Loop() {
			must(r.Load(wasm)).Close()
		}
	}
	eachEngine(b, "cold", func(b *testing.B, e sandbox.Engine) { timeLoads(b, e, "") })
	eachEngine(b, "warm", func(b *testing.B, e sandbox.Engine) { timeLoads(b, e, b.TempDir()) })
	eachEngine(b, "instance", func(b *testing.B, e sandbox.Engine) {
		m := guest(b, e, "go")
		for b.Loop() {
			must(m.Instantiate(&host{}, 1, plenty)).Close()
		}
	})
}
