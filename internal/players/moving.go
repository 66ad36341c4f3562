package players

import (
	"errors"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
)

// What follows is for players who move between worlds. Those of the roster's methods that change it follow from an input, and are not one themselves.

// Borders decides who is in this world at all.
type Borders interface {
	// Away returns why a player cannot join, if they are in another world or on their way to one.
	Away(abi.PlayerID) error
	// Joined hears that a player has come online, just after the event is sent.
	Joined(Player)
}

// ShelfKey is where an offline player's entity is kept.
func ShelfKey(id abi.PlayerID) string { return shelfKey(id) }

// CanEnrol returns why [Roster.Enrol] would fail.
func (r *Roster) CanEnrol(who Identity) error { return r.checkIdentity(who) }

// Enrol makes a player who is offline known under a name.
func (r *Roster) Enrol(who Identity) error {
	err := r.checkIdentity(who)
	if err == nil {
		r.set(Player{Identity: who})
	}
	return err
}

// TakeOffline has a player leave at once, if they are online. Their handlers run first.
func (r *Roster) TakeOffline(id abi.PlayerID) {
	if p := r.byID[id]; p != nil && p.Entity != ecs.Nobody {
		r.leave(p)
		r.FinishDepartures()
	}
}

// All yields every player who is known, in no order.
func (r *Roster) All(yield func(Player) bool) {
	for _, p := range r.byID {
		if !yield(*p) {
			return
		}
	}
}

// HasRoom reports whether one more player may come online.
func (d *Desk) HasRoom() bool { return len(d.sessions) < d.rules.Load().Players }

// Hold takes a player's session off the desk, so that it outlasts their going offline, and returns
// its outbox, or nil. Messages that are waiting are dropped. The caller must close the outbox.
func (d *Desk) Hold(id abi.PlayerID) *netsync.Outbox {
	s := d.byPlayer[id]
	if s == nil {
		return nil
	}
	delete(d.byPlayer, id)
	d.sessions = slices.DeleteFunc(d.sessions, func(other *Session) bool { return other == s })
	return s.Outbox
}

// Refuse returns a session that is over. Its outbox says why, and where to go if the reason is a [wire.Goodbye].
func (d *Desk) Refuse(reason error) *Session {
	s := d.newSession(wire.Raw, false)
	s.refuse(reason)
	return s
}

func (s *Session) refuse(reason error) {
	goodbye, ok := errors.AsType[wire.Goodbye](reason)
	if !ok {
		goodbye.Reason = reason.Error()
	}
	s.Outbox.CloseWith(goodbye)
}

// maxRechecks ends the wait of a session whose player is frozen again and again.
const maxRechecks = 8

// recheckIfAway reports whether the session is being seen to: it will be sent on, refused or queued again.
func (d *Desk) recheckIfAway(s *Session) bool {
	if d.Recheck == nil || s.rechecks == maxRechecks || d.roster.Borders.Away(s.who.PlayerID()) == nil {
		return false
	}
	s.rechecks++
	go func() {
		if err := d.Recheck(s.who); err != nil {
			s.refuse(err)
		} else {
			d.enqueue(s)
		}
	}()
	return true
}
