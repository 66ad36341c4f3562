package players

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

const (
	// fuelPerPersonalUpdate is for work that no other viewer shares.
	fuelPerPersonalUpdate = 2000
	fuelPerName           = 3000
	fuelPerViewer         = 12
)

// actions are the commands for one player's eyes. They change nothing that a mod can read.
type actions struct{ tell, show, showBlock, showTrueBlock *ecs.Type }

func (r *Roster) defineActions() error {
	return errors.Join(
		defineForViewer(r, &r.tell, func(v *netsync.Viewer, c *abi.Tell, typ *ecs.Type, value []byte) { v.Tell(c.Entity, typ, value) }),
		defineForViewer(r, &r.show, func(v *netsync.Viewer, c *abi.Show, typ *ecs.Type, value []byte) {
			switch c.Showing {
			case abi.ShowingValue:
				v.Show(c.Entity, typ, value)
			case abi.ShowingNothing:
				v.Show(c.Entity, typ, nil)
			default:
				v.ShowTruth(c.Entity, typ)
			}
		}),
		defineForViewer(r, &r.showBlock, func(v *netsync.Viewer, c *abi.ShowBlock, _ *ecs.Type, _ []byte) {
			v.ShowBlock(terrain.Pos(c.At), terrain.Block{Type: abi.Asset(c.Block), Rotation: c.Rotation})
		}),
		defineForViewer(r, &r.showTrueBlock, func(v *netsync.Viewer, c *abi.ShowTrueBlock, _ *ecs.Type, _ []byte) {
			v.ShowTrueBlock(terrain.Pos(c.At))
		}),
	)
}

// defineForViewer is for commands that may have a tail, and start with the player's entity.
func defineForViewer[Command any](r *Roster, action **ecs.Type, land func(*netsync.Viewer, *Command, *ecs.Type, []byte)) error {
	layout, err := schema.OfType(reflect.TypeFor[Command]().Name()+"!", reflect.TypeFor[Command]())
	if err != nil {
		return err
	}
	*action, err = r.world.DefineTailedAction(layout, func(value []byte, tailType *ecs.Type, tail []byte) {
		if v := r.sync.Viewer(*guest.ViewAction[ecs.Entity](value)); v != nil {
			land(v, guest.ViewAction[Command](value), tailType, tail)
		}
	})
	return err
}

func checkAudience(typ *ecs.Type) error {
	if typ.Schema() == nil || typ.Schema().Audience == schema.ToNobody {
		return fmt.Errorf("gave a player %s, which clients do not receive; declare it with an audience", typ.Name())
	}
	return nil
}

// Tell records the command, with the event's value.
func (r *Roster) Tell(t *ecs.Tick, c abi.Tell, event *ecs.Type, value []byte) error {
	t.DoWithTail(r.tell, schema.Bytes(&c), event, value)
	return checkAudience(event)
}

// Show records the command. The value counts only for [abi.ShowingValue].
func (r *Roster) Show(t *ecs.Tick, c abi.Show, component *ecs.Type, value []byte) error {
	if err := checkAudience(component); err != nil {
		return err
	}
	if c.Showing > abi.ShowingTruth {
		return fmt.Errorf("gave a Show with unknown Showing %d; if its SDK is newer than this host, upgrade modhost", c.Showing)
	}
	if c.Showing != abi.ShowingValue {
		value = component.Schema().Default
	}
	t.DoWithTail(r.show, schema.Bytes(&c), component, value)
	return nil
}

// ShowBlock records the command.
func (r *Roster) ShowBlock(t *ecs.Tick, c abi.ShowBlock) {
	t.DoWithTail(r.showBlock, schema.Bytes(&c), nil, nil)
}

// ShowTrueBlock records the command.
func (r *Roster) ShowTrueBlock(t *ecs.Tick, c abi.ShowTrueBlock) {
	t.DoWithTail(r.showTrueBlock, schema.Bytes(&c), nil, nil)
}

// Serve lets mods reach single players, and look players up.
func (r *Roster) Serve(rt *guest.Runtime, isBlock func(schema.Asset) bool) {
	pay := func(c *guest.Call, player, other ecs.Entity) error {
		return cmp.Or(c.CheckHandle(player), c.CheckHandle(other), c.Charge(fuelPerPersonalUpdate))
	}
	guest.HandleValueCommand(rt, abi.RoleEvent, func(b *abi.Tell) (uint32, bool) { return b.Type, true },
		func(c *guest.Call, b *abi.Tell, event *ecs.Type, value []byte) error {
			return cmp.Or(pay(c, b.Player, b.Entity), r.Tell(c.Tick, *b, event, value))
		})
	guest.HandleValueCommand(rt, abi.RoleComponent, func(b *abi.Show) (uint32, bool) { return b.Type, b.Showing == abi.ShowingValue },
		func(c *guest.Call, b *abi.Show, component *ecs.Type, value []byte) error {
			return cmp.Or(pay(c, b.Player, b.Entity), r.Show(c.Tick, *b, component, value))
		})
	guest.HandleCommand(rt, func(c *guest.Call, b *abi.ShowBlock) error {
		if b.Block != 0 && !isBlock(abi.Asset(b.Block)) {
			return errors.New("showed a type of block that does not exist; name it when the mod starts, so that loading checks it")
		}
		r.ShowBlock(c.Tick, *b)
		return pay(c, b.Player, ecs.Nobody)
	})
	guest.HandleCommand(rt, func(c *guest.Call, b *abi.ShowTrueBlock) error {
		r.ShowTrueBlock(c.Tick, *b)
		return pay(c, b.Player, ecs.Nobody)
	})
	r.serveLookups(rt)
}

func (r *Roster) serveLookups(rt *guest.Runtime) {
	guest.HandleMany(rt, func(c *guest.Call, _ *abi.SeenBy, e *ecs.Entity) error {
		for _, v := range r.sync.Viewers() {
			if v.Sees(*e) {
				guest.Answer(c, v.Entity())
			}
		}
		return c.Charge(len(r.sync.Viewers()) * fuelPerViewer)
	})
	guest.HandleOne(rt, func(_ *guest.Call, _ *abi.ReadPlayer, ids []abi.PlayerID, counts []uint32, rows []abi.PlayerInfo) error {
		return guest.Each(ids, counts, rows, func(id abi.PlayerID) (abi.PlayerInfo, bool) { return info(r.Player(id)) })
	})
	guest.HandleOne(rt, func(c *guest.Call, _ *abi.FindPlayer, names []abi.PlayerName, counts []uint32, rows []abi.PlayerInfo) error {
		return cmp.Or(c.Charge(len(names)*fuelPerName),
			guest.Each(names, counts, rows, func(n abi.PlayerName) (abi.PlayerInfo, bool) { return info(r.Named(n.Name.String())) }))
	})
}

func info(p Player, known bool) (abi.PlayerInfo, bool) {
	return abi.PlayerInfo{Player: p.PlayerID(), Entity: p.Entity, Name: schema.TextOf[[32]byte](p.Name)}, known
}
