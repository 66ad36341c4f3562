package save

import (
	"encoding/binary"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxRatio bounds what a value unpacks to, so that a small file cannot ask for all memory.
// A value that compresses better is padded, so no save that a host has written is refused for it.
const maxRatio = 128

const (
	skippableFrame = 0x184d2a50
	// A frame need not state a size below this.
	unstatedBytes = 256
	// The encoder keeps twice this for good, once it has met a large value.
	windowBytes = 512 << 10
)

// Neither can fail with these options. Both are safe for concurrent use, and start no goroutine.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(windowBytes))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxValueBytes), zstd.WithDecodeAllCapLimit(true))
		return d
	})
)

// compress reuses the memory of buffer.
func compress(buffer, value []byte) []byte {
	data := encoder().EncodeAll(value, buffer[:0])
	if lacking := (len(value)+maxRatio-1)/maxRatio - len(data); lacking > 0 {
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, skippableFrame), uint32(lacking))
		data = append(data, make([]byte, lacking)...)
	}
	return data
}

func decompress(data []byte) ([]byte, error) {
	var header zstd.Header
	if err := header.Decode(data); err != nil {
		return nil, blame(err)
	}
	if header.FrameContentSize > min(maxRatio*uint64(len(data)), MaxValueBytes) {
		return nil, Damaged("a value of %d bytes claims to unpack to %d", len(data), header.FrameContentSize)
	}
	// The room to spare also lets the decoder take its fast path.
	value, err := decoder().DecodeAll(data, make([]byte, 0, header.FrameContentSize+unstatedBytes))
	return value, blame(err)
}
