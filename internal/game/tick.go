package game

import (
	"errors"

	"github.com/modhost/modhost/ecs"
)

// Step runs one tick. With [Game.addPhases], below, it is the whole order of a tick.
func (g *Game) Step() {
	g.catchUp()
	g.Land.LoadAndUnload()
	g.unloader.MoveEntities()
	g.advanceClock()
	g.takeInput()
	g.Living.Engine.BeginTick()
	g.World.Step() // the systems of Early, Update and Late, and then the phases
	if w := g.inputs.witness; w != nil {
		w.Stepped()
	}
}

// addPhases lists what ends each tick, in order. These run within the world's step so that
// each is also a group, in which a mod can put a system that runs just before it.
func (g *Game) addPhases() error {
	return errors.Join(
		g.World.AddPhase("Effects", g.Living.Step),
		g.World.AddPhase("Departures", g.Online.Roster.FinishDepartures),
		g.Online.Sync.AddPhases(), // FindVisible, QueueUpdates and SendPackets
	)
}

// catchUp gives mods new budgets, and delivers the events that were sent between ticks.
func (g *Game) catchUp() {
	g.Runtime.RenewBudgets()
	g.Living.Settle()
}

// takeInput applies the inputs that belong at the start of a tick. It leaves
// the first tick to the start-up systems, so that players find a world.
func (g *Game) takeInput() {
	in := g.inputs
	in.taking = true
	if g.Online.Desk != nil && g.World.Now() > 0 {
		g.Online.Desk.TakeInput()
	}
	queued := in.queued
	in.queued = nil
	for _, apply := range queued {
		apply()
	}
	in.taking = false
}

// onFault hears, in the middle of a tick, of each run whose work the world has dropped.
func (g *Game) onFault(f ecs.Fault) {
	if g.Online.Desk != nil {
		g.Online.Desk.NoteFault(f)
	}
	fault := g.Runtime.Blame(f)
	if g.options.OnFault != nil {
		g.options.OnFault(fault)
	}
	if w := g.inputs.witness; w != nil {
		w.Fault(fault)
	}
}
