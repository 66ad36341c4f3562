package ecs_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func TestStagesFollowFromDeclarations(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	a, b := ecs.NewComponent[number](w.World, "a"), ecs.NewComponent[number](w.World, "b")
	clock := ecs.NewResource[number](w.World, "clock")
	w.must(w.AddGroup(ecs.Group{Name: "physics", Before: []string{"write a"}}))
	for _, s := range []ecs.System{
		{Name: "late", Group: ecs.Late},
		{Name: "write a", Columns: columns(ecs.Write(a))},
		{Name: "write b", Columns: columns(ecs.Write(b)), Uses: columns(ecs.Read(clock))},
		{Name: "read a", Columns: columns(ecs.Read(a))},
		{Name: "look up a", Uses: columns(ecs.Read(a), ecs.Write(clock))},
		{Name: "after", After: []string{"read a"}},
		{Name: "serial", Serial: true},
		{Name: "free"},
		{Name: "collide", Group: "physics"},
		{Name: "early", Group: ecs.Early},
		{Name: "start", On: ecs.Startup()},
	} {
		s.Run = nothing
		w.add(s)
	}
	w.must(w.Start())
	want := "[[early] [collide] [write a write b] [read a look up a] [after] [serial] [free] [late]]"
	if got := fmt.Sprint(w.Stages()); got != want {
		t.Errorf("stages are %s", got)
	}
}

func TestOrderingMistakesAreExplained(t *testing.T) {
	for want, systems := range map[string][]ecs.System{
		`"a" before "b" before "c" before "a"`: {
			{Name: "c", Before: []string{"a"}}, {Name: "a", Before: []string{"b"}}, {Name: "b", Before: []string{"c"}},
		},
		`"a" before "a"`:       {{Name: "a", After: []string{"a"}}},
		`"Late" before "last"`: {{Name: "first"}, {Name: "last", Group: ecs.Late, Before: []string{"first"}}},
		`did you mean "move"?`: {{Name: "move"}, {Name: "b", After: []string{"mvoe"}}},
		"which is a system":    {{Name: "a"}, {Name: "b", Group: "a"}},
	} {
		w := newFixture(t, ecs.Options{})
		for _, s := range systems {
			s.Run = nothing
			w.add(s)
		}
		if err := w.Start(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestContradictorySystemsAreRefused(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	c, ping := ecs.NewComponent[number](w.World, "c"), ecs.NewEvent[number](w.World, "ping")
	clock := ecs.NewResource[number](w.World, "clock")
	w.add(ecs.System{Name: "taken", Run: nothing})
	for want, s := range map[string]ecs.System{
		"no other system":    {Name: "taken"},
		"a column twice":     {Columns: columns(ecs.Read(c), ecs.Write(c))},
		"cannot be a column": {Columns: columns(ecs.Read(clock))},
		"with commands":      {Uses: columns(ecs.Write(c))},
		"write a resource":   {Parallel: true, Uses: columns(ecs.Write(clock))},
		"fail-closed":        {On: ecs.Handle(ping), FailClosed: true},
		"cannot be handled":  {On: ecs.Handle(c)},
		"every n ticks":      {On: ecs.Observe(c), Every: 2},
	} {
		s.Run = nothing
		if s.Name == "" {
			s.Name = want
		}
		if err := w.AddSystem(s); err == nil || !strings.Contains(strings.SplitN(err.Error(), ":", 2)[1], want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestStartupAndEveryNTicks(t *testing.T) {
	w := newFixture(t, ecs.Options{TickRate: 10})
	var log []string
	note := func(name string) func(*ecs.Tick) {
		return func(t *ecs.Tick) { log = append(log, fmt.Sprint(name, t.Now(), "+", t.Delta())) }
	}
	w.add(ecs.System{Name: "slow", Every: 3, Run: note("slow")}, ecs.System{Name: "start", On: ecs.Startup(), Run: note("start")})
	w.step(7)
	if want := []string{"start1+0.1", "slow3+0.3", "slow6+0.3"}; !slices.Equal(log, want) {
		t.Errorf("ran %v", log)
	}
}

func TestNonTickingEntitiesAreSkippedUnlessNamed(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	c := ecs.NewComponent[number](w.World, "c")
	count := func(by int32) func(*ecs.Tick) {
		return func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				c.Write(chunk)[0].N += by
			}
		}
	}
	w.add(ecs.System{Name: "all", Columns: columns(ecs.Write(c)), Run: count(1)},
		ecs.System{Name: "sleepers", Columns: columns(ecs.Write(c)), Filter: ecs.Has(w.NonTicking), Run: count(10)})
	awake, asleep := w.Spawn(c.Value(number{})), w.Spawn(c.Value(number{}), w.NonTicking.Value(struct{}{}))
	w.step(1)
	if a, b := valueOf(t, w, c, awake).N, valueOf(t, w, c, asleep).N; a != 1 || b != 10 {
		t.Errorf("counts are %d and %d", a, b)
	}
}

// busyWorld has parallel systems that spawn, link and despawn, and that are slow enough to be shared.
func busyWorld(t *testing.T, workers int, concurrent *atomic.Bool) *fixture {
	w := newFixture(t, ecs.Options{Workers: workers})
	age, child := ecs.NewComponent[number](w.World, "age"), ecs.NewComponent[link](w.World, "child")
	var running atomic.Int32
	work := func() {
		if running.Add(1) > 1 {
			concurrent.Store(true)
		}
		time.Sleep(time.Millisecond)
		running.Add(-1)
	}
	w.add(ecs.System{Name: "age", Parallel: true, Columns: columns(ecs.Write(age)), Run: func(t *ecs.Tick) {
		work()
		for c := range t.Chunks {
			for i, e := range c.Entities() {
				if age.Write(c)[i].N++; age.Read(c)[i].N%11 == 0 {
					t.Despawn(e, ecs.ReasonRemove)
				}
			}
		}
	}}, ecs.System{Name: "breed", Parallel: true, Columns: columns(ecs.Write(child)), Run: func(t *ecs.Tick) {
		work()
		for c := range t.Chunks {
			for i, e := range c.Entities() {
				if (uint64(e.Index())+t.Now())%9 == 0 {
					baby := t.Spawn(nil, ecs.ReasonSpawn)
					age.Put(t, baby, number{int32(e.Index())})
					child.Put(t, baby, link{baby})
					child.Write(c)[i].To = baby
				}
			}
		}
	}})
	for i := range 5000 {
		w.Spawn(age.Value(number{int32(i)}), child.Value(link{}))
	}
	w.step(12)
	for c := range w.Query(ecs.Has(child)).Chunks {
		if slices.ContainsFunc(child.Read(c), func(l link) bool { return l.To.Provisional() }) {
			t.Fatal("a provisional handle was stored")
		}
	}
	return w
}

func TestTheHashIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	var concurrent atomic.Bool
	want := busyWorld(t, 1, &concurrent).Hash()
	if concurrent.Load() {
		t.Error("one worker ran systems side by side")
	}
	for _, workers := range []int{2, 8} {
		if got := busyWorld(t, workers, &concurrent).Hash(); got != want {
			t.Errorf("%d workers give %x, and one gives %x", workers, got, want)
		}
	}
	if !concurrent.Load() {
		t.Error("nothing ran side by side")
	}
}

func TestATransactionLandsWholeOrNotAtAll(t *testing.T) {
	w := newFixture(t, ecs.Options{BatchRows: 2})
	c, total := ecs.NewComponent[number](w.World, "c"), ecs.NewResource[number](w.World, "total")
	stopAfter, fail := 0, false
	w.add(ecs.System{Name: "count", Transactional: true, Columns: columns(ecs.Write(c)), Uses: columns(ecs.Write(total)), Run: func(t *ecs.Tick) {
		for batch := range t.Batches {
			in, out, _ := batch.Chunks[0].ColumnBytes(c.Type())
			for i := range in {
				out[i] = in[i] + 1
			}
			total.In(t).N++
			if batch.First+batch.Rows == stopAfter {
				break
			}
		}
		if fail {
			t.Fail(errOnPurpose)
		}
	}})
	for range 6 {
		w.Spawn(c.Value(number{}))
	}
	expect := func(batches int32, want ...byte) {
		t.Helper()
		w.step(1)
		var got []byte
		for chunk := range w.Query(ecs.Has(c)).Chunks {
			for _, value := range c.Read(chunk) {
				got = append(got, schema.Bytes(&value)[0])
			}
		}
		if !slices.Equal(got, want) || total.Of(w.World).N != batches {
			t.Errorf("tick %d: %v after %d batches, want %v after %d", w.Now(), got, total.Of(w.World).N, want, batches)
		}
	}
	expect(3, 1, 1, 1, 1, 1, 1)
	fail = true
	expect(3, 1, 1, 1, 1, 1, 1)
	fail, stopAfter = false, 4
	expect(5, 2, 2, 2, 2, 1, 1)
}

func TestUndeclaredAccessPanics(t *testing.T) {
	w := newFixture(t, ecs.Options{Workers: 1})
	c := ecs.NewComponent[number](w.World, "c")
	w.add(ecs.System{Name: "sly", Columns: columns(ecs.Read(c)), Run: func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			c.Write(chunk)
		}
	}})
	w.Spawn(c.Value(number{}))
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, `system "sly" may not write c`) {
			t.Errorf("recovered %s", got)
		}
	}()
	w.Step()
}
