// Package travel is one world's side of moving players and events between worlds: who is here, frozen or gone, what
// they carry that no mod here knows, and which other worlds there are. All of that is the world's state. It changes
// only by inputs, so it is hashed, saved and replayed. Package transfer decides on those inputs.
package travel

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/schema"
)

// Status says whether a world has a player that it knows.
type Status string

// The statuses.
const (
	Here Status = ""
	// Frozen players are offline, and cannot join until it is known whether they have left.
	Frozen Status = "Frozen"
	Gone   Status = "Gone"
)

// Visit is what a world knows of a player's travels. The zero value is that of one who has never moved.
type Visit struct {
	// Epoch counts the player's moves, up to the last that this world has heard of.
	Epoch  uint64 `json:",omitempty"`
	Status Status `json:",omitempty"`
	// World is where they are going, or have gone.
	World string `json:",omitempty"`
	// Arrival and Failure wait for them to join.
	Arrival *Entry   `json:",omitempty"`
	Failure *Failure `json:",omitempty"`
	// Luggage is their values that no type here can hold.
	Luggage Values `json:",omitempty"`
}

// Entry is how a player came.
type Entry struct {
	From, Door string
	First      bool
}

// Office is for use between ticks. Systems may read it.
type Office struct {
	// OnTransfer hears a mod's command as it lands, and OnEvent an event for another world. They run within the tick.
	OnTransfer func(player abi.PlayerID, world, door string)
	OnEvent    func(world string, event ecs.PackedValue)
	// Autosave, unless it is nil, is asked at each save. If it returns a function, that gets the players once the save has committed.
	Autosave func() func([]Snapshot)

	world  *ecs.World
	living *living.Binding
	shelf  *shelf.Shelf
	roster *players.Roster
	logger *slog.Logger

	transfer  *ecs.Type
	account   ecs.Component[abi.Account]
	departing ecs.Event[abi.Departing]
	arrived   ecs.Event[abi.Arrived]
	failed    ecs.Event[abi.TransferFailed]

	visits    map[abi.PlayerID]Visit
	directory Directory
	sum       uint64
	// unsaved holds the visits that have changed since the last capture that committed.
	unsaved map[abi.PlayerID]struct{}
	// played holds those who have been online since the last autosave.
	played map[abi.PlayerID]struct{}
	// askedBefore is the tick that follows the last call of FirstSinceTick.
	askedBefore uint64
}

// New returns the office of a world that has not started.
func New(world *ecs.World, binding *living.Binding, store *shelf.Shelf, roster *players.Roster, logger *slog.Logger) (*Office, error) {
	o := &Office{
		world: world, living: binding, shelf: store, roster: roster, logger: logger,
		visits: map[abi.PlayerID]Visit{}, unsaved: map[abi.PlayerID]struct{}{}, played: map[abi.PlayerID]struct{}{},
	}
	roster.Borders = o
	return o, errors.Join(o.account.Bind(world), o.departing.Bind(world), o.arrived.Bind(world), o.failed.Bind(world), o.defineTransfer())
}

// Visit returns what the world knows of a player.
func (o *Office) Visit(id abi.PlayerID) Visit { return o.visits[id] }

// FirstSinceTick reports true once between any two ticks.
func (o *Office) FirstSinceTick() bool {
	was := o.askedBefore
	o.askedBefore = o.world.Now() + 1
	return was != o.askedBefore
}

// Hash sums up the office. It is 0 in a world that has always run alone.
func (o *Office) Hash() uint64 { return o.sum }

func hashOf(seed uint64, value any) uint64 {
	data, _ := json.Marshal(value) // it is plain data
	return xxh3.HashSeed(data, seed)
}

func (o *Office) set(id abi.PlayerID, v Visit) {
	if was, had := o.visits[id]; had {
		o.sum -= hashOf(uint64(id), was)
	}
	o.visits[id], o.unsaved[id] = v, struct{}{}
	o.sum += hashOf(uint64(id), v)
}

// Away implements [players.Borders].
func (o *Office) Away(id abi.PlayerID) error {
	switch v := o.visits[id]; v.Status {
	case Frozen:
		return fmt.Errorf("you are on your way to the world %s; try again in a moment", v.World)
	case Gone:
		return fmt.Errorf("you have moved to the world %s; join there", v.World)
	default:
		return nil
	}
}

// Joined implements [players.Borders].
func (o *Office) Joined(p players.Player) {
	id := p.PlayerID()
	if o.Autosave != nil {
		o.played[id] = struct{}{}
	}
	o.unpack(p)
	v := o.visits[id]
	if a := v.Arrival; a != nil {
		o.arrived.Post(o.world, p.Entity, abi.Arrived{Player: id, From: text(a.From), Door: text(a.Door), First: a.First})
	}
	if v.Failure != nil {
		o.Fail(*v.Failure)
	}
	if v.Arrival != nil || v.Failure != nil {
		v.Arrival, v.Failure = nil, nil
		o.set(id, v)
	}
}

func text(s string) schema.Text[[32]byte] { return schema.TextOf[[32]byte](s) }

// Reloaded gives those who are online the luggage that the new mods can hold.
func (o *Office) Reloaded() {
	for p := range o.roster.Online {
		o.unpack(p)
	}
}

func (o *Office) unpack(p players.Player) {
	v := o.visits[p.PlayerID()]
	if len(v.Luggage) == 0 || !o.world.Alive(p.Entity) {
		return
	}
	in := o.world.Import(v.Luggage)
	if in.Loss != nil {
		o.logger.Warn("a player's data from another world does not fit the mods, and is kept aside", "player", p.Name, "error", in.Loss.Error())
	}
	if len(in.Strange)+len(in.Misfits) < len(v.Luggage) {
		o.world.PutImport(p.Entity, in)
		v.Luggage = append(in.Strange, in.Misfits...)
		o.set(p.PlayerID(), v)
	}
}
