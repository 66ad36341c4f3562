package game

import (
	"crypto/sha256"
	"fmt"

	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/problem"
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
	in := &g.Online.inputs
	in.witness, g.Online.Roster.OnInput = w, nil
	if w != nil {
		g.Terrain.FinishLight() // a replay starts from a save, in which no light waits
		g.Online.Roster.OnInput = func(value players.Input) { PlayerInput.note(in, value) }
	}
}

func witnessLoad(next *Game) (adopted func()) {
	if w := next.Online.inputs.witness; w != nil {
		return w.Loaded(next)
	}
	return func() {}
}

func (g *Game) witnessStep() {
	if w := g.Online.inputs.witness; w != nil {
		w.Stepped()
	}
}

// WitnessFault is for [Options.OnFault] to call.
func (g *Game) WitnessFault(f guest.Fault) {
	if w := g.Online.inputs.witness; w != nil {
		w.Fault(f)
	}
}

// Options returns those that the game was loaded with.
func (g *Game) Options() Options { return g.options }

// StillHasItsCode reports whether a mod's Wasm file holds what was loaded.
func (g *Game) StillHasItsCode(mod *pack.Mod) bool {
	unharmed := *mod // reading marks a mod whose file has gone
	wasm := unharmed.ReadWasm(&problem.List{})
	return mod.Manifest.Wasm == "" || codeOf(wasm) == g.codes[mod.ID]
}

func codeOf(wasm []byte) string { return fmt.Sprintf("%x", sha256.Sum256(wasm)) }
