package host

import (
	"context"
	"errors"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

type (
	// Identity is who a player is. ID never changes, Name is unique in a world, and Locale is a language such as "en-US".
	Identity = players.Identity
	// Player is an Identity, with the Entity that it has while it is online.
	Player = players.Player
	// Session is one connection of a player. Give each frame that the client sends after its Hello to
	// Receive, write out what its Outbox drains, and Close it when either fails.
	Session = players.Session
)

// Connect brings a player online on one of the next ticks, over a transport of your own; [Host.Serve] does so
// for WebSocket. If they are refused, the session's outbox says why. It may be called on any goroutine.
// In one of several [Worlds] it waits to learn which has the player, and so must not be called within a tick.
func (h *Host) Connect(who Identity, codec wire.Codec, predicts bool) *Session {
	return h.gate.Connect(context.Background(), who, codec, predicts)
}

// Players lists those who are online, in the order in which they joined.
func (h *Host) Players() (online []Player) {
	for p := range h.online.Roster.Online {
		online = append(online, p)
	}
	return online
}

// FindPlayer finds the player with a name, in any letter case, online or not.
func (h *Host) FindPlayer(name string) (Player, bool) { return h.online.Roster.Named(name) }

// Kick ends a player's connection, and tells them why. Nothing more that they have sent is delivered. It reports whether they had one.
func (h *Host) Kick(player abi.PlayerID, reason string) bool {
	return h.online.Desk.Kick(player, reason)
}

// Sync returns who sees what. Between ticks, its viewers can be told and shown things directly.
func (h *Host) Sync() *netsync.Replicator { return h.online.Sync }

// Tell records, from a system, a command that sends an event to one player's client. It is about an entity
// that they see, or nobody. The event's type must have an audience, or the run fails.
func Tell[T any](h *Host, t *ecs.Tick, player, about ecs.Entity, event ecs.Event[T], value T) {
	failOn(t, h.online.Roster.Tell(t, abi.Tell{Player: player, Entity: about}, event.Type(), schema.Bytes(&value)))
}

// Show records, from a system, a command that changes a component in one player's eyes. The value counts only for [abi.ShowingValue].
func Show[T any](h *Host, t *ecs.Tick, player, e ecs.Entity, component ecs.Component[T], showing abi.Showing, value T) {
	if component.Type().Schema() == nil {
		t.Fail(errors.New("showed " + component.Type().Name() + ", which is not plain data"))
		return
	}
	failOn(t, h.online.Roster.Show(t, abi.Show{Player: player, Entity: e, Showing: showing}, component.Type(), schema.Bytes(&value)))
}

// ShowBlock records the command from a system.
func (h *Host) ShowBlock(t *ecs.Tick, command abi.ShowBlock) { h.online.Roster.ShowBlock(t, command) }

// ShowTrueBlock records the command from a system.
func (h *Host) ShowTrueBlock(t *ecs.Tick, command abi.ShowTrueBlock) {
	h.online.Roster.ShowTrueBlock(t, command)
}

func failOn(t *ecs.Tick, err error) {
	if err != nil {
		t.Fail(err)
	}
}
