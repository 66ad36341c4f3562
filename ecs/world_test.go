package ecs_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func TestAStaleHandleSaysWhatBecameOfIt(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	c := ecs.NewComponent[number](w.World, "c")
	old := w.Spawn(c.Value(number{1}))
	w.add(ecs.System{Name: "reaper", Every: 3, Run: func(t *ecs.Tick) { t.Despawn(old, ecs.ReasonUnload) }})
	w.step(3)
	if heir := w.Spawn(c.Value(number{2})); heir.Index() != old.Index() {
		t.Fatal("the slot was not reused")
	}
	_, err := c.Of(w.World, old)
	for _, err := range []error{err, w.Despawn(old), w.Put(old, c.Value(number{})), w.Remove(old, c)} {
		if want := `entity 0v1 was removed on tick 3 by system "reaper", with reason Unload`; err == nil || err.Error() != want {
			t.Errorf("got %v", err)
		}
	}
	if _, err := c.Of(w.World, w.Spawn()); !errors.Is(err, ecs.ErrAbsent) {
		t.Errorf("got %v", err)
	}
}

func TestTheHashGoesByNamesAndValues(t *testing.T) {
	hash := func(unusedTypes int, n int32, clock int32, name string) uint64 {
		w := ecs.NewWorld(ecs.Options{})
		for i := range unusedTypes {
			ecs.NewComponent[number](w, fmt.Sprint("unused", i))
			ecs.NewResource[number](w, fmt.Sprint("idle", i))
		}
		w.Spawn(ecs.NewComponent[number](w, name).Value(number{n}))
		w.Set(ecs.NewResource[number](w, "clock").Value(number{clock}))
		return w.Hash()
	}
	base := hash(0, 1, 0, "a")
	if hash(3, 1, 0, "a") != base || slices.Contains([]uint64{hash(0, 2, 0, "a"), hash(0, 1, 1, "a"), hash(0, 1, 0, "b")}, base) {
		t.Error("the hash does not follow the state")
	}
}

func TestOptionalColumnsAndParallelIteration(t *testing.T) {
	w := newFixture(t, ecs.Options{Workers: 4})
	base, bonus := ecs.NewComponent[number](w.World, "base"), ecs.NewComponent[number](w.World, "bonus")
	w.add(ecs.System{Name: "boost", Columns: columns(ecs.Write(base), ecs.Optional(ecs.Read(bonus))), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			for i := range c.Len() {
				if base.Write(c)[i].N++; c.Has(bonus) {
					base.Write(c)[i].N += bonus.Read(c)[i].N
				}
			}
		}
	}})
	for range 3000 {
		w.Spawn(base.Value(number{}))
		w.Spawn(base.Value(number{}), bonus.Value(number{10}))
	}
	w.step(1)
	var sum int32
	for c := range w.Query(ecs.Has(base)).Chunks {
		for _, value := range base.Read(c) {
			sum += value.N
		}
	}
	if sum != 3000*12 {
		t.Errorf("the sum is %d", sum)
	}
}

func TestDataSurvivesTrimming(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	c := ecs.NewComponent[number](w.World, "c")
	var entities []ecs.Entity
	for i := range 20000 {
		entities = append(entities, w.Spawn(c.Value(number{int32(i)})))
	}
	for _, e := range entities[100:] {
		w.must(w.Despawn(e))
	}
	w.step(200)
	for i, e := range entities[:100] {
		if got := valueOf(t, w, c, e).N; int(got) != i {
			t.Fatalf("entity %d holds %d", i, got)
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	w := newFixture(t, ecs.Options{Workers: 2})
	position, flag := ecs.NewComponent[schema.Vec3](w.World, "position"), ecs.NewComponent[number](w.World, "flag")
	ping := ecs.NewEvent[number](w.World, "ping", ecs.Cancellable)
	w.must(w.IndexPositions(position))
	var found []ecs.Found
	w.add(ecs.System{Name: "churn", Owner: w.owner("mod", roomy), Spatial: true, Columns: columns(ecs.Write(position)), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			for i, e := range c.Entities() {
				position.Write(c)[i].X++
				found = t.Nearest(schema.Vec3{}, 2, 1e9, nil, found[:0])
				flag.Put(t, e, number{})
				ping.Send(t, e, number{})
				ping.SendAfter(t, 1, e, number{})
				t.Despawn(t.Spawn(nil, ecs.ReasonSpawn), ecs.ReasonRemove)
			}
		}
	}}, ecs.System{Name: "idle", Run: nothing}, ecs.System{Name: "clear", On: ecs.Handle(ping), Serial: true,
		Run: eachEvent(ping, func(t *ecs.Tick, e ecs.Entity, _ *number, _ *bool) { t.Remove(e, flag) })})
	for range 50 {
		w.Spawn(position.Value(schema.Vec3{}))
	}
	w.step(5)
	if allocations := testing.AllocsPerRun(20, w.Step); allocations != 0 {
		t.Errorf("a tick makes %v allocations", allocations)
	}
}

func TestSpatialSearchesMatchBruteForce(t *testing.T) {
	coordinate := rapid.OneOf(rapid.Float32Range(-8, 8), rapid.SampledFrom([]float32{float32(math.NaN()), 1e30, float32(math.Inf(1))}), rapid.Float32Range(-2, 2))
	point := rapid.Custom(func(t *rapid.T) schema.Vec3 {
		return schema.Vec3{X: coordinate.Draw(t, "x"), Y: rapid.Float32Range(-1, 1).Draw(t, "y")}
	})
	rapid.Check(t, func(t *rapid.T) {
		w := newFixture(t, ecs.Options{})
		position, prey := ecs.NewComponent[schema.Vec3](w.World, "position"), ecs.NewComponent[marker](w.World, "prey")
		w.must(w.IndexPositions(position))
		onlyPrey := w.Query(ecs.Has(position, prey))
		var got [3][]ecs.Found
		w.add(ecs.System{Name: "drift", Columns: columns(ecs.Write(position)), Every: 2, Run: func(t *ecs.Tick) {
			for c := range t.Chunks {
				position.Write(c)[0].X++
			}
		}}, ecs.System{Name: "look", Spatial: true, Run: func(t *ecs.Tick) {
			got[0] = t.Within(schema.Vec3{}, 4, onlyPrey, nil)
			got[1] = t.InBox(schema.Vec3{X: -1, Y: -1}, schema.Vec3{X: 3, Y: 1}, onlyPrey, nil)
			got[2] = t.Nearest(schema.Vec3{}, 3, 4, onlyPrey, nil)
		}})
		entities := []ecs.Entity{ecs.Nobody}
		for range 4 {
			for _, p := range rapid.SliceOfN(point, 0, 20).Draw(t, "points") {
				// Stale handles are among those drawn, so errors are expected.
				switch e := rapid.SampledFrom(entities).Draw(t, "entity"); rapid.IntRange(0, 4).Draw(t, "change") {
				case 0:
					_ = w.Despawn(e)
				case 1:
					_ = position.Set(w.World, e, p)
				case 2:
					_ = w.Remove(e, prey)
				default:
					entities = append(entities, w.Spawn(position.Value(p), prey.Value(marker{})))
				}
			}
			w.step(1)
			var near, boxed []ecs.Found
			for c := range onlyPrey.Chunks {
				for i, p := range position.Read(c) {
					if d := float32(p.X*p.X) + float32(p.Y*p.Y); d <= 16 {
						near = append(near, ecs.Found{Entity: c.Entities()[i], Position: p, DistanceSquared: d})
					}
					if p.X >= -1 && p.X <= 3 {
						boxed = append(boxed, ecs.Found{Entity: c.Entities()[i], Position: p})
					}
				}
			}
			nearestFirst := func(found []ecs.Found) []ecs.Found {
				return slices.SortedFunc(slices.Values(found), func(a, b ecs.Found) int {
					return cmp.Or(cmp.Compare(a.DistanceSquared, b.DistanceSquared), cmp.Compare(a.Entity, b.Entity))
				})
			}
			near = nearestFirst(near)
			sameDistance := func(a, b ecs.Found) bool { return a.DistanceSquared == b.DistanceSquared && slices.Contains(near, a) }
			if !slices.Equal(nearestFirst(got[0]), near) || !slices.Equal(nearestFirst(got[1]), nearestFirst(boxed)) ||
				!slices.EqualFunc(got[2], near[:min(3, len(near))], sameDistance) {
				t.Fatalf("found %v, want %v and %v", got, near, boxed)
			}
		}
	})
}
