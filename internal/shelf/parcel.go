package shelf

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/ecs"
)

// A parcel is closed once it has this many entities, or bytes.
const (
	parcelEntities = 256
	parcelBytes    = 1 << 20
)

// parcel is entities that were put under one key together.
type parcel struct {
	key      string
	entities int
	layouts  []ecs.PackedLayout
	// data holds, for each entity, what the world packed, a varint with its entries, and its record. The first and last follow a varint with their length.
	data []byte
}

// stats is what the effects engine had of an entity. Entries is how much of the limit Effects it takes.
type stats struct {
	record  []byte
	entries uint32
}

func (p *parcel) full() bool { return p.entities == parcelEntities || len(p.data) >= parcelBytes }

func (p *parcel) add(packing *ecs.Packing, st stats) {
	for _, l := range packing.Layouts {
		if i, found := slices.BinarySearchFunc(p.layouts, l.Number, byNumber); !found {
			p.layouts = slices.Insert(p.layouts, i, l)
		}
	}
	p.data = appendSized(binary.AppendUvarint(appendSized(p.data, packing.Bytes), uint64(st.entries)), st.record)
	p.entities++
}

func byNumber(l ecs.PackedLayout, number int) int { return cmp.Compare(l.Number, number) }

// standalone returns the layouts as one line of JSON, and then the data.
func (p *parcel) standalone() ([]byte, error) {
	layouts := slices.Clone(p.layouts)
	for i, l := range layouts {
		canonical := *l.Schema
		canonical.Default = slices.Clone(canonical.Default)
		canonical.Canonicalize(canonical.Default)
		layouts[i].Schema = &canonical
	}
	line, err := json.Marshal(layouts)
	return append(append(line, '\n'), p.data...), err
}

func cutLayouts(standalone []byte) (line, data []byte) {
	line, data, _ = bytes.Cut(standalone, []byte{'\n'})
	return line, data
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

func eachInParcel(data []byte, visit func(packed []byte, st stats) error) error {
	if len(data) == 0 {
		return errors.New("a parcel is missing")
	}
	for len(data) > 0 {
		packed, rest, _ := cutSized(data)
		entries, n := binary.Uvarint(rest)
		record, rest, ok := cutSized(rest[max(n, 0):])
		if !ok || n <= 0 || entries > math.MaxUint32 {
			return errors.New("a parcel is cut short")
		}
		if err := visit(packed, stats{record, uint32(entries)}); err != nil {
			return err
		}
		data = rest
	}
	return nil
}

// totals is what is known of all parcels without reading any.
type totals struct {
	// Last is the number of the newest parcel that there has been.
	Last                       uint64
	Parcels, Entities, Entries int64
	Hash                       uint64
}

// count adds an entity, or with a sign of -1 takes it away.
func (t *totals) count(key string, e ecs.Entity, st stats, sign int64) {
	t.Entities += sign
	t.Entries += sign * int64(st.entries)
	t.Hash += uint64(sign) * xxh3.HashSeed(st.record, xxh3.HashStringSeed(key, uint64(e)))
}
