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

// Creature is what every animal has, and every player who walks among them.
type Creature struct {
	// Speed is its pace when calm, in blocks a second.
	Speed float32
}

// Menace marks a creature that is a danger to the flock.
type Menace struct {
	// Bounty is what its death is worth.
	Bounty uint32
}

var (
	alive = mod.And(mod.Has[Creature](), mod.Lacks[mod.Dead]())
	// animals leaves out players, who steer themselves and must never be despawned.
	animals = mod.And(mod.Has[Creature](), mod.Lacks[mod.Account]())
)

func init() {
	mod.Settings[Meadow]("Meadow", mod.Default(Meadow{Radius: 48, CorpseTicks: 90}))
	mod.Component[Creature]("Creature", mod.Default(Creature{Speed: 2}))
	mod.Component[Menace]("Menace")
}

func main() {}
