// Package players keeps who has ever joined a world and who is online, and turns what clients do into the
// world's input. A [Roster] is part of the world's state, and changes only by an [Input], so that a
// recording can repeat it. A [Desk] makes those inputs from connections, at the start of each tick.
package players

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/schema"
)

// maxAccounts bounds the players that a world remembers.
const maxAccounts = 2_000_000

// Player is one who has joined at some time.
type Player struct {
	Identity
	// Entity is nobody while the player is offline.
	Entity ecs.Entity
	// Former is the entity that an offline player had, whose effects may still kill.
	Former ecs.Entity `json:",omitzero"`
	// Remote says that they came by a connection, without which they do not stay.
	Remote bool
}

// Roster is for use between ticks. Systems may read it.
type Roster struct {
	// OnInput hears of each input that takes effect, just before it does.
	OnInput func(Input)
	// Admit may refuse a player who connects. Its error is shown to them.
	Admit func(Identity) error
	// Screen may drop a client's message before it becomes an input, by returning false.
	Screen func(from Player, message *ecs.Type) bool
	// Intercept may take a message in place of the mods, by returning true.
	Intercept func(from Player, message *ecs.Type, value []byte) bool
	// Borders may be nil.
	Borders Borders

	world  *ecs.World
	shelf  *shelf.Shelf
	sync   *netsync.Replicator
	logger *slog.Logger
	types
	actions

	byID     map[abi.PlayerID]*Player
	byName   map[string]*Player
	byEntity map[ecs.Entity]abi.PlayerID
	// online is in the order of joining, and leaving holds those whose Leaving has been sent.
	online, leaving []*Player
	sum             uint64
	// unsaved holds the players who have changed since the last capture that committed.
	unsaved map[abi.PlayerID]struct{}
	// onGone hears that a player is offline, and why.
	onGone func(id abi.PlayerID, reason string)
	// kick ends a player's connection.
	kick func(id abi.PlayerID, reason string) bool
}

type types struct {
	account   ecs.Component[abi.Account]
	player    ecs.Component[abi.Player]
	living    ecs.Component[abi.Living]
	position  ecs.Component[abi.Position]
	nameplate ecs.Component[abi.Nameplate]
	sight     ecs.Component[abi.EntityViewer]
	joined    ecs.Event[abi.Joined]
	left      ecs.Event[abi.Leaving]
}

// New returns an empty roster for a world that has not started.
func New(world *ecs.World, store *shelf.Shelf, sync *netsync.Replicator, logger *slog.Logger) (*Roster, error) {
	r := &Roster{
		world: world, shelf: store, sync: sync, logger: logger, onGone: func(abi.PlayerID, string) {},
		byID: map[abi.PlayerID]*Player{}, byName: map[string]*Player{}, byEntity: map[ecs.Entity]abi.PlayerID{}, unsaved: map[abi.PlayerID]struct{}{},
	}
	err := errors.Join(r.account.Bind(world), r.player.Bind(world), r.living.Bind(world), r.position.Bind(world), r.nameplate.Bind(world),
		r.sight.Bind(world), r.joined.Bind(world), r.left.Bind(world), r.defineActions())
	return r, err
}

// Player describes a player, online or not.
func (r *Roster) Player(id abi.PlayerID) (Player, bool) { return found(r.byID[id]) }

// Named finds the player with a name, in any letter case.
func (r *Roster) Named(name string) (Player, bool) { return found(r.byName[nameKey(name)]) }

// PlayerOf gives the player whose entity this is, or was when they went offline, or 0.
func (r *Roster) PlayerOf(e ecs.Entity) abi.PlayerID { return r.byEntity[e] }

func found(p *Player) (Player, bool) {
	if p == nil {
		return Player{}, false
	}
	return *p, true
}

// Online yields the players who are, in the order in which they joined.
func (r *Roster) Online(yield func(Player) bool) {
	for _, p := range r.online {
		if !yield(*p) {
			return
		}
	}
}

// Len counts the players, online or not.
func (r *Roster) Len() int { return len(r.byID) }

// Hash sums up every player.
func (r *Roster) Hash() uint64 { return r.sum }

func (p *Player) hash() uint64 {
	return xxh3.Hash(binary.LittleEndian.AppendUint64([]byte(p.ID+"\x00"+p.Name), uint64(p.Entity))) + uint64(p.Former)
}

// set replaces what is known of a player, who keeps their place in every list.
func (r *Roster) set(now Player) *Player {
	p := r.byID[now.PlayerID()]
	if p == nil {
		p = &Player{}
		r.byID[now.PlayerID()] = p
	} else {
		r.sum -= p.hash()
		delete(r.byName, nameKey(p.Name))
		delete(r.byEntity, cmp.Or(p.Entity, p.Former))
	}
	*p = now
	r.sum += p.hash()
	if e := cmp.Or(p.Entity, p.Former); e != ecs.Nobody {
		r.byEntity[e] = p.PlayerID()
	}
	r.byName[nameKey(p.Name)], r.unsaved[p.PlayerID()] = p, struct{}{}
	return p
}

func (r *Roster) checkJoin(who Identity) error {
	if r.Borders != nil {
		if err := r.Borders.Away(who.PlayerID()); err != nil {
			return err
		}
	}
	return r.checkIdentity(who)
}

func (r *Roster) checkIdentity(who Identity) error {
	known, holder := r.byID[who.PlayerID()], r.byName[nameKey(who.Name)]
	switch {
	case known != nil && known.ID != who.ID:
		return errors.New("your id clashes with another player's; join with another secret")
	case holder != nil && holder != known:
		return fmt.Errorf("the name %q belongs to another player; choose another, or use the secret that you first joined with", who.Name)
	case known == nil && len(r.byID) >= maxAccounts:
		return errors.New("the world can remember no more players")
	}
	return nil
}

func shelfKey(id abi.PlayerID) string { return fmt.Sprintf("player/%016x", uint64(id)) }

// join brings a player online, who has passed checkJoin. One who already is keeps their entity, and only gets a new outbox.
func (r *Roster) join(who Identity, out *netsync.Outbox, remote bool) (err error) {
	r.FinishDepartures()
	was, known := r.Player(who.PlayerID())
	e := was.Entity
	if e == ecs.Nobody {
		if e, err = r.fetch(who); err != nil {
			return err
		}
	}
	p := r.set(Player{Identity: who, Entity: e, Remote: remote})
	if plate, err := r.nameplate.Of(r.world, e); err == nil && plate.Text.String() == was.Name {
		_ = r.nameplate.Set(r.world, e, abi.Nameplate{Text: schema.TextOf[[64]byte](who.Name)}) // the entity exists
	}
	if err := r.account.Set(r.world, e, who.account()); err != nil {
		return err
	}
	if was.Entity == ecs.Nobody {
		r.online = append(r.online, p)
		r.joined.Post(r.world, e, abi.Joined{Player: who.PlayerID(), First: !known})
		if r.Borders != nil {
			r.Borders.Joined(*p)
		}
	}
	_, err = r.sync.Join(e, out)
	return err
}

// fetch returns an offline player's entity to the world, or makes them one.
func (r *Roster) fetch(who Identity) (ecs.Entity, error) {
	entities, err := r.shelf.Take(shelfKey(who.PlayerID()))
	if err != nil {
		r.logger.Error("cannot bring a player back from the save, which keeps their data as it is", "player", who.Name, "error", err)
		return ecs.Nobody, errors.New("the server cannot read your data; tell its operator")
	}
	if len(entities) > 0 {
		return entities[0], nil
	}
	return r.world.Spawn(
		r.account.Value(who.account()), r.player.Value(abi.Player{GameMode: schema.TextOf[[16]byte]("Adventure")}), r.living.Value(abi.Living{}),
		r.position.Value(abi.Position{}), r.nameplate.Value(abi.Nameplate{Text: schema.TextOf[[64]byte](who.Name)}),
		r.sight.Value(abi.EntityViewer{Radius: land.MaxRadius}), // which leaves it to the host's configuration
	), nil
}

// leave tells the mods, and leaves the rest until they have heard.
func (r *Roster) leave(p *Player) {
	if !slices.Contains(r.leaving, p) {
		r.leaving = append(r.leaving, p)
		r.left.Post(r.world, p.Entity, abi.Leaving{Player: p.PlayerID()})
	}
}

// Expel has a player who is online leave, and tells them why. It is for what follows from an input, and is not one itself.
func (r *Roster) Expel(id abi.PlayerID, reason string) {
	if r.leave(r.byID[id]); r.kick != nil {
		r.kick(id, reason)
	}
}

// FinishDepartures shelves the entities of the players who are leaving, and takes offline those whose entities have gone. Each tick does so.
func (r *Roster) FinishDepartures() {
	for _, p := range r.online {
		if !r.world.Alive(p.Entity) {
			r.logger.Warn("a player's entity was despawned, so they are disconnected and will start afresh", "player", p.Name, "why", r.world.WhyGone(p.Entity))
			r.onGone(p.PlayerID(), "the game has removed your character; join again to start afresh")
			r.leave(p)
		}
	}
	for _, p := range r.leaving {
		if v := r.sync.Viewer(p.Entity); v != nil {
			r.sync.Leave(v)
		}
		r.shelf.Put(shelfKey(p.PlayerID()), p.Entity)
		r.set(Player{Identity: p.Identity, Former: p.Entity})
		r.onGone(p.PlayerID(), "the server has taken you offline")
	}
	if len(r.leaving) > 0 {
		r.online, r.leaving = slices.DeleteFunc(r.online, func(p *Player) bool { return p.Entity == ecs.Nobody }), r.leaving[:0]
	}
}
