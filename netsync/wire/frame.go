package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

// Codec is how a frame's payload is compressed.
type Codec uint8

// The codecs.
const (
	Raw Codec = iota
	Zstd
	Deflate
	// Codecs is how many there are.
	Codecs
)

var codecNames = [Codecs]string{"none", "zstd", "deflate-raw"}

func (c Codec) String() string { return codecNames[c] }

// ChooseCodec returns the best of the codecs that a client accepts.
func ChooseCodec(accepted []string) Codec {
	best := Raw
	for _, name := range accepted {
		if name == Zstd.String() {
			return Zstd
		} else if name == Deflate.String() {
			best = Deflate
		}
	}
	return best
}

// Limits on a payload, once it is decompressed. Clients do not compress.
const (
	MaxServerPayload = 12 << 20
	MaxClientPayload = 32 << 10
)

// HeaderSize is the bytes of a frame before its payload: the packet's id, and the codec.
const HeaderSize = 2

// leastCompressed is the payload below which compressing cannot pay.
const leastCompressed = 128

var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		// Once it has met large packets, it keeps twice the window for each core.
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(512<<10)) // only bad options fail
		return encoder
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxServerPayload))
		return decoder
	})
	deflaters = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.BestSpeed)
		return w
	}}
)

// AppendFrame appends a packet's frame, which is compressed if that saves an eighth.
func AppendFrame(out []byte, id ID, payload []byte, codec Codec) []byte {
	start := len(out)
	if codec != Raw && len(payload) >= leastCompressed {
		if out = compress(append(out, byte(id), byte(codec)), payload, codec); len(out)-start < len(payload)-len(payload)/8 {
			return out
		}
	}
	return append(append(out[:start], byte(id), byte(Raw)), payload...)
}

func compress(out, payload []byte, codec Codec) []byte {
	if codec == Zstd {
		return zstdEncoder().EncodeAll(payload, out)
	}
	buffer, w := bytes.NewBuffer(out), deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(buffer)
	_, _ = w.Write(payload) // a buffer does not fail
	_ = w.Close()
	return buffer.Bytes()
}

// ReadFrame reads a frame from a server. The payload may be part of it.
func ReadFrame(frame []byte) (id ID, payload []byte, err error) {
	if len(frame) < HeaderSize {
		return 0, nil, errors.New("a frame ends inside its header")
	}
	id, payload = ID(frame[0]), frame[HeaderSize:]
	switch Codec(frame[1]) {
	case Raw:
	case Zstd:
		payload, err = zstdDecoder().DecodeAll(payload, nil)
	case Deflate:
		payload, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(payload)), MaxServerPayload+1))
	default:
		err = fmt.Errorf("it has unknown codec %d", frame[1])
	}
	if err == nil && len(payload) > MaxServerPayload {
		err = fmt.Errorf("it is over %d bytes", MaxServerPayload)
	}
	if err != nil {
		return id, nil, fmt.Errorf("packet %v: %w", id, err)
	}
	return id, payload, nil
}

// ReadClientFrame reads a frame from a client, which must hold this packet.
func ReadClientFrame(frame []byte, expected ID) (payload []byte, err error) {
	if len(frame) < HeaderSize || ID(frame[0]) != expected || Codec(frame[1]) != Raw {
		return nil, fmt.Errorf("expected an uncompressed %v packet, which starts with the bytes %d and 0", expected, expected)
	}
	return frame[HeaderSize:], nil
}
