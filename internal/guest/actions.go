package guest

import (
	"unsafe"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// DefineAction is [ecs.World.DefineAction] for a command that is a Go struct. Land must not keep its argument.
func DefineAction[Command any](world *ecs.World, name string, land func(*Command)) (*ecs.Type, error) {
	layout, err := schema.Of(name+"!", *new(Command))
	if err != nil {
		return nil, err
	}
	return world.DefineAction(layout, func(value []byte) { land(ViewAction[Command](value)) })
}

// ViewAction returns the command whose bytes the world holds, without copying it.
func ViewAction[Command any](value []byte) *Command {
	return (*Command)(unsafe.Pointer(unsafe.SliceData(value)))
}
