package wire

import (
	"encoding/binary"
	"errors"

	"github.com/modhost/modhost/schema"
)

// MaxBatch is the most changes in one ServerSetBlocks or ServerSetFluids packet.
const MaxBatch = 1024

// ViewRadius is how far the client sees, in chunks.
type ViewRadius struct{ Radius int32 }

// UnloadChunk tells the client to forget a whole column of chunks.
type UnloadChunk struct{ X, Z int32 }

// BlockChange is the payload of ServerSetBlock. That of ServerSetBlocks is several.
type BlockChange struct {
	X, Y, Z          int32
	Block            schema.Asset
	Filler, Rotation uint8
}

// FluidChange is the payload of ServerSetFluid. That of ServerSetFluids is several.
type FluidChange struct {
	X, Y, Z int32
	Fluid   schema.Asset
	Level   uint8
}

// Fixed is a payload with no padding, in little-endian order.
type Fixed interface {
	ViewRadius | UnloadChunk | BlockChange | FluidChange
}

// AppendFixed appends the values.
func AppendFixed[T Fixed](out []byte, values ...T) []byte {
	out, _ = binary.Append(out, binary.LittleEndian, values) // each has a fixed size
	return out
}

// ReadFixed reads a payload of one value or more, up to most.
func ReadFixed[T Fixed](payload []byte, most int) ([]T, error) {
	size := binary.Size(*new(T))
	if len(payload) == 0 || len(payload)%size != 0 || len(payload)/size > most {
		return nil, errors.New("it has the wrong size")
	}
	values := make([]T, len(payload)/size)
	_, err := binary.Decode(payload, binary.LittleEndian, values)
	return values, err
}

// SetChunk is one chunk, in the encodings of package terrain.
type SetChunk struct {
	X, Y, Z                       int32
	LocalLight, GlobalLight, Data []byte
}

// Append appends the payload.
func (c *SetChunk) Append(out []byte) []byte {
	for _, n := range [...]int32{c.X, c.Y, c.Z} {
		out = binary.LittleEndian.AppendUint32(out, uint32(n))
	}
	for _, array := range [...][]byte{c.LocalLight, c.GlobalLight, c.Data} {
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(array))), array...)
	}
	return out
}

// ReadSetChunk reads the payload, of which the result's arrays are part.
func ReadSetChunk(payload []byte) (c SetChunk, err error) {
	if len(payload) < 12 {
		return c, errShort
	}
	for _, n := range [...]*int32{&c.X, &c.Y, &c.Z} {
		*n, payload = int32(binary.LittleEndian.Uint32(payload)), payload[4:]
	}
	for _, array := range [...]*[]byte{&c.LocalLight, &c.GlobalLight, &c.Data} {
		if len(payload) < 4 || uint64(binary.LittleEndian.Uint32(payload)) > uint64(len(payload)-4) {
			return c, errShort
		}
		end := 4 + int(binary.LittleEndian.Uint32(payload))
		*array, payload = payload[4:end], payload[end:]
	}
	return c, nil
}

// EffectsRecord is the whole state of the player's own stats and effects, for prediction.
type EffectsRecord struct {
	Tick, Acknowledged uint64
	Record             []byte
}

// Append appends the payload.
func (e *EffectsRecord) Append(out []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out, e.Tick), e.Acknowledged), e.Record...)
}

// ReadEffectsRecord reads the payload, of which the result's record is part.
func ReadEffectsRecord(payload []byte) (EffectsRecord, error) {
	if len(payload) < 16 {
		return EffectsRecord{}, errShort
	}
	return EffectsRecord{binary.LittleEndian.Uint64(payload), binary.LittleEndian.Uint64(payload[8:]), payload[16:]}, nil
}
