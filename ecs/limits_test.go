package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

type kilobyte struct{ Data [1024]uint8 }

// greedy is a world in which one limited owner does something on each tick.
type greedy struct {
	*fixture
	large   ecs.Component[kilobyte]
	markers []ecs.Component[marker]
	ping    ecs.Event[kilobyte]
	victims []ecs.Entity
}

func newGreedy(t *testing.T, limits ecs.Limits, act func(*greedy, *ecs.Tick)) *greedy {
	g := &greedy{fixture: newFixture(t, ecs.Options{})}
	owner := g.owner("greedy", limits)
	layout, err := schema.Of("large", kilobyte{})
	g.must(err)
	_, err = g.Define(ecs.TypeSpec{Schema: layout, Owner: owner})
	g.must(err)
	g.large, err = ecs.ComponentOf[kilobyte](g.World, "large")
	g.must(err)
	g.ping = ecs.NewEvent[kilobyte](g.World, "ping")
	for i := range 20 {
		g.markers = append(g.markers, ecs.NewComponent[marker](g.World, fmt.Sprint("m", i)))
		g.victims = append(g.victims, g.Spawn())
	}
	g.add(ecs.System{Name: "act", Owner: owner, Run: func(t *ecs.Tick) { act(g, t) }})
	return g
}

func TestARunThatWouldPassALimitIsDropped(t *testing.T) {
	limits := ecs.Limits{Entities: 10, Archetypes: 10, Bytes: 4 << 10}
	for name, test := range map[string]struct {
		act        func(*greedy, *ecs.Tick)
		firstFault uint64
		want       string
	}{
		"spawns": {func(_ *greedy, t *ecs.Tick) { t.Spawn(nil, ecs.ReasonSpawn) }, 11, "more than 10 entities"},
		"archetypes": {func(g *greedy, t *ecs.Tick) {
			for i := range 4 {
				g.markers[(int(t.Now())*4+i)%20].Put(t, g.victims[0], marker{})
			}
		}, 3, "more than 10 combinations"},
		"puts": {func(g *greedy, t *ecs.Tick) { g.large.Put(t, g.victims[t.Now()], kilobyte{}) }, 5, "past 4096 bytes"},
		"clones": {func(g *greedy, t *ecs.Tick) {
			g.large.Put(t, g.victims[0], kilobyte{})
			t.Clone(g.victims[0], ecs.ReasonSpawn)
		}, 4, "past 4096 bytes"},
		"timers": {func(g *greedy, t *ecs.Tick) { g.ping.SendAfter(t, 100, ecs.Nobody, kilobyte{}) }, 4, "past 4096 bytes"},
	} {
		g := newGreedy(t, limits, test.act)
		g.step(int(test.firstFault - 1))
		idle := newGreedy(t, limits, func(g *greedy, t *ecs.Tick) {
			if t.Now() < test.firstFault {
				test.act(g, t)
			}
		})
		g.step(1)
		idle.step(int(test.firstFault))
		if len(g.faults) != 1 || g.faults[0].Tick != test.firstFault || !strings.Contains(g.faults[0].Err.Error(), test.want) {
			t.Errorf("%s: faults are %+v", name, g.faults)
		}
		if g.Hash() != idle.Hash() {
			t.Errorf("%s: some of the dropped run landed", name)
		}
	}
}

func TestChurnWithinTheLimitsIsNeverRefused(t *testing.T) {
	g := newGreedy(t, ecs.Limits{Entities: 1, Archetypes: 2, Bytes: 2 << 10}, func(g *greedy, t *ecs.Tick) {
		for _, e := range g.victims {
			g.large.Put(t, e, kilobyte{})
			g.large.Put(t, e, kilobyte{})
			t.Remove(e, g.large)
		}
	})
	if g.step(3); len(g.faults) > 0 {
		t.Errorf("faults are %+v", g.faults)
	}
}

func TestAClonerCopiesOnlyWhatItMayWrite(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	gold, name := ecs.NewComponent[number](w.World, "gold"), ecs.NewComponent[number](w.World, "name")
	forger, err := w.NewOwner("forger", roomy, func(typ *ecs.Type) bool { return typ != gold.Type() })
	w.must(err)
	rich := w.Spawn(gold.Value(number{100}), name.Value(number{1}))
	w.add(ecs.System{Name: "forge", Owner: forger, Run: func(t *ecs.Tick) { t.Clone(rich, ecs.ReasonSpawn) }})
	w.step(1)
	if names, golds := w.Query(ecs.Has(name)).Count(), w.Query(ecs.Has(gold)).Count(); names != 2 || golds != 1 {
		t.Errorf("%d entities have a name, and %d have gold", names, golds)
	}
}
