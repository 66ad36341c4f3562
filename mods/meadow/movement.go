package main

import "github.com/modhost/modhost/sdk/go/mod"

// Accelerations, in blocks a second squared.
const (
	wanderPush = 6
	// homePush is for each block that a creature has strayed, so that it wins in the end.
	homePush = 2
)

// sprint is what fear multiplies a creature's speed by.
const sprint = 2

func init() {
	// Systems in this group add to Velocity. Moving comes after all of them, whichever mod they are in.
	mod.SystemGroup("steer")
	mod.System("wander", wander, alive, animals, mod.In("steer"), mod.Reads[Meadow](), mod.Every(3))
	mod.System("move", move, alive, mod.After("steer"), mod.Parallel())
}

func wander(t *mod.Tick, q mod.Query2[mod.Read[mod.Position], mod.Write[mod.Velocity]]) {
	position, velocity := q.Columns()
	radius := mod.ReadResource[Meadow](t).Radius
	for i, e := range q.Entities() {
		random := t.Random(e)
		push := inDisc(&random, wanderPush)
		if home := position[i].To(mod.Vec3{}); home.Length() > radius {
			push = push.Add(home.WithLength((home.Length() - radius) * homePush))
		}
		velocity[i] = velocity[i].Add(push.Scale(t.Delta))
	}
}

func move(t *mod.Tick, q mod.Query4[mod.Write[mod.Position], mod.Write[mod.Velocity], mod.Read[Creature], mod.MaybeRead[Fear]]) {
	position, velocity, creature, fear := q.Columns()
	effects, _ := mod.ReadMovementEach(t, q.Entities())
	east, south := mod.Scratch[mod.Vec3](t, q.Len()), mod.Scratch[mod.Vec3](t, q.Len())
	for i := range position {
		speed := creature[i].Speed
		if fear.Present[i] {
			speed *= sprint
		}
		velocity[i] = mod.Velocity(mod.Vec3{X: velocity[i].X, Z: velocity[i].Z}.Limit(speed))
		if !effects[i].ForwardLocked {
			seconds := t.Delta * float32(effects[i].Speed)
			east[i].X, south[i].Z = velocity[i].X*seconds, velocity[i].Z*seconds
		}
	}
	// One axis at a time, so that a creature slides along what is in its way.
	step(t, position, east)
	step(t, position, south)
}

// inDisc picks a point on the ground within radius of the origin, evenly.
func inDisc(random *mod.Random, radius float32) mod.Vec3 {
	for {
		if v := (mod.Vec3{X: random.Between(-1, 1), Z: random.Between(-1, 1)}); v.Dot(v) <= 1 {
			return v.Scale(radius)
		}
	}
}
