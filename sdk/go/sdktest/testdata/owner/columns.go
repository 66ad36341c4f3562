package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Energy struct{ Value, Max float32 }
	Regen  struct{ PerSecond float32 }
	Red    struct{}
	Blue   struct{}
	Tiny   struct{ N uint8 }
	Rich   struct {
		Flag  bool
		Big   int64
		Home  mod.Vec3
		Slots [2]struct{ Count int16 }
		Other mod.Entity
	}
	Watched struct{ N int32 }
)

var (
	charging = mod.NewBundle(Energy{Max: 1}, Regen{PerSecond: 15})
	red      = mod.NewBundle(Red{})
	blue     = mod.NewBundle(Blue{})
	purple   = mod.NewBundle(Red{}, Blue{})

	coloured  = mod.Or(mod.Has[Red](), mod.Has[Blue]())
	onlyRed   = mod.And(mod.Has[Red](), mod.Lacks[Blue]())
	unmixed   = mod.And(coloured, mod.Not(mod.And(mod.Has[Red](), mod.Has[Blue]())))
	noneAtAll = mod.Not(mod.Filter{})
)

func init() {
	mod.System("regenerate", func(t *mod.Tick, q mod.Query2[mod.Write[Energy], mod.Read[Regen]]) {
		energy, regen := q.Columns()
		for i, e := range q.Entities() {
			energy[i].Value += regen[i].PerSecond * t.Delta
			if energy[i].Value >= energy[i].Max {
				mod.Remove[Regen](t, e)
			}
		}
	})
	mod.Task("columns", func(t *mod.Tick) {
		mod.Logf("startup: tick %d", t.Number)
		spawn(t, "battery", charging)
		first := spawn(t, "red", red)
		spawn(t, "blue", blue)
		both := spawn(t, "purple", purple)
		mod.Put(t, first, Tiny{7})
		for _, e := range []mod.Entity{first, both} {
			mod.Put(t, e, Rich{Flag: true, Big: -1 << 40, Home: mod.Vec3{Y: 2}, Slots: [2]struct{ Count int16 }{{1}, {-2}}, Other: both})
			mod.AddDefault[Energy](t, e)
			mod.Put(t, e, Watched{})
		}
	}, mod.Startup())

	mod.System("wide", wide)
	on(6, "written", func(t *mod.Tick) {
		energy, _ := mod.Get[Energy](t, find(t, "battery"))
		_, regenerating := mod.Get[Regen](t, find(t, "battery"))
		mod.Logf("regenerate: %v %v", energy, regenerating)
		entities := []mod.Entity{find(t, "red"), find(t, "purple"), mod.Nobody}
		tiny, found := mod.GetEach[Tiny](t, entities)
		rich, _ := mod.Get[Rich](t, entities[0])
		mod.Logf("written: %v %v %v", tiny, found, rich.Flag)
		mod.Logf("filters: %d %d %d %d %v", mod.Count(t, coloured), mod.Count(t, onlyRed), mod.Count(t, unmixed),
			mod.Count(t, noneAtAll), mod.MatchesEach(t, entities, onlyRed))
		mod.Put(t, entities[1], Watched{5})
	}, mod.Reads[Energy](), mod.Reads[Regen](), mod.Reads[Tiny](), mod.Reads[Rich]())
	mod.System("changed", func(t *mod.Tick, q mod.Query2[mod.Read[Name], mod.Read[Watched]]) {
		names, watched := q.Columns()
		for i := range names {
			if t.Number > 3 {
				mod.Logf("changed: %v %v on tick %d", names[i].Text, watched[i].N, t.Number)
			}
		}
	}, mod.Changed[Watched](), mod.After("written"))
	mod.System("every", func(t *mod.Tick, q mod.Query0) {
		mod.Logf("every: tick %d, %.2f s, %s", t.Number, t.Delta, nameOf(t, q.Entities()[q.Len()-1]))
	}, mod.Has[Blue](), mod.Lacks[Red](), mod.Every(6), mod.Reads[Name]())

	// These come last to show that they may.
	mod.Component[Energy]("Energy", mod.Default(Energy{Value: 3, Max: 100}))
	mod.Component[Regen]("Regen")
	mod.Component[Red]("Red")
	mod.Component[Blue]("Blue")
	mod.Component[Tiny]("Tiny")
	mod.Component[Rich]("Rich", mod.ReadOnly())
	mod.Component[Watched]("Watched")
}

func wide(t *mod.Tick, q mod.Query8[
	mod.Read[Red], mod.Read[Name], mod.MaybeWrite[Tiny], mod.MaybeRead[Blue],
	mod.Read[Rich], mod.Read[Energy], mod.MaybeRead[mod.Position], mod.Read[Watched],
]) {
	if t.Number != 3 {
		return
	}
	reds, names, tiny, blues, rich, energy, position, _ := q.Columns()
	for i := range reds {
		r := rich[i]
		mod.Logf("wide: %v %v %v %v %v %v %v %v %s %v %v", names[i].Text, tiny.Values[i], tiny.Present[i], blues.Present[i],
			r.Flag, r.Big, r.Home, r.Slots, nameOf(t, r.Other), energy[i], position.Present[i])
		tiny.Values[i].N++
		rich[i].Flag = false
	}
}
