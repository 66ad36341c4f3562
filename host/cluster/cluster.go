// Package cluster joins the worlds of many hosts through NATS JetStream. Only programs that import it depend on NATS.
//
//	backbone, err := cluster.Connect(ctx, "nats://127.0.0.1:4222", cluster.Options{})
//	…
//	defer backbone.Close()
//	worlds, err := host.OpenWorlds(ctx, list, host.WorldsOptions{Save: "saves", Backbone: backbone, URL: "wss://a.example.com"})
//
// Package cluster/broker runs a NATS server in the same process.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/modhost/modhost/internal/transfer"
	"github.com/modhost/modhost/internal/travel"
)

// Options configure [Connect]. The zero value is ready to use.
type Options struct {
	// Name keeps apart clusters that share a NATS account. The default is "modhost".
	Name string
	// Replicas is how many NATS servers keep the records, and counts only for the first host ever
	// to connect. The default is 3 if the server is one of a cluster, and otherwise 1.
	Replicas int
	// NATS is for credentials and TLS, such as [nats.UserCredentials] and [nats.RootCAs].
	NATS []nats.Option
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// Backbone is a [host.Backbone] on NATS.
type Backbone struct {
	name    string
	conn    *nats.Conn
	js      jetstream.JetStream
	records jetstream.Stream
	large   jetstream.ObjectStore
	logger  *slog.Logger
	// spilled holds, for each key whose value was last seen to be large, a spill.
	spilled sync.Map
}

// Connect takes one URL, or several with commas between, and makes the streams if they are
// missing. It waits for JetStream until ctx is done. From then on it reconnects for ever.
func Connect(ctx context.Context, urls string, options Options) (*Backbone, error) {
	b := &Backbone{name: cmp.Or(options.Name, "modhost"), logger: cmp.Or(options.Logger, slog.Default())}
	if err := travel.CheckName(b.name); err != nil {
		return nil, err
	}
	var err error
	if b.conn, err = nats.Connect(urls, append(b.defaults(), options.NATS...)...); err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w; check its URL and credentials, and that it is running", err)
	}
	if b.js, err = jetstream.New(b.conn); err == nil {
		err = b.awaitStreams(ctx, options.Replicas)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Backbone) defaults() []nats.Option {
	return []nats.Option{
		nats.Name("modhost"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(2 * time.Second), nats.MaxPingsOutstanding(3), nats.NoCallbacksAfterClientClose(),
		// A write that waited for a reconnection would be one more whose outcome is unknown.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { b.logger.Warn("NATS is out of reach; the worlds run on, and transfers fail") }),
		nats.ReconnectHandler(func(c *nats.Conn) { b.logger.Info("NATS is back", "url", c.ConnectedUrlRedacted()) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { b.logger.Warn("NATS", "error", err.Error()) }),
	}
}

// Close ends the connection. Close the worlds first.
func (b *Backbone) Close() { b.conn.Close() }

var errUnsafe = errors.New("would forget players")

func (b *Backbone) awaitStreams(ctx context.Context, replicas int) error {
	if replicas == 0 && b.conn.ConnectedClusterName() != "" {
		replicas = 3
	}
	for attempt := 0; ; attempt++ {
		one, cancel := context.WithTimeout(ctx, 2*time.Second)
		err := b.openStreams(one, replicas)
		cancel()
		switch {
		case err == nil || errors.Is(err, errUnsafe):
			return err
		case errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount), errors.Is(err, nats.ErrNoResponders) && b.conn.ConnectedClusterName() == "":
			return fmt.Errorf("the NATS server has no JetStream for this account; start it with -js, or enable it: %w", err)
		case attempt%20 == 0:
			b.logger.Warn("waiting for JetStream", "error", err.Error())
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("JetStream is not ready: %w", err)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// openStreams uses a stream that keeps one message for each subject, as a key-value bucket does. A bucket's
// reads go to any replica, and would often miss a release that has just been written. These go to the leader.
func (b *Backbone) openStreams(ctx context.Context, replicas int) (err error) {
	name := strings.ToUpper(b.name)
	if b.records, err = b.js.Stream(ctx, name); errors.Is(err, jetstream.ErrStreamNotFound) {
		b.records, err = b.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: name, Description: "Which world owns each player", Subjects: []string{b.recordSubject(">")},
			Storage: jetstream.FileStorage, Replicas: replicas, MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, DenyDelete: true, DenyPurge: true,
		})
	}
	if err != nil {
		return err
	}
	if c := b.records.CachedInfo().Config; c.MaxAge != 0 || c.Storage != jetstream.FileStorage || c.Discard != jetstream.DiscardNew || c.PersistMode == jetstream.AsyncPersistMode {
		return fmt.Errorf("the stream %s %w; give it file storage, the default persist mode, no maximum age, and the discard policy new", name, errUnsafe)
	}
	if b.large, err = b.js.ObjectStore(ctx, name); errors.Is(err, jetstream.ErrBucketNotFound) {
		b.large, err = b.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{
			Bucket: name, Description: "Players and events that are too large for one message", Replicas: b.records.CachedInfo().Config.Replicas,
		})
	}
	return err
}

func (b *Backbone) recordSubject(key string) string { return b.name + ".record." + key }

func (b *Backbone) reachable() error {
	if !b.conn.IsConnected() {
		return transfer.ErrUnreachable
	}
	return nil
}

// Read implements [host.Backbone].
func (b *Backbone) Read(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	for err = b.reachable(); err == nil; {
		var m *jetstream.RawStreamMsg
		if m, err = b.records.GetLastMsgForSubject(ctx, b.recordSubject(key)); errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, 0, nil
		} else if err != nil {
			break
		}
		b.noteSpill(key, m.Sequence, m.Header)
		// An object goes when the record that names it is replaced, so look again, unless it has not been.
		if value, err = b.content(ctx, m.Header, m.Data); !errors.Is(err, jetstream.ErrObjectNotFound) || m.Sequence == revision {
			return value, m.Sequence, err
		}
		revision, err = m.Sequence, nil
	}
	return nil, 0, err
}

// Swap implements [host.Backbone].
func (b *Backbone) Swap(ctx context.Context, key string, revision uint64, value []byte) (uint64, error) {
	replaced, _ := b.spilled.Load(key)
	m, err := b.message(ctx, b.recordSubject(key), value)
	if err != nil {
		return 0, err
	}
	ack, err := b.js.PublishMsg(ctx, m, jetstream.WithExpectLastSequencePerSubject(revision))
	// A replicated stream has a code of its own for this.
	if api, ok := errors.AsType[*jetstream.APIError](err); ok &&
		(api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant) {
		b.discard(ctx, m.Header.Get(objectHeader))
		return 0, transfer.ErrConflict
	} else if err != nil {
		return 0, err
	}
	if old, ok := replaced.(spill); ok && old.revision == revision {
		b.discard(ctx, old.object)
	}
	b.noteSpill(key, ack.Sequence, m.Header)
	return ack.Sequence, nil
}

// Keys implements [host.Backbone].
func (b *Backbone) Keys(ctx context.Context, word string) (keys []string, err error) {
	if err := b.reachable(); err != nil {
		return nil, err
	}
	info, err := b.records.Info(ctx, jetstream.WithSubjectFilter(b.recordSubject(word+".>")))
	if err != nil {
		return nil, err
	}
	for subject := range info.State.Subjects {
		keys = append(keys, strings.TrimPrefix(subject, b.recordSubject("")))
	}
	return keys, nil
}
