// Wolves hunt the meadow's other creatures. A bite is an event, so other mods can
// change it, cancel it or answer it.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// The meadow's types. Each needs only the fields that this mod uses.
type (
	Creature struct{}
	Startle  struct {
		From    mod.Vec3
		Seconds float32
	}
)

func init() {
	mod.Component[Creature]("modhost:meadow/Creature")
	mod.Event[Startle]("modhost:meadow/Startle")
}

func main() {}
