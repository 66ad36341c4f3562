package spatial_test

import (
	"fmt"
	"hash/fnv"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/modhost/modhost/internal/spatial"
	"github.com/modhost/modhost/schema"
)

func searchAll(s *spatial.Searcher, x *spatial.Index, centres []schema.Vec3, out []spatial.Found) []spatial.Found {
	for _, c := range centres {
		out = s.Nearest(x, c, 8, inf, out)
		out = s.Nearest(x, c, 200, 3, out)
		out = s.Radius(x, c, 3, out)
		out = s.Box(x, c, vec(c.X+3, c.Y+3, c.Z+3), out)
	}
	return out
}

// survey runs every kind of search around each centre.
func survey(x *spatial.Index, centres []schema.Vec3) (found []spatial.Found, work int64) {
	var s spatial.Searcher
	found = searchAll(&s, x, centres, nil)
	return found, s.Work
}

// Replays depend on the order of results and on the work charged, so a change
// to this hash is a change to every recorded game.
func TestResultsAreTheSameOnEveryMachine(t *testing.T) {
	hash := fnv.New64a()
	for _, l := range layouts {
		w := l.world(1, 2000)
		found, work := survey(w.into(new(spatial.Index)), w.positions[:10])
		fmt.Fprint(hash, found, work)
	}
	if got, want := hash.Sum64(), uint64(0xf8fe2dfbd67c5ea5); got != want {
		t.Errorf("hash is %#x, want %#x", got, want)
	}
}

func TestEarlierBuildsLeaveNoTrace(t *testing.T) {
	var reused spatial.Index
	for i, l := range layouts {
		w := l.world(2, []int{9000, 20, 3000}[i%3])
		want, wantWork := survey(w.into(new(spatial.Index)), w.positions[:10])
		w.into(&reused).Build()
		if got, work := survey(&reused, w.positions[:10]); !slices.Equal(got, want) || work != wantWork {
			t.Errorf("%s: a reused index answers differently from a new one", l.name)
		}
	}
}

func TestNewAndResetIndexesAreEmpty(t *testing.T) {
	w := layouts[0].world(1, 100)
	reset := w.into(new(spatial.Index))
	reset.Reset()
	for _, x := range []*spatial.Index{{}, reset} {
		if found, _ := survey(x, w.positions); len(found) > 0 {
			t.Errorf("found %v", found)
		}
	}
}

func TestAddCopies(t *testing.T) {
	var x spatial.Index
	entities, positions := []schema.Entity{7}, []schema.Vec3{vec(3, 4, 0)}
	x.Add(entities, positions)
	entities[0], positions[0] = 8, vec(9, 9, 9)
	x.Build()
	want := []spatial.Found{{Entity: 7, Position: vec(3, 4, 0), DistanceSquared: 25}}
	if got := new(spatial.Searcher).Radius(&x, schema.Vec3{}, 5, nil); !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
}

func TestGoroutinesShareAnIndex(t *testing.T) {
	w := layouts[2].world(1, 5000)
	x := w.into(new(spatial.Index))
	want, _ := survey(x, w.positions[:200])
	var searchers sync.WaitGroup
	for range 4 {
		searchers.Go(func() {
			if got, _ := survey(x, w.positions[:200]); !slices.Equal(got, want) {
				t.Error("results differ from those of a lone goroutine")
			}
		})
	}
	searchers.Wait()
}

func TestSteadyTicksAllocateNothing(t *testing.T) {
	for _, l := range layouts {
		w := l.world(1, 3000)
		var x spatial.Index
		s := spatial.Searcher{Accept: func(e schema.Entity) bool { return e%2 == 0 }}
		var out []spatial.Found
		if n := testing.AllocsPerRun(3, func() { out = searchAll(&s, w.into(&x), w.positions[:10], out[:0]) }); n > 0 {
			t.Errorf("%s: %v allocations a tick", l.name, n)
		}
	}
}

func TestMemoryFollowsThePopulationDown(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var x spatial.Index
	var s spatial.Searcher
	held := func(n int) int64 {
		layouts[1].world(1, n).into(&x)
		s.Nearest(&x, schema.Vec3{}, n, inf, nil)
		s.Radius(&x, schema.Vec3{}, inf, nil)
		defer runtime.KeepAlive(&x)
		defer runtime.KeepAlive(&s)
		return live()
	}
	base := live()
	if large, small := held(100_000)-base, held(1000)-base; small > large/20 {
		t.Errorf("held %d bytes for 100,000 points, and still %d for 1,000", large, small)
	}
}
