// Package stored reads what saves and other hosts hold, and refuses what would take memory far beyond its size.
package stored

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/schema"
)

const (
	// maxRatio bounds what data unpacks to. Data that compresses better is padded, so nothing that a host has written is refused for it.
	maxRatio       = 128
	skippableFrame = 0x184d2a50
	// A frame need not state a size below this.
	unstatedBytes = 256
)

// Codec compresses with zstd. It is safe for concurrent use, and starts no goroutine.
type Codec struct {
	encoder    *zstd.Encoder
	decoder    *zstd.Decoder
	free, most int
}

// NewCodec returns one for values of up to most bytes. Those of up to free bytes may compress as well as they like.
func NewCodec(free, most int, options ...zstd.EOption) *Codec {
	// The encoder keeps twice its window for good, once it has met a large value.
	encoder, err := zstd.NewWriter(nil, append(options, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithZeroFrames(true), zstd.WithWindowSize(512<<10))...)
	decoder, other := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(uint64(most)), zstd.WithDecodeAllCapLimit(true))
	if err := errors.Join(err, other); err != nil {
		panic(err) // only for bad options
	}
	return &Codec{encoder, decoder, free, most}
}

// Compress reuses the memory of buffer.
func (c *Codec) Compress(buffer, value []byte) []byte {
	data := c.encoder.EncodeAll(value, buffer[:0])
	if lacking := (len(value)+maxRatio-1)/maxRatio - len(data); lacking > 0 && len(value) > c.free {
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, skippableFrame), uint32(lacking))
		data = append(data, make([]byte, lacking)...)
	}
	return data
}

// Decompress trusts nothing.
func (c *Codec) Decompress(data []byte) ([]byte, error) {
	var header zstd.Header
	if err := header.Decode(data); err != nil {
		return nil, err
	}
	if header.FrameContentSize > uint64(min(max(maxRatio*len(data), c.free), c.most)) {
		return nil, fmt.Errorf("a value of %d bytes claims to unpack to %d", len(data), header.FrameContentSize)
	}
	// The room to spare also lets the decoder take its fast path.
	return c.decoder.DecodeAll(data, make([]byte, 0, header.FrameContentSize+unstatedBytes))
}

// CheckSchema is [schema.Schema.Check] for one that was read. It must have come with its default, so that a large type takes room.
func CheckSchema(s *schema.Schema) error {
	if s == nil || len(s.Default) != s.Size {
		return errors.New("a schema, or its default, is missing")
	}
	return s.Check()
}
