package main

import "github.com/modhost/modhost/sdk/go/mod"

// Hunter makes a creature chase and bite those that are not hunters.
type Hunter struct {
	// Damage is that of one bite.
	Damage float32
}

// Grudge makes a hunter chase whoever hurt it, for as long as they live and are in sight.
type Grudge struct{ Against mod.Entity }

// Distances, in blocks.
const (
	sight = 30
	// earshot is how close a hunter gets before its prey notices.
	earshot = 6
	reach   = 2
)

const (
	chasePush    = 16
	panicSeconds = 3
)

var (
	hungry = mod.And(mod.Has[Hunter](), mod.Lacks[Sated](), mod.Lacks[mod.Dead]())
	prey   = mod.And(mod.Has[Creature](), mod.Lacks[Hunter](), mod.Lacks[mod.Dead]())
)

func init() {
	mod.Component[Hunter]("Hunter", mod.Default(Hunter{Damage: 20}))
	mod.Component[Grudge]("Grudge")
	mod.Handle("resent", resent, mod.Has[Hunter]())
	mod.System("chase", chase, hungry, mod.In("modhost:meadow/steer"), mod.Spatial(), mod.Every(3))
	mod.System("attack", attack, hungry, mod.After("modhost:meadow/move"), mod.Spatial(), mod.Every(15))
}

func resent(t *mod.Tick, hits []mod.Damaged, q mod.Query0) {
	for i, e := range q.Entities() {
		if mod.Matches(t, hits[i].Attacker, prey) {
			mod.Put(t, e, Grudge{Against: hits[i].Attacker})
			mod.Remove[Sated](t, e)
		}
	}
}

func chase(t *mod.Tick, q mod.Query3[mod.Read[mod.Position], mod.Write[mod.Velocity], mod.MaybeRead[Grudge]]) {
	position, velocity, grudge := q.Columns()
	nearest := mod.NearestEach(t, position, 1, sight, prey)
	for i := range position {
		for _, quarry := range nearest.Of(i) {
			way := position[i].To(quarry.Position)
			if foe := grudge.Values[i].Against; grudge.Present[i] && mod.Matches(t, foe, prey) {
				if there, _ := mod.Get[mod.Position](t, foe); position[i].To(mod.Vec3(there)).Length() < sight {
					way = position[i].To(mod.Vec3(there))
				}
			}
			velocity[i] = velocity[i].Add(way.WithLength(chasePush * t.Delta))
		}
	}
}

// attack startles the closest prey in earshot, and bites the closest of all if it is in reach.
func attack(t *mod.Tick, q mod.Query2[mod.Read[mod.Position], mod.Read[Hunter]]) {
	position, hunter := q.Columns()
	nearest := mod.NearestEach(t, position, 8, earshot, prey)
	for i, e := range q.Entities() {
		// An effect such as Stun can take a hunter's bite away.
		if mod.AbilityLocked(t, e, "Primary") {
			continue
		}
		near := nearest.Of(i)
		for _, other := range near {
			mod.Send(t, other.Entity, Startle{From: mod.Vec3(position[i]), Seconds: panicSeconds})
		}
		if len(near) > 0 && near[0].DistanceSquared <= reach*reach {
			mod.Send(t, near[0].Entity, Bite{By: e, Damage: hunter[i].Damage})
		}
	}
}
