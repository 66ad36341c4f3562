package guest

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// HandleCommand serves a command record. The handler checks it, and records what
// it stands for on c.Tick; an error is a fault. Handlers of different runs may
// be called at once.
func HandleCommand[Body any](rt *Runtime, handle func(c *Call, body *Body) error) {
	recordOf[Body](rt).command = func(c *Call, body []byte) error { return handle(c, as[Body](body)) }
}

// commandState is one run's account of its commands.
type commandState struct {
	commandBytesLeft int64
	// attached lists the large components that the run has added to anything, and attachedBytes sums them.
	attached      []*ecs.Type
	attachedBytes int
	// owed is the fuel that the commands read so far will cost to land.
	owed int
}

func (s *commandState) beginCommands(bytes int64) {
	s.commandBytesLeft, s.attached, s.attachedBytes, s.owed = bytes, s.attached[:0], 0, 0
}

// settleEvery is how much fuel may be owed before it is charged, so that one huge submit is stopped early.
const settleEvery = 1 << 16

func (c *Call) submitCommands(stream []byte) error {
	if c.system.readOnly && len(stream) > 0 {
		return errors.New("gave a command, and a condition may only read")
	}
	c.commandBytesLeft -= int64(len(stream))
	for len(stream) > 0 && c.commandBytesLeft >= 0 {
		r, content, rest, err := c.mod.rt.next(stream, abi.Command)
		if err == nil {
			err = c.command(r, content)
		}
		if err != nil {
			return err
		}
		stream = rest
		if c.owed += fuelPerCommand + len(content)/bytesPerFuel; c.owed > settleEvery || len(stream) == 0 {
			if err := c.Charge(c.owed); err != nil {
				return err
			}
			c.owed = 0
		}
	}
	if c.commandBytesLeft < 0 {
		return c.mod.tooManyCommands()
	}
	return nil
}

func (c *Call) command(r *record, content []byte) (err error) {
	switch r.Kind {
	case abi.KindAdd, abi.KindPut, abi.KindSend:
		if len(content) < r.body.Size {
			return fmt.Errorf("gave a %s record that ends inside its body", r.body.Name)
		}
		return c.commandWithValue(r.Kind, content[:r.body.Size], content[r.body.Size:])
	}
	// The core's own records have nothing to sanitise but flags, so whole ones are read in place.
	if !r.Core || r.command != nil || len(content) != r.body.Size {
		if content, err = r.readWhole(content, &c.scratch); err != nil {
			return err
		}
	}
	switch r.Kind {
	case abi.KindSpawn:
		return c.spawn(as[abi.Spawn](content))
	case abi.KindClone:
		clone := as[abi.Clone](content)
		c.priceMove(clone.Source)
		err = c.checkHandle(clone.Source)
		c.Tick.Clone(clone.Source, choose(&clone.Load, ecs.ReasonLoad, ecs.ReasonSpawn))
		return err
	case abi.KindDespawn:
		despawn := as[abi.Despawn](content)
		c.priceMove(despawn.Entity)
		c.Tick.Despawn(despawn.Entity, choose(&despawn.Unload, ecs.ReasonUnload, ecs.ReasonRemove))
		return c.checkHandle(despawn.Entity)
	case abi.KindRemove:
		remove := as[abi.Remove](content)
		t, err := c.mod.writableType(remove.Type, abi.RoleComponent)
		if err != nil {
			return err
		}
		c.priceMove(remove.Entity)
		c.commandBytesLeft -= int64(t.link.Stored.Size) // observers get a copy
		c.Tick.Remove(remove.Entity, t.typ)
		return c.checkHandle(remove.Entity)
	}
	return r.command(c, content)
}

// choose reads a flag that may hold any byte.
func choose(flag *bool, set, unset ecs.Reason) ecs.Reason {
	if *(*byte)(unsafe.Pointer(flag)) != 0 {
		return set
	}
	return unset
}

func (c *Call) spawn(spawn *abi.Spawn) error {
	if uint64(spawn.Bundle) >= uint64(len(c.mod.bundles)) {
		return fmt.Errorf("spawned a bundle that it never declared (number %d); declare it when the mod starts", spawn.Bundle)
	}
	c.Spawn(c.mod.bundles[spawn.Bundle], choose(&spawn.Load, ecs.ReasonLoad, ecs.ReasonSpawn))
	return nil
}

// Spawn records a spawn, and charges for it.
func (c *Call) Spawn(bundle *ecs.Bundle, reason ecs.Reason) {
	c.owed += bundle.RowBytes() / bytesPerFuel
	c.attachedBytes = max(c.attachedBytes, bundle.RowBytes())
	c.Tick.Spawn(bundle, reason)
}

func (c *Call) commandWithValue(kind abi.Kind, body, value []byte) error {
	// The three bodies start alike.
	target := as[abi.Put](body)
	role := abi.RoleComponent
	if kind == abi.KindSend {
		role = abi.RoleEvent
	}
	t, err := c.mod.writableType(target.Type, role)
	if err != nil {
		return err
	}
	if (kind != abi.KindAdd || len(value) > 0) && len(value) != t.size {
		return t.checkSize(value)
	}
	c.commandBytesLeft -= int64(max(0, t.link.Stored.Size-len(value)))
	switch {
	case kind == abi.KindPut:
		t.link.View.Sanitize(value)
		c.Tick.PutBytes(target.Entity, t.typ, t.link, value)
	case kind == abi.KindSend:
		c.Tick.SendBytes(target.Entity, t.typ, t.whole(value, &c.scratch), as[abi.Send](body).Delay)
		return c.checkHandle(target.Entity)
	case len(value) == 0:
		c.Tick.AddBytes(target.Entity, t.typ, t.link.Stored.Default)
	default:
		c.Tick.AddBytes(target.Entity, t.typ, t.whole(value, &c.scratch))
	}
	if size := t.link.Stored.Size; size > cacheLine && !slices.Contains(c.attached, t.typ) {
		c.attached, c.attachedBytes = append(c.attached, t.typ), c.attachedBytes+size
	}
	c.priceMove(target.Entity)
	return c.checkHandle(target.Entity)
}

// priceMove charges for copying an entity to another archetype, unless no entity can be large.
func (c *Call) priceMove(e schema.Entity) {
	if c.mod.rt.componentBytes > fuelPerCommand*bytesPerFuel {
		c.owed += (c.Tick.RowBytes(e) + c.attachedBytes) / bytesPerFuel
	}
}

func (c *Call) checkHandle(e schema.Entity) error {
	if e.Provisional() && !c.Tick.Spawned(e) {
		return errUnknownSpawn
	}
	return nil
}

var errUnknownSpawn = errors.New("used a provisional handle that no spawn of this run has taken; keep entities in components, not in the mod's memory")
