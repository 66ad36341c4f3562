package players

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
)

const (
	// burstSeconds is how many seconds' worth of messages may come at once, as they do after a stall.
	burstSeconds = 5
	// waitingMessages is how many may wait for a tick before the connection is no longer read.
	waitingMessages = 128
)

// Session is one connection of a player, over any transport. Give it each frame that
// comes, drain its Outbox, and close it when either fails. It is safe for concurrent use.
type Session struct {
	// Outbox is closed, with the reason, if the player is refused or the server ends the session.
	Outbox *netsync.Outbox

	desk     *Desk
	who      Identity
	predicts bool
	limiter  *rate.Limiter
	messages chan wire.Message
	closed   atomic.Bool
	// viewer is set once the player has joined.
	viewer *netsync.Viewer
	// rechecks counts how often the player has turned out to be away when their turn came.
	rechecks int
	// kicked makes whatever else they send count for nothing.
	kicked bool
	// muted holds the messages that have made a handler fault, by name.
	muted map[string]mute
}

// Receive checks one of the client's frames after its Hello, and queues it for a tick. It waits while too
// many are queued. An error means that the client has broken the rules or been told to go, and the session is over.
func (s *Session) Receive(ctx context.Context, frame []byte) error {
	if reason, ended := s.Outbox.Closed(); ended {
		return wire.Goodbye{Reason: reason}
	}
	message, err := s.read(frame)
	if err != nil {
		s.Outbox.Close(err.Error())
		return err
	}
	select {
	case s.messages <- message:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Session) read(frame []byte) (message wire.Message, err error) {
	if !s.limiter.Allow() {
		return message, fmt.Errorf("you sent more than %g messages a second", s.limiter.Limit())
	}
	payload, err := wire.ReadClientFrame(frame, wire.IDMessage)
	if err == nil {
		message, err = wire.ReadMessage(payload, s.desk.catalog)
	}
	if err != nil {
		return message, fmt.Errorf("you sent a bad message: %w", err)
	}
	return message, nil
}

// Close ends the session. The player leaves once the messages that are queued have been delivered.
func (s *Session) Close() { s.closed.Store(true) }
