// The meadow is the base of the game: creatures wander, flock, flee, die and are
// replaced. Other mods add species in JSON, steer creatures from systems in the
// group "steer", startle them, and use the condition "Frightened" in their effects.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Meadow is the operator's settings.
type Meadow struct {
	// Radius is how far from the origin creatures are born and stay, in blocks.
	Radius float32
	// CorpseTicks is how long the dead lie.
	CorpseTicks uint32
}

// Creature is what every animal has.
type Creature struct {
	// Speed is its pace when calm, in blocks a second.
	Speed float32
}

var alive = mod.And(mod.Has[Creature](), mod.Lacks[mod.Dead]())

func init() {
	mod.Settings[Meadow]("Meadow", mod.Default(Meadow{Radius: 80, CorpseTicks: 90}))
	mod.Component[Creature]("Creature", mod.Default(Creature{Speed: 2}))
}

func main() {}
