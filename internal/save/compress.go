package save

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/internal/stored"
)

var codec = sync.OnceValue(func() *stored.Codec {
	return stored.NewCodec(0, maxValueBytes, zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1))
})

func decompress(data []byte) ([]byte, error) {
	value, err := codec().Decompress(data)
	return value, blame(err)
}
