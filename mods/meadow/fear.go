package main

import "github.com/modhost/modhost/sdk/go/mod"

// Startle is the event with which any mod frightens a creature.
type Startle struct {
	// From is where the danger is.
	From    mod.Vec3
	Seconds float32
}

// Fear makes a creature sprint away. Other mods may read it, but must send Startle to cause it.
type Fear struct {
	From        mod.Vec3
	SecondsLeft float32
}

// Frightened is the parameters of a condition: {"Id": "Frightened", "Seconds": 1}
// holds for a creature with more than a second of fear left.
type Frightened struct{ Seconds float32 }

const fleePush = 12

func init() {
	mod.Event[Startle]("Startle")
	mod.Component[Fear]("Fear", mod.ReadOnly())
	mod.Handle("startle", startle, alive, animals)
	mod.System("flee", flee, alive, mod.In("steer"))
	mod.Condition("Frightened", Frightened{}, frightened)
}

func startle(t *mod.Tick, events []Startle, q mod.Query0) {
	for i, e := range q.Entities() {
		mod.Put(t, e, Fear{From: events[i].From, SecondsLeft: events[i].Seconds})
	}
}

func flee(t *mod.Tick, q mod.Query3[mod.Read[mod.Position], mod.Write[mod.Velocity], mod.Write[Fear]]) {
	position, velocity, fear := q.Columns()
	for i, e := range q.Entities() {
		velocity[i] = velocity[i].Add(position[i].To(fear[i].From).WithLength(-fleePush * t.Delta))
		fear[i].SecondsLeft -= t.Delta
		if fear[i].SecondsLeft <= 0 {
			mod.Remove[Fear](t, e)
		}
	}
}

func frightened(_ *mod.Tick, asked []Frightened, holds []bool, q mod.Query1[mod.Read[Fear]]) {
	for i, fear := range q.Columns() {
		holds[i] = fear.SecondsLeft > asked[i].Seconds
	}
}
