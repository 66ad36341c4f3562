package living

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
)

// stamped is a command with the mod that gave it.
type stamped[Command any] struct {
	Command Command
	Source  schema.Asset
}

// action is one kind of command, from Go or from a mod.
type action[Command any] struct {
	typ *ecs.Type
	// check runs as the command is given, beside other systems, so that a bad one drops the whole run.
	check func(*Command) error
}

// A command costs a mod this much fuel, and more for each effect, modifier and tag that its target has.
const (
	fuelPerCommand = 150
	fuelPerEntry   = 30
	// fuelPerWeight is for each further hit, stat change or condition of an effect that is applied.
	fuelPerWeight = 250
)

func defineAction[Command any](b *Binding, check func(*Command) error, land func(c *Command, source schema.Asset) error) error {
	commandType := reflect.TypeFor[Command]()
	typ, err := guest.DefineAction(b.world, commandType.Name(), func(c *stamped[Command]) {
		// What is left to fail after check is a target that has gone, died or is full.
		_ = land(&c.Command, c.Source)
	})
	b.actions[commandType] = &action[Command]{typ, check}
	return err
}

func actionOf[Command any](b *Binding) *action[Command] {
	a, ok := b.actions[reflect.TypeFor[Command]()].(*action[Command])
	if !ok {
		panic(fmt.Sprintf("%v is not a command for effects, stats or tags", reflect.TypeFor[Command]()))
	}
	return a
}

func (a *action[Command]) record(t *ecs.Tick, c *Command, source schema.Asset) error {
	// The copy that is checked is the one in the run's buffer, so that c stays on the stack.
	value := stamped[Command]{*c, source}
	if err := a.check(&guest.ViewAction[stamped[Command]](t.DoBytes(a.typ, schema.Bytes(&value))).Command); err != nil {
		return fmt.Errorf("gave a bad %s (%w)", reflect.TypeFor[Command]().Name(), err)
	}
	return nil
}

// Do records a command of package abi from a native system. A bad one fails the run.
func Do[Command any](b *Binding, t *ecs.Tick, c Command) {
	if err := actionOf[Command](b).record(t, &c, 0); err != nil {
		t.Fail(err)
	}
}

// serveCommand lets mods give the command, every one of which starts with its target. Grows tells if it may add an entry.
func serveCommand[Command any](b *Binding, rt *guest.Runtime, grows func(*Command) bool) {
	a := actionOf[Command](b)
	guest.HandleCommand(rt, func(call *guest.Call, c *Command) error {
		if counts := b.Engine.Counts(); grows(c) && counts.Instances+counts.Extras+b.Withdrawn+call.Tick.Actions() >= b.limits.Entries {
			return guest.Excuse(fmt.Errorf("would take the world past %d effects, modifiers and tags; add fewer, or raise the limit Effects", b.limits.Entries))
		}
		target := *guest.ViewAction[ecs.Entity](schema.Bytes(c))
		fuel := fuelPerCommand + b.Engine.Entries(target)*fuelPerEntry
		if apply, ok := any(c).(*abi.ApplyEffect); ok {
			fuel += max(0, b.Engine.Catalog().Weight(abi.Asset(apply.Effect))-1) * fuelPerWeight
		}
		if err := cmp.Or(call.CheckHandle(target), call.Charge(fuel)); err != nil {
			return err
		}
		return a.record(call.Tick, c, call.Source())
	})
}
