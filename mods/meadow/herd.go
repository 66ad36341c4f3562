package main

import "github.com/modhost/modhost/sdk/go/mod"

// Herd makes a creature keep close to others that have it, and go their way.
type Herd struct {
	// Space is the distance that it keeps from them, in blocks.
	Space float32
}

const (
	herdSight = 12
	// herdMates is how many of its nearest a creature minds.
	herdMates = 6

	cohesion   = 0.5
	alignment  = 3
	separation = 6
)

var herding = mod.And(alive, mod.Has[Herd]())

func init() {
	mod.Component[Herd]("Herd", mod.Default(Herd{Space: 1.5}))
	mod.System("flock", flock, alive, mod.In("steer"), mod.Spatial(), mod.Parallel(), mod.Every(5))
}

// flock asks the host twice for the whole batch, rather than twice for each creature.
func flock(t *mod.Tick, q mod.Query3[mod.Read[mod.Position], mod.Write[mod.Velocity], mod.Read[Herd]]) {
	position, velocity, herd := q.Columns()
	// One more, because each creature finds itself.
	near := mod.NearestEach(t, position, herdMates+1, herdSight, herding)
	everyone := mod.Scratch[mod.Entity](t, len(near.All()))
	for i, mate := range near.All() {
		everyone[i] = mate.Entity
	}
	headings, _ := mod.GetEach[mod.Velocity](t, everyone)

	for i := range position {
		mates := near.Of(i)
		push := herdPush(position[i], velocity[i], herd[i].Space, mates, headings[:len(mates)])
		velocity[i] = velocity[i].Add(push.Scale(t.Delta))
		headings = headings[len(mates):]
	}
}

// herdPush draws a creature to its mates' middle and heading, and away from those too close.
func herdPush(here mod.Position, velocity mod.Velocity, space float32, mates []mod.Found, headings []mod.Velocity) mod.Vec3 {
	var push mod.Vec3
	for i, mate := range mates {
		way := here.To(mate.Position)
		turn := mod.Vec3(headings[i]).Sub(mod.Vec3(velocity))
		push = push.Add(way.Scale(cohesion).Add(turn.Scale(alignment)).Scale(1 / float32(len(mates))))
		if mate.DistanceSquared < space*space {
			push = push.Sub(way.WithLength(separation * (1 - way.Length()/space)))
		}
	}
	return push
}
