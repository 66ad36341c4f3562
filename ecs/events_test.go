package ecs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// eachEvent adapts a function of one event to a handler.
func eachEvent(event ecs.Event[number], visit func(t *ecs.Tick, to ecs.Entity, value *number, cancelled *bool)) func(*ecs.Tick) {
	return func(t *ecs.Tick) {
		for c := range t.Chunks {
			for i, e := range c.Entities() {
				visit(t, e, &event.In(c)[i], &c.Cancelled()[i])
			}
		}
	}
}

// outcomes records how each event ended, as "value" or "value cancelled".
func outcomes(w *fixture, name string, on ecs.Trigger, owner *ecs.Owner, event ecs.Event[number]) *[]string {
	log := &[]string{}
	w.add(ecs.System{Name: name, On: on, Owner: owner, Run: eachEvent(event, func(_ *ecs.Tick, _ ecs.Entity, v *number, cancelled *bool) {
		*log = append(*log, fmt.Sprint(v.N, map[bool]string{true: " cancelled"}[*cancelled]))
	})})
	return log
}

func expectLog(t *testing.T, got *[]string, want ...string) {
	t.Helper()
	if !slices.Equal(*got, want) {
		t.Errorf("got %q, want %q", *got, want)
	}
}

func TestHandlersChangeAndCancelAndTheSenderLearnsOfIt(t *testing.T) {
	w := newFixture(t, ecs.Options{BatchRows: 2})
	trade, guarded := ecs.NewEvent[number](w.World, "trade", ecs.Cancellable), ecs.NewComponent[marker](w.World, "guarded")
	sender := w.owner("sender", roomy)
	own, all := outcomes(w, "own", ecs.OwnOutcome(trade), sender, trade), outcomes(w, "all", ecs.Outcome(trade), nil, trade)
	safe, open := w.Spawn(guarded.Value(marker{})), w.Spawn()
	w.add(
		ecs.System{Name: "send", Owner: sender, Run: func(t *ecs.Tick) {
			trade.Send(t, safe, number{1})
			trade.Send(t, open, number{2})
			trade.Send(t, ecs.Nobody, number{3})
		}},
		ecs.System{Name: "tax", On: ecs.Handle(trade), After: []string{"guard"},
			Run: eachEvent(trade, func(_ *ecs.Tick, _ ecs.Entity, v *number, _ *bool) { v.N *= 10 })},
		ecs.System{Name: "guard", On: ecs.Handle(trade), Filter: ecs.Has(guarded),
			Run: eachEvent(trade, func(_ *ecs.Tick, _ ecs.Entity, _ *number, cancelled *bool) { *cancelled = true })},
	)
	w.must(w.Start())
	trade.Post(w.World, open, number{4})
	w.step(1)
	expectLog(t, own, "1 cancelled", "20", "30")
	expectLog(t, all, "40", "1 cancelled", "20", "30")
}

func TestAnEventThatIsNotCancellableCannotBeChanged(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	news := ecs.NewEvent[number](w.World, "news")
	log := outcomes(w, "log", ecs.Outcome(news), nil, news)
	w.add(ecs.System{Name: "spin", On: ecs.Handle(news), Run: eachEvent(news, func(_ *ecs.Tick, _ ecs.Entity, v *number, cancelled *bool) {
		v.N, *cancelled = 9, true
	})})
	w.must(w.Start())
	news.Post(w.World, ecs.Nobody, number{1})
	w.Settle()
	expectLog(t, log, "1")
}

func TestDelayedEventsArriveOnTheirTickAndAreHashed(t *testing.T) {
	build := func(delay uint32) (*fixture, *[]string) {
		w := newFixture(t, ecs.Options{})
		alarm, log := ecs.NewEvent[number](w.World, "alarm"), &[]string{}
		w.add(ecs.System{Name: "set", On: ecs.Startup(), Run: func(t *ecs.Tick) {
			alarm.SendAfter(t, delay, ecs.Nobody, number{1})
			alarm.SendAfter(t, 1, ecs.Nobody, number{2})
		}}, ecs.System{Name: "ring", On: ecs.Handle(alarm), Run: eachEvent(alarm, func(t *ecs.Tick, _ ecs.Entity, v *number, _ *bool) {
			*log = append(*log, fmt.Sprint(v.N, "@", t.Now()))
		})})
		w.step(1)
		return w, log
	}
	w, log := build(3)
	if other, _ := build(4); other.Hash() == w.Hash() {
		t.Error("the hash ignores delayed events")
	}
	w.step(5)
	expectLog(t, log, "2@2", "1@4")
}

func TestOneBadEventDoesNotTakeTheOthersWithIt(t *testing.T) {
	for _, failClosed := range []bool{false, true} {
		w := newFixture(t, ecs.Options{})
		use, count := ecs.NewEvent[number](w.World, "use", ecs.Cancellable), ecs.NewComponent[number](w.World, "count")
		log := outcomes(w, "log", ecs.Outcome(use), nil, use)
		w.add(ecs.System{Name: "fragile", On: ecs.Handle(use), FailClosed: failClosed,
			Run: eachEvent(use, func(t *ecs.Tick, to ecs.Entity, v *number, _ *bool) {
				count.Put(t, to, *v)
				if v.N += 10; v.N == 12 {
					t.Fail(errOnPurpose)
				}
			})})
		w.must(w.Start())
		good, bad := w.Spawn(), w.Spawn()
		for i, to := range []ecs.Entity{good, good, bad, good, bad, good} {
			use.Post(w.World, to, number{int32(i)})
		}
		w.Settle()
		dropped := map[bool]string{true: " cancelled"}[failClosed]
		expectLog(t, log, "10", "11", "2"+dropped, "13", "4"+dropped, "15")
		if len(w.faults) != 1 || w.faults[0].Culprit != bad || w.Has(bad, count) || valueOf(t, w, count, good).N != 5 {
			t.Errorf("faults are %+v", w.faults)
		}
	}
}

func TestADisabledFailClosedHandlerCancelsWhatItWouldHaveSeen(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	dig, claimed := ecs.NewEvent[number](w.World, "dig", ecs.Cancellable), ecs.NewComponent[marker](w.World, "claimed")
	claims := w.owner("claims", roomy)
	log := outcomes(w, "log", ecs.Outcome(dig), nil, dig)
	w.add(ecs.System{Name: "protect", Owner: claims, On: ecs.Handle(dig), Filter: ecs.Has(claimed), FailClosed: true, Run: nothing})
	w.must(w.Start())
	claims.Disable()
	dig.Post(w.World, w.Spawn(claimed.Value(marker{})), number{1})
	dig.Post(w.World, w.Spawn(), number{2})
	w.Settle()
	expectLog(t, log, "1 cancelled", "2")
}

func TestARunawayChainIsTheFaultOfWhoeverFeedsIt(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	echo, note := ecs.NewEvent[number](w.World, "echo"), ecs.NewEvent[number](w.World, "note")
	notes := outcomes(w, "notes", ecs.Outcome(note), nil, note)
	resend := func(to ecs.Event[number]) func(*ecs.Tick) {
		return eachEvent(echo, func(t *ecs.Tick, e ecs.Entity, v *number, _ *bool) { to.Send(t, e, number{v.N + 1}) })
	}
	w.add(ecs.System{Name: "bystander", On: ecs.Handle(echo), Run: resend(note)}, ecs.System{Name: "feeder", On: ecs.Handle(echo), Run: resend(echo)})
	w.must(w.Start())
	echo.Post(w.World, ecs.Nobody, number{})
	w.step(2)
	if len(w.faults) != 1 || w.faults[0].System != "feeder" || !errors.Is(w.faults[0].Err, ecs.ErrRunaway) || len(*notes) != ecs.MaxChain+1 {
		t.Errorf("after %d notes, faults are %+v", len(*notes), w.faults)
	}
}

func TestObserversHearEachReason(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	c, log := ecs.NewComponent[number](w.World, "c"), &[]string{}
	w.add(ecs.System{Name: "watch", On: ecs.Observe(c), Run: func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			for i, value := range c.Observed(chunk) {
				*log = append(*log, fmt.Sprint(chunk.Reasons()[i], " ", value.N))
			}
		}
	}}, ecs.System{Name: "act", Run: func(t *ecs.Tick) {
		a := t.Spawn(nil, ecs.ReasonSpawn)
		c.Put(t, a, number{1})
		b := t.Clone(a, ecs.ReasonLoad)
		c.Put(t, a, number{2})
		t.Remove(a, c)
		c.Add(t, a, number{3})
		t.Despawn(a, ecs.ReasonRemove)
		t.Despawn(b, ecs.ReasonUnload)
	}})
	w.step(1)
	expectLog(t, log, "Spawn 1", "Load 1", "Detach 2", "Attach 3", "Remove 3", "Unload 1")
}

func TestExactlyOneOfTwoPlayersGetsTheItem(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	wants, bag, item := ecs.NewComponent[link](w.World, "wants"), ecs.NewComponent[number](w.World, "bag"), ecs.NewComponent[number](w.World, "item")
	w.add(ecs.System{Name: "pick up", Serial: true, Columns: columns(ecs.Read(wants), ecs.Write(bag)), Uses: columns(ecs.Read(item)), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			if sword := wants.Read(c)[0].To; item.Get(t, sword) != nil {
				bag.Write(c)[0].N += item.Get(t, sword).N
				t.Despawn(sword, ecs.ReasonRemove)
			}
		}
	}})
	sword := w.Spawn(item.Value(number{5}))
	first, second := w.Spawn(wants.Value(link{sword}), bag.Value(number{})), w.Spawn(wants.Value(link{sword}), bag.Value(number{}))
	w.step(1)
	if a, b := valueOf(t, w, bag, first).N, valueOf(t, w, bag, second).N; a != 5 || b != 0 || w.Alive(sword) {
		t.Errorf("the bags hold %d and %d", a, b)
	}
}

func TestWritingARowBothWaysIsAFault(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	coins := ecs.NewComponent[number](w.World, "coins")
	w.add(ecs.System{Name: "pay self", Serial: true, Columns: columns(ecs.Write(coins)), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			coins.Write(c)[0].N--
			coins.Put(t, c.Entities()[0], number{coins.Get(t, c.Entities()[0]).N + 1})
		}
	}})
	e := w.Spawn(coins.Value(number{10}))
	w.step(1)
	if len(w.faults) != 1 || !strings.Contains(w.faults[0].Err.Error(), "both through its column and by handle") || valueOf(t, w, coins, e).N != 10 {
		t.Errorf("faults are %+v", w.faults)
	}
}

func TestConsultedHandlersBuildOnEachOtherAndTheirCommandsWait(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	hit, shield := ecs.NewEvent[number](w.World, "hit", ecs.Cancellable), ecs.NewComponent[number](w.World, "shield")
	for _, name := range []string{"first", "second"} {
		w.add(ecs.System{Name: name, On: ecs.Handle(hit), Columns: columns(ecs.Write(shield)), Run: func(t *ecs.Tick) {
			for c := range t.Chunks {
				shield.Write(c)[0].N--
				hit.In(c)[0].N--
				t.Spawn(nil, ecs.ReasonSpawn)
			}
		}})
	}
	w.must(w.Start())
	e, hits := w.Spawn(shield.Value(number{10})), []number{{5}, {7}}
	w.Consult(hit, []ecs.Entity{e, e}, schema.SliceBytes(hits), make([]bool, 2))
	if !slices.Equal(hits, []number{{3}, {5}}) || w.Len() != 1 {
		t.Errorf("the hits are %v, and there are %d entities", hits, w.Len())
	}
	w.step(1)
	if left := valueOf(t, w, shield, e).N; left != 6 || w.Len() != 5 {
		t.Errorf("the shield has %d, and there are %d entities", left, w.Len())
	}
}

func TestAConsultedHandlerSeesEveryTargetThatAnEarlierOneMarked(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	hit, mark := ecs.NewEvent[number](w.World, "hit", ecs.Cancellable), ecs.NewComponent[marker](w.World, "mark")
	w.add(
		ecs.System{Name: "mark", On: ecs.Handle(hit), Run: eachEvent(hit, func(t *ecs.Tick, e ecs.Entity, _ *number, _ *bool) { mark.Put(t, e, marker{}) })},
		ecs.System{Name: "boost", On: ecs.Handle(hit), Serial: true, Filter: ecs.Has(mark),
			Run: eachEvent(hit, func(_ *ecs.Tick, _ ecs.Entity, v *number, _ *bool) { v.N++ })},
	)
	w.must(w.Start())
	hits := make([]number, 2)
	w.Consult(hit, []ecs.Entity{w.Spawn(), w.Spawn(mark.Value(marker{}))}, schema.SliceBytes(hits), make([]bool, 2))
	if !slices.Equal(hits, []number{{1}, {1}}) {
		t.Errorf("the hits are %v", hits)
	}
}
