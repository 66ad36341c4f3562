package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// What is larger than the server's payload limit goes to the object store first, under a name that is
// never used again, and the message only names it. So one message still decides a compare-and-set.
const (
	objectHeader = "Modhost-Object"
	headerRoom   = 1 << 10
	maxChunk     = 256 << 10
)

// spill is the object that one revision of a record names.
type spill struct {
	revision uint64
	object   string
}

func (b *Backbone) noteSpill(key string, revision uint64, header nats.Header) {
	if object := header.Get(objectHeader); object != "" {
		b.spilled.Store(key, spill{revision, object})
	} else {
		b.spilled.Delete(key)
	}
}

func (b *Backbone) message(ctx context.Context, subject string, content []byte) (*nats.Msg, error) {
	if err := b.reachable(); err != nil {
		return nil, err
	}
	m, room := nats.NewMsg(subject), max(b.conn.MaxPayload()-headerRoom, headerRoom)
	if int64(len(content)) <= room {
		m.Data = content
		return m, nil
	}
	meta := jetstream.ObjectMeta{Name: rand.Text(), Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(room, maxChunk))}}
	m.Header.Set(objectHeader, meta.Name)
	_, err := b.large.Put(ctx, meta, bytes.NewReader(content))
	return m, err
}

func (b *Backbone) content(ctx context.Context, header nats.Header, data []byte) ([]byte, error) {
	if object := header.Get(objectHeader); object != "" {
		return b.large.GetBytes(ctx, object)
	}
	return data, nil
}

// discard is for an object that no message can name any more. If it fails, some room is wasted.
func (b *Backbone) discard(ctx context.Context, object string) {
	if object != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = b.large.Delete(ctx, object)
	}
}
