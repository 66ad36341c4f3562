package guest

import (
	"errors"
	"fmt"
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

func (c *Call) submitCommands(stream []byte) error {
	if c.system.readOnly && len(stream) > 0 {
		return errors.New("gave a command, and a condition may only read")
	}
	for rt := c.mod.rt; len(stream) > 0; {
		r := rt.first(stream, abi.Command)
		if r == nil {
			return rt.malformed(stream, abi.Command)
		}
		content, rest := split(stream)
		var err error
		if hasValue(r.Kind) {
			err = c.commandWithValue(r, content)
		} else {
			err = c.command(r, content)
		}
		if err != nil {
			return err
		}
		if len(rest) >= headerSize && *as[abi.Header](rest) == *as[abi.Header](stream) {
			rest = c.takeAlike(r, stream[:len(stream)-len(rest)], content, rest)
		}
		stream = rest
		if c.owed += commandFuel(content); c.owed > settleEvery {
			if err := c.pay(); err != nil {
				return err
			}
		}
	}
	return c.pay()
}

func (c *Call) command(r *record, content []byte) (err error) {
	if r.Kind == abi.KindPutRow || r.Kind == abi.KindDeleteRow {
		return c.writeRow(r.Kind, content)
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
		c.priceClone(clone.Source)
		err = c.CheckHandle(clone.Source)
		c.Tick.Clone(clone.Source, choose(&clone.Load, ecs.ReasonLoad, ecs.ReasonSpawn))
		return err
	case abi.KindDespawn:
		despawn := as[abi.Despawn](content)
		c.priceDespawn(despawn.Entity)
		c.Tick.Despawn(despawn.Entity, choose(&despawn.Unload, ecs.ReasonUnload, ecs.ReasonRemove))
		return c.CheckHandle(despawn.Entity)
	case abi.KindRemove:
		remove := as[abi.Remove](content)
		t, err := c.mod.writableType(remove.Type, abi.RoleComponent)
		if err != nil {
			return err
		}
		c.priceChange(remove.Entity, remove.Type)
		c.Tick.Remove(remove.Entity, t.typ)
		return c.CheckHandle(remove.Entity)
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
	c.priceSpawns(bundle, 1)
	c.Tick.Spawn(bundle, reason)
}

func hasValue(kind abi.Kind) bool {
	return kind == abi.KindAdd || kind == abi.KindPut || kind == abi.KindSend
}

func (c *Call) commandWithValue(r *record, content []byte) error {
	// The three bodies start alike, and have one size.
	const bodySize = valueAt - headerSize
	if len(content) < bodySize {
		return fmt.Errorf("gave a %s record that ends inside its body", r.body.Name)
	}
	kind, target, value := r.Kind, as[abi.Put](content), content[bodySize:]
	role := abi.RoleComponent
	if kind == abi.KindSend {
		role = abi.RoleEvent
	}
	t := c.mod.writable(target.Type, role)
	if t == nil {
		_, err := c.mod.writableType(target.Type, role)
		return err
	}
	if (kind != abi.KindAdd || len(value) > 0) && len(value) != t.size {
		return t.checkSize(value)
	}
	c.owed += max(0, t.link.Stored.Size-len(value)) / bytesPerFuel
	switch {
	case kind == abi.KindPut:
		if !t.verbatim {
			t.link.View.Sanitize(value)
		}
		c.Tick.PutBytes(target.Entity, t.typ, t.link, value)
	case kind == abi.KindSend:
		c.Tick.SendBytes(target.Entity, t.typ, t.whole(value, &c.scratch), as[abi.Send](content).Delay)
		return c.CheckHandle(target.Entity)
	case len(value) == 0:
		c.Tick.AddBytes(target.Entity, t.typ, t.link.Stored.Default)
	default:
		c.Tick.AddBytes(target.Entity, t.typ, t.whole(value, &c.scratch))
	}
	c.priceChange(target.Entity, target.Type)
	return c.CheckHandle(target.Entity)
}

// writable is [Mod.writableType] without the reason, which lets it be inlined.
func (m *Mod) writable(number uint32, role abi.Role) *linkedType {
	if uint64(number) < uint64(len(m.types)) && m.types[number].role == role && m.types[number].writable {
		return &m.types[number]
	}
	return nil
}

// CheckHandle fails for a provisional handle that no spawn of this run has taken.
func (c *Call) CheckHandle(e schema.Entity) error {
	if e.Provisional() && !c.Tick.Spawned(e) {
		return errUnknownSpawn
	}
	return nil
}

var errUnknownSpawn = errors.New("used a provisional handle that no spawn of this run has taken; keep entities in components, not in the mod's memory")
