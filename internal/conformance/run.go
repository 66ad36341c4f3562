package conformance

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
)

// A run is cut short at either limit, since it is made many times over. Both are the same on any machine.
const (
	maxMoments = 2000
	maxWork    = 3_000_000_000
	// workPerEntity is about what hashing one costs, in fuel.
	workPerEntity = 200
)

// Script is something to do to a fresh world.
type Script struct {
	// Name is how a message refers to it, such as "the default run".
	Name string
	// Play makes a world with the options, and calls pause after loading, after each tick and
	// after each other action, until pause returns nil. It returns why it failed, or "".
	Play func(options game.Options, pause Pause) (failure string)
}

// Pause is told of a moment in a script. Step counts a scenario's steps from 1, and is otherwise 0.
// It returns the world with which to go on, which is g unless it has restarted that, or nil to stop.
type Pause func(g *game.Game, step int) *game.Game

// moment is a world at one of a script's pauses.
type moment struct {
	hash string
	tick uint64
	step int
}

func (m moment) String() string {
	if m.step == 0 {
		return fmt.Sprint("tick ", m.tick)
	}
	return fmt.Sprintf("step %d, tick %d", m.step, m.tick)
}

// baseline is a script's first run, with which the others are compared.
type baseline struct {
	Script
	failure string
	moments []moment
	ticks   uint64
	// These are the most at any moment.
	fuel, memory int64
	entities     int
	ran          map[string]bool
	notes        []string
}

func (s Subject) record(script Script) *baseline {
	b, options, work := &baseline{Script: script, ran: map[string]bool{}}, s.Options, int64(0)
	options.OnLanded = func(system string) { b.ran[system] = true }
	b.failure = play(script, options, func(g *game.Game, step int) *game.Game {
		if len(b.moments) > maxMoments || work > maxWork {
			b.notes = append(b.notes, fmt.Sprintf("%s is long, so it was compared only up to %v", script.Name, b.moments[len(b.moments)-1]))
			return nil
		}
		b.moments, b.ticks = append(b.moments, moment{g.Hash(), g.World.Now(), step}), g.World.Now()
		mods := g.Runtime.Mods()
		own := mods[slices.IndexFunc(mods, func(m *guest.Mod) bool { return m.ID == s.Mod.ID })]
		b.fuel, b.memory, b.entities = max(b.fuel, own.Fuel()), max(b.memory, int64(own.MemoryBytes())), max(b.entities, g.World.Len())
		for _, m := range mods {
			work += m.Fuel()
		}
		work += workPerEntity * int64(g.World.Len())
		return g
	})
	return b
}

func play(script Script, options game.Options, pause Pause) string {
	options.Logger = slog.New(slog.DiscardHandler)
	return script.Play(options, pause)
}
