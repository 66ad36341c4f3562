package gate

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
)

// lastWords is how long a client gets to hear why it is being dropped.
const lastWords = time.Second

type connection struct {
	socket   *websocket.Conn
	raw      net.Conn
	patience time.Duration
}

// hurry closes the connection soon, whatever the client does.
func (c *connection) hurry() { time.AfterFunc(lastWords, func() { _ = c.raw.Close() }) }

func (c *connection) refuse(reason error) {
	out := netsync.NewOutbox(wire.Raw)
	out.Close(reason.Error())
	c.hurry()
	c.write(context.Background(), out)
}

// serve returns when the client has gone, or been told to.
func (c *connection) serve(session *players.Session) {
	ctx, cancel := context.WithCancel(context.Background())
	var others sync.WaitGroup
	others.Go(func() {
		c.write(ctx, session.Outbox)
		cancel()
	})
	others.Go(func() { c.watch(ctx, session.Outbox) })
	c.read(ctx, session)
	session.Close()
	if _, told := session.Outbox.Closed(); !told {
		cancel()
	}
	others.Wait()
	cancel()
}

func (c *connection) read(ctx context.Context, session *players.Session) {
	for {
		_, frame, err := c.socket.Read(ctx)
		if err != nil || session.Receive(ctx, frame) != nil {
			return
		}
	}
}

func (c *connection) write(ctx context.Context, out *netsync.Outbox) {
	// The watch ends a write that hangs, so each frame needs no timer of its own.
	send := func(frame []byte) error { return c.socket.Write(context.Background(), websocket.MessageBinary, frame) }
	for {
		select {
		case <-ctx.Done():
			return
		case <-out.Ready():
		}
		if out.Drain(send) != nil {
			_ = c.socket.Close(websocket.StatusNormalClosure, "") // the Goodbye, if there was one, has said why
			return
		}
	}
}

// watch drops a client that has stopped answering pings, or that is slow to go when it is told to.
func (c *connection) watch(ctx context.Context, out *netsync.Outbox) {
	defer c.raw.Close()
	for {
		select {
		case <-ctx.Done():
			return
		case <-out.Done():
			select {
			case <-ctx.Done():
			case <-time.After(lastWords):
			}
			return
		case <-time.After(c.patience / 2):
		}
		ping, cancel := context.WithTimeout(ctx, c.patience)
		err := c.socket.Ping(ping)
		if cancel(); err != nil && ctx.Err() == nil {
			out.Close("you stopped answering")
		}
	}
}
