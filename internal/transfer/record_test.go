package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/travel"
)

// A record may be the only copy of its player, and earlier hosts did not pad theirs.
func TestALargeRecordWithNoPaddingIsRead(t *testing.T) {
	want := travel.Trunk{Who: players.Identity{ID: "ada", Name: "Ada"}, Stats: make([]byte, freeBytes)}
	data, err := json.Marshal(want)
	encoder, other := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err := errors.Join(err, other); err != nil {
		t.Fatal(err)
	}
	got, err := Record{state: encoder.EncodeAll(data, nil)}.trunk(want.Who.PlayerID())
	if err != nil || !bytes.Equal(got.Stats, want.Stats) {
		t.Errorf("got %d bytes of %d, and %v", len(got.Stats), len(want.Stats), err)
	}
}
