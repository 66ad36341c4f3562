package game

import (
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/players"
)

// Witness hears of all that a recording holds. Except for Loaded, it is called by whoever holds the tick.
type Witness interface {
	// Input comes just before one is applied. AtStart tells the start of a tick from between ticks.
	Input(kind string, value any, atStart bool)
	Fault(guest.Fault)
	Stepped()
	// Loaded is called beside the tick with a reload's mods. Its result is called if the world adopts them.
	Loaded(next *Game) (adopted func())
}

// SetWitness is for use between ticks, while no reload is under way. Nil is for none.
func (g *Game) SetWitness(w Witness) {
	in := g.inputs
	in.witness, g.Online.Roster.OnInput = w, nil
	if w != nil {
		g.Terrain.FinishLight() // a replay starts from a save, in which no light waits
		g.Online.Roster.OnInput = func(value players.Input) { PlayerInput.note(in, value) }
	}
}

func witnessLoad(next *Game) (adopted func()) {
	if w := next.inputs.witness; w != nil {
		return w.Loaded(next)
	}
	return func() {}
}
