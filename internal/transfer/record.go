package transfer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/stored"
	"github.com/modhost/modhost/internal/travel"
)

// maxBytes bounds a player, or a batch of events, as JSON.
const maxBytes = 64 << 20

const playersWord = "player"

// Record says whose a player is. It never expires.
type Record struct {
	// Owner is the world that has the player, and Term which of its runs last wrote this.
	Owner string
	Term  uint64
	// Epoch rises by one each time that the owner changes.
	Epoch uint64
	// Origin is the owner at epoch 0.
	Origin string
	// To is set while the owner has released the player, and that world has not claimed them.
	To string `json:",omitempty"`
	// From and Door tell of the move that began this epoch, and NextDoor of the one to To.
	From, Door, NextDoor string `json:",omitempty"`

	// state is the packed trunk, as the player arrived or as a save of the owner's held them. It may be empty.
	state    []byte
	revision uint64
}

func playerKey(id abi.PlayerID) string { return fmt.Sprintf("%s.%016x", playersWord, uint64(id)) }

// ReadRecord returns a player's record, which may be stale. It has no Owner if there is none, or if a drained world has given it up.
func ReadRecord(ctx context.Context, b Backbone, id abi.PlayerID) (r Record, err error) {
	value, revision, err := b.Read(ctx, playerKey(id))
	if revision == 0 || err != nil {
		return r, err
	}
	line, state, _ := bytes.Cut(value, []byte{'\n'})
	if json.Unmarshal(line, &r) != nil || travel.CheckName(cmp.Or(r.Owner, r.Origin)) != nil {
		return Record{}, refusal{fmt.Errorf("the record %s is malformed", playerKey(id))}
	}
	r.state, r.revision = state, revision
	return r, nil
}

// write replaces the record at its revision.
func (c *Courier) write(ctx context.Context, id abi.PlayerID, r Record) (Record, error) {
	if err := c.holdLease(ctx); err != nil {
		return r, err
	}
	r.Term = c.term
	line, _ := json.Marshal(r) // it is plain data
	var err error
	r.revision, err = c.node.backbone.Swap(ctx, playerKey(id), r.revision, append(append(line, '\n'), r.state...))
	return r, err
}

func (r Record) trunk(id abi.PlayerID) (t travel.Trunk, err error) {
	if err = unpack(recordCodec(), r.state, &t); err == nil && t.Who.PlayerID() != id {
		err = fmt.Errorf("the record %s holds another player", playerKey(id))
	}
	return t, err
}

// freeBytes is above what a player usually takes, whose defaults compress very well.
const freeBytes = 4 << 20

var (
	codec = sync.OnceValue(func() *stored.Codec { return stored.NewCodec(freeBytes, maxBytes) })
	// recordCodec reads what has no padding too, as a record never expires and may be the only copy of its player.
	recordCodec = sync.OnceValue(func() *stored.Codec { return stored.NewCodec(maxBytes, maxBytes) })
)

// pack gives JSON in zstd, which has a checksum.
func pack(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, refusal{fmt.Errorf("the data takes %d MiB, and the limit is %d", len(data)>>20, maxBytes>>20)}
	}
	return codec().Compress(nil, data), nil
}

func unpack(with *stored.Codec, packed []byte, into any) error {
	data, err := with.Decompress(packed)
	if err == nil {
		err = stored.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("data from another world cannot be read: %w", err)
	}
	return nil
}
