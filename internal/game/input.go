package game

import (
	"encoding/json"
	"fmt"

	"github.com/modhost/modhost/internal/players"
)

// Input is a kind of thing from outside the tick that changes a world. Every such change goes through
// one, so that a recording holds it and a replay repeats it:
//
//	var heal = DefineInput("Heal", func(g *Game, e ecs.Entity) error { … })
//
//	err := heal.Apply(g, e)
type Input[T any] struct {
	name  string
	apply func(*Game, T) error
}

// repeater applies an input from its JSON, and fails only if that cannot be read.
type repeater func(*Game, []byte) error

var inputKinds = map[string]repeater{}

// DefineInput is for package-level variables. Recordings hold the name, so it never changes. A value must
// come back from JSON as it was, and hold no secret. What apply does to the world may depend only on the value
// and the world. It must check the value, which may come from a file, and in a replay Online.Desk is nil.
func DefineInput[T any](name string, apply func(*Game, T) error) Input[T] {
	if inputKinds[name] != nil {
		panic("game: two kinds of input are called " + name)
	}
	kind := Input[T]{name, apply}
	inputKinds[name] = kind.repeat
	return kind
}

// AddOwnInput is [DefineInput] for the program that embeds one world. It returns the kind's Apply.
func AddOwnInput[T any](g *Game, name string, apply func(T) error) func(T) error {
	in, kind := g.inputs, Input[T]{"host/" + name, func(_ *Game, value T) error { return apply(value) }}
	if in.own[kind.name] != nil {
		panic("host: two kinds of input are called " + name)
	}
	if in.own == nil {
		in.own = map[string]repeater{}
	}
	in.own[kind.name] = kind.repeat
	return func(value T) error { return kind.Apply(g, value) }
}

func (k Input[T]) repeat(g *Game, data []byte) error {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return fmt.Errorf("an input of kind %s cannot be read: %w", k.name, err)
	}
	_ = k.Apply(g, value) // it failed in the same way when it was recorded
	return nil
}

// Apply carries out an input at once, between ticks. One that follows from another input
// is not recorded, because a replay comes to it again.
func (k Input[T]) Apply(g *Game, value T) error {
	in := g.inputs
	k.note(in, value)
	in.following++
	defer func() { in.following-- }()
	return k.apply(g, value)
}

// Queue, called between ticks, has an input applied at the start of the next tick, after what the players did.
// Done, unless it is nil, is then told the outcome.
func (k Input[T]) Queue(g *Game, value T, done func(error)) {
	g.inputs.queued = append(g.inputs.queued, func() {
		if err := k.Apply(g, value); done != nil {
			done(err)
		}
	})
}

func (k Input[T]) note(in *inputs, value T) {
	if in.witness != nil && in.following == 0 {
		in.witness.Input(k.name, value, in.taking)
	}
}

type inputs struct {
	witness Witness
	// own holds the embedder's kinds.
	own    map[string]repeater
	queued []func()
	taking bool
	// following is above 0 while an input is being applied.
	following int
}

var (
	// PlayerInput is a player's joining, leaving or message, without a connection.
	PlayerInput = DefineInput("Player", func(g *Game, in players.Input) error { return g.Online.Roster.Apply(in) })
	// Settle delivers the events that are waiting, and marks the dead.
	Settle = DefineInput("Settle", func(g *Game, _ struct{}) error { g.Living.Settle(); return nil })
	// catchUpEarly does what the next tick would start with.
	catchUpEarly = DefineInput("CatchUp", func(g *Game, _ struct{}) error { g.catchUp(); return nil })
)

// RepeatInput applies an input that was recorded, or queues it if that was at the start of a tick. Failed hears if it cannot be read.
func (g *Game) RepeatInput(kind string, value []byte, atStart bool, failed func(error)) {
	repeat := func() {
		apply := inputKinds[kind]
		if apply == nil {
			apply = g.inputs.own[kind]
		}
		if apply == nil {
			failed(fmt.Errorf("there is no kind of input %q; replay with the release, or the program, that made the recording", kind))
		} else if err := apply(g, value); err != nil {
			failed(err)
		}
	}
	if atStart {
		g.inputs.queued = append(g.inputs.queued, repeat)
	} else {
		repeat()
	}
}
