// Toads poison whoever comes close, other toads included, and whoever bites them.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Venomous makes an entity poison others.
type Venomous struct{ Effect mod.EffectID }

// Creature is the meadow's.
type Creature struct{}

// Bite is the hunt's. Without that mod, none is ever sent.
type Bite struct{ By mod.Entity }

// reach is how far venom carries, in blocks.
const reach = 2

var victims = mod.And(mod.Has[Creature](), mod.Lacks[mod.Dead]())

func init() {
	mod.Component[Venomous]("Venomous", mod.Default(Venomous{Effect: mod.Effect("Toad_Venom")}))
	mod.Component[Creature]("modhost:meadow/Creature")
	mod.Event[Bite]("modhost:hunt/Bite")

	mod.System("spit", spit, mod.Lacks[mod.Dead](), mod.After("modhost:meadow/move"), mod.Spatial(), mod.Every(30))
	mod.Handle("retaliate", retaliate)
}

func spit(t *mod.Tick, q mod.Query2[mod.Read[mod.Position], mod.Read[Venomous]]) {
	position, venomous := q.Columns()
	near := mod.WithinEach(t, position, reach, victims)
	for i, e := range q.Entities() {
		for _, other := range near.Of(i) {
			if other.Entity != e {
				mod.ApplyEffect{Target: other.Entity, Effect: venomous[i].Effect, Caster: e}.Do(t)
			}
		}
	}
}

// retaliate poisons the biter, and half the time makes it let go.
func retaliate(t *mod.Tick, bites []Bite, q mod.Query1[mod.Read[Venomous]]) {
	venomous := q.Columns()
	for i, e := range q.Entities() {
		mod.ApplyEffect{Target: bites[i].By, Effect: venomous[i].Effect, Caster: e}.Do(t)
		if random := t.EventRandom(i); random.Chance(0.5) {
			t.Cancel(i)
		}
	}
}

func main() {}
