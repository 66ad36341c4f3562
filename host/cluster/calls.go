package cluster

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// callsAtOnce bounds those that one address is answering. Others wait in the subscription.
	callsAtOnce = 256
	// fetchTimeout bounds the reading of a large request.
	fetchTimeout = 10 * time.Second
)

func (b *Backbone) callSubject(address string) string { return b.name + ".call." + address }

// Serve implements [host.Backbone].
func (b *Backbone) Serve(address string, handle func(request []byte) []byte) (stop func(), err error) {
	room := make(chan struct{}, callsAtOnce)
	subscription, err := b.conn.Subscribe(b.callSubject(address), func(m *nats.Msg) {
		room <- struct{}{}
		go func() {
			defer func() { <-room }()
			ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
			defer cancel()
			if request, err := b.content(ctx, m.Header, m.Data); err == nil {
				_ = m.Respond(handle(request)) // the caller times out
			}
		}()
	})
	if err != nil {
		return nil, err
	}
	_ = b.conn.FlushTimeout(time.Second) // otherwise it takes effect on reconnecting
	return func() { _ = subscription.Unsubscribe() }, nil
}

// Call implements [host.Backbone].
func (b *Backbone) Call(ctx context.Context, address string, request []byte) ([]byte, error) {
	m, err := b.message(ctx, b.callSubject(address), request)
	if err != nil {
		return nil, err
	}
	defer b.discard(ctx, m.Header.Get(objectHeader))
	reply, err := b.conn.RequestMsgWithContext(ctx, m)
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}
