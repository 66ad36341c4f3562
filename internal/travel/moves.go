package travel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/players"
)

// Move says that a player is going, or has gone, to a world. Epoch is the one that they have there.
type Move struct {
	Player abi.PlayerID
	World  string
	Epoch  uint64 `json:",omitempty"`
}

// Failure says that a player is not going to a world.
type Failure struct {
	Player abi.PlayerID
	World  string
	Why    abi.Obstacle
}

// Arrival brings a player, who is then offline.
type Arrival struct {
	Trunk      Trunk
	Epoch      uint64
	From, Door string
}

var errNotHere = errors.New("the player is not in this world")

// Freeze takes a player offline, and keeps them so until [Office.Thaw], [Office.Depart] or [Office.Arrive].
func (o *Office) Freeze(m Move) error {
	p, known := o.roster.Player(m.Player)
	if !known || o.visits[m.Player].Status != Here {
		return errNotHere
	}
	if p.Entity != ecs.Nobody {
		o.departing.Post(o.world, p.Entity, abi.Departing{Player: m.Player, World: text(m.World)})
		o.living.Settle()
		o.roster.TakeOffline(m.Player)
	}
	v := o.visits[m.Player]
	v.Status, v.World = Frozen, m.World
	o.set(m.Player, v)
	return nil
}

// Thaw lets a frozen player join again, under the handle that they had.
func (o *Office) Thaw(f Failure) error {
	v := o.visits[f.Player]
	if v.Status != Frozen {
		return errors.New("the player is not frozen")
	}
	f.World = v.World
	v.Status, v.World, v.Failure = Here, "", &f
	o.set(f.Player, v)
	return nil
}

// Fail tells the mods that a player who was never frozen stays.
func (o *Office) Fail(f Failure) {
	if p, _ := o.roster.Player(f.Player); p.Entity != ecs.Nobody {
		o.failed.Post(o.world, p.Entity, abi.TransferFailed{Player: f.Player, World: text(f.World), Why: min(f.Why, abi.ObstacleRefused)})
	}
}

// Depart drops a player's entity for good. The world still knows their id and name.
func (o *Office) Depart(m Move) error {
	o.roster.TakeOffline(m.Player)
	err := o.shelf.Drop(players.ShelfKey(m.Player))
	// Even if the save cannot be read, they must not play here again.
	o.set(m.Player, Visit{Epoch: m.Epoch, Status: Gone, World: m.World})
	return err
}

// Check returns why [Office.Arrive] would refuse a player. It changes nothing.
func (o *Office) Check(t Trunk) error {
	t, err := t.check(o.world.TickRate())
	if err != nil {
		return err
	}
	return errors.Join(o.roster.CanEnrol(t.Who), o.world.Import(t.Values).Loss)
}

// Arrive replaces whatever the world has of a player.
func (o *Office) Arrive(a Arrival) error {
	if err := o.Check(a.Trunk); err != nil {
		return err
	}
	t, _ := a.Trunk.check(o.world.TickRate()) // it has just passed
	id := t.Who.PlayerID()
	_, known := o.roster.Player(id)
	o.roster.TakeOffline(id)
	if err := o.shelf.Drop(players.ShelfKey(id)); err != nil {
		return err
	}
	in := o.world.Import(t.Values)
	if len(in.Strange) < len(t.Values) {
		o.shelf.Import(players.ShelfKey(id), in, t.Stats)
	}
	v := Visit{Epoch: a.Epoch, Luggage: in.Strange}
	if a.From != "" {
		v.Arrival = &Entry{a.From, a.Door, !known}
	}
	o.set(id, v)
	return o.roster.Enrol(t.Who)
}

// Snapshot is a player as one save holds them.
type Snapshot struct {
	Trunk Trunk
	Epoch uint64
}

// Export copies a player who is here or frozen. It changes nothing.
func (o *Office) Export(id abi.PlayerID) (Trunk, error) {
	p, _ := o.roster.Player(id)
	return o.export(id, o.world.Export([]ecs.Entity{p.Entity}))
}

func (o *Office) export(id abi.PlayerID, online map[ecs.Entity][]ecs.PackedValue) (t Trunk, err error) {
	p, known := o.roster.Player(id)
	if !known || o.visits[id].Status == Gone {
		return t, errNotHere
	}
	t = Trunk{Who: p.Identity, Values: online[p.Entity], TickRate: o.world.TickRate()}
	t.Who.Address = ""
	if p.Entity != ecs.Nobody {
		t.Stats, _ = o.living.Engine.AppendRecord(nil, p.Entity) // one that is not living has none
	} else if t.Values, t.Stats, err = o.shelf.Export(players.ShelfKey(id)); err != nil {
		return t, fmt.Errorf("the player's data cannot be read: %w", err)
	}
	t.Values = slices.Concat(t.Values, o.visits[id].Luggage)
	return t, nil
}

// snapshots copies those who have played since it last did.
func (o *Office) snapshots() (all []Snapshot) {
	var entities []ecs.Entity
	for p := range o.roster.Online {
		entities, o.played[p.PlayerID()] = append(entities, p.Entity), struct{}{}
	}
	online := o.world.Export(entities)
	for id := range o.played {
		if t, err := o.export(id, online); err == nil {
			all = append(all, Snapshot{t, o.visits[id].Epoch})
		}
		if p, _ := o.roster.Player(id); p.Entity == ecs.Nobody {
			delete(o.played, id)
		}
	}
	return all
}
