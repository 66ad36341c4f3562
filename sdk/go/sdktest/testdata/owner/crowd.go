package main

import (
	"runtime"

	"github.com/modhost/modhost/sdk/go/mod"
)

// A crowd is more than one batch, one command buffer and the first scratch can hold.
const crowdSize = 20000

type (
	Member struct{ Number, Visits, Draw uint32 }
	Tally  struct{ Rows, Batches, Stopped uint32 }
	Tuning struct{ Step, Spare uint32 }
)

var members = mod.Has[Member]()

func init() {
	mod.Component[Member]("Member")
	mod.Resource[Tally]("Tally", mod.Default(Tally{Rows: 1}))
	mod.Settings[Tuning]("Tuning", mod.Default(Tuning{Step: 1, Spare: 9}))

	on(1, "crowd", func(t *mod.Tick) {
		for i := range uint32(crowdSize) {
			mod.Add(t, mod.Spawn(t, mod.Bundle{}), Member{Number: i})
		}
	})
	mod.System("visit", func(t *mod.Tick, q mod.Query1[mod.Write[Member]]) {
		step := mod.ReadResource[Tuning](t).Step
		for i, e := range q.Entities() {
			random := t.Random(e)
			q.Columns()[i].Visits += step
			q.Columns()[i].Draw = random.Below(2)
		}
	}, mod.Parallel(), mod.Every(4), mod.Reads[Tuning]())
	mod.System("tally", func(t *mod.Tick, q mod.Query0) {
		mod.WriteResource[Tally](t).Rows += uint32(q.Len())
		mod.WriteResource[Tally](t).Batches++
	}, members, mod.Every(8), mod.Writes[Tally]())
	mod.System("stop", func(t *mod.Tick, _ mod.Query0) {
		mod.WriteResource[Tally](t).Stopped++
		t.Stop()
	}, members, mod.Every(8), mod.Writes[Tally]())
	on(9, "census", census, mod.Reads[Member](), mod.Reads[Tally](), mod.Reads[Tuning]())

	// The first run grows the scratch. The second must find it large enough.
	mod.System("steady", func(t *mod.Tick, q mod.Query1[mod.Read[Member]]) {
		t.Stop()
		if t.Number > 12 {
			return
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		entities := q.Entities()
		mod.GetEach[Member](t, entities)
		mod.Get[Member](t, entities[0])
		mod.MatchesEach(t, mod.Select(t, members), members)
		mod.Within(t, mod.Position{}, 100, mod.Filter{})
		mod.ReadStat(t, entities[0], health)
		mod.AssetsWithTag(t, shiny, "Loot")
		mod.Scratch[mod.Vec3](t, 100)
		for _, e := range entities {
			mod.Add(t, e, Member{})
			mod.Remove[Regen](t, e)
			mod.ClearEffects{Target: mod.Nobody}.Do(t)
		}
		runtime.ReadMemStats(&after)
		if t.Number == 12 {
			mod.Logf("steady: %d allocations", after.Mallocs-before.Mallocs)
		}
	}, mod.Every(2), mod.Spatial())
}

func census(t *mod.Tick) {
	entities := mod.Select(t, members)
	first, _ := mod.GetEach[Member](t, entities)
	// Outgrow the scratch and collect the garbage: the earlier answers must stay as they are.
	mod.Scratch[uint64](t, 1<<18)
	runtime.GC()
	mod.Select(t, named)
	var numbers, visits, heads uint32
	for _, m := range first {
		numbers, visits, heads = numbers+m.Number, visits+m.Visits, heads+m.Draw
	}
	tally := mod.ReadResource[Tally](t)
	mod.Logf("crowd: %d members, numbers %d, visits %d, fair %v", len(entities), numbers, visits, heads > 9700 && heads < 10300)
	mod.Logf("crowd: rows %d, several batches %v, stopped after %d", tally.Rows, tally.Batches > 1, tally.Stopped)
	mod.Logf("settings: %v", mod.ReadResource[Tuning](t))
}
