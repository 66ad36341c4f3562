package shelf

import (
	"encoding/binary"
	"errors"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/ecs"
)

// A parcel is closed once it has this many entities, or bytes.
const (
	ParcelEntities = 256
	parcelBytes    = 1 << 20
)

// parcel holds, for each entity, what the world packed and then its record of stats and effects, each after a varint with its length.
type parcel struct {
	key      string
	entities int
	data     []byte
}

func (p *parcel) full() bool { return p.entities == ParcelEntities || len(p.data) >= parcelBytes }

func (p *parcel) add(packed, record []byte) {
	p.data = appendSized(appendSized(p.data, packed), record)
	p.entities++
}

func appendSized(out, value []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(value))), value...)
}

func cutSized(data []byte) (value, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	return data[n:][:size], data[n:][size:], true
}

func eachInParcel(data []byte, visit func(packed, record []byte) error) error {
	if len(data) == 0 {
		return errors.New("a parcel is missing")
	}
	for len(data) > 0 {
		packed, rest, _ := cutSized(data)
		record, rest, ok := cutSized(rest)
		if !ok {
			return errors.New("a parcel is cut short")
		}
		if err := visit(packed, record); err != nil {
			return err
		}
		data = rest
	}
	return nil
}

// totals is what is known of all parcels without reading any.
type totals struct {
	// Last is the number of the newest parcel that there has been.
	Last              uint64
	Parcels, Entities int64
	Hash              uint64
}

// count adds an entity, or with a sign of -1 takes it away.
func (t *totals) count(key string, e ecs.Entity, record []byte, sign int64) {
	t.Entities += sign
	t.Hash += uint64(sign) * xxh3.HashSeed(record, xxh3.HashStringSeed(key, uint64(e)))
}
