package players

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync"
)

// Action is what kind of thing a player did.
type Action string

// The actions.
const (
	Join    Action = "Join"
	Leave   Action = "Leave"
	Message Action = "Message"
)

// Input is one thing that a player did, as plain data.
type Input struct {
	Action Action
	// Who and Remote are for Join. For the others, Player says who.
	Who    Identity     `json:",omitzero"`
	Remote bool         `json:",omitempty"`
	Player abi.PlayerID `json:",omitempty"`
	// Event is the full name of a message's type, and Value is laid out as its schema says.
	Event string `json:",omitempty"`
	Value []byte `json:",omitempty"`
}

// errOffline is why an input fails for a player who is not online.
var errOffline = errors.New("the player is not online")

// Apply carries out an input, between ticks. Mods hear of it when the world next settles.
func (r *Roster) Apply(in Input) error { return r.apply(in, nil) }

func (r *Roster) apply(in Input, out *netsync.Outbox) (err error) {
	p, typ := r.byID[in.Player], r.world.Type(in.Event)
	switch {
	case in.Action == Join:
		if in.Who, err = in.Who.Clean(); err == nil {
			err = r.checkJoin(in.Who)
		}
	case in.Action != Leave && in.Action != Message:
		err = fmt.Errorf("there is no action %q", in.Action)
	case p == nil || p.Entity == ecs.Nobody || in.Action == Message && slices.Contains(r.leaving, p):
		err = errOffline
	case in.Action == Message && (typ == nil || typ.Schema() == nil || !typ.Schema().FromClients || len(in.Value) != typ.Schema().Size):
		err = fmt.Errorf("clients cannot send %q, or not with %d bytes", in.Event, len(in.Value))
	}
	if err != nil {
		return err
	}
	if r.OnInput != nil {
		r.OnInput(in)
	}
	switch in.Action {
	case Join:
		return r.join(in.Who, out, in.Remote)
	case Leave:
		r.leave(p)
	default:
		typ.Schema().Sanitize(in.Value)
		if r.Intercept == nil || !r.Intercept(*p, typ, in.Value) {
			r.world.Send(p.Entity, typ.ValueBytes(in.Value))
		}
	}
	return nil
}
