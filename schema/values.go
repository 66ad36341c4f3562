package schema

import (
	"bytes"
	"strconv"
	"unicode/utf8"
	"unsafe"
)

// Entity is a handle: a slot index in the low 32 bits and the slot's
// generation above it. A handle to a removed entity never reaches another.
type Entity uint64

// Nobody is the zero Entity. It names no entity.
const Nobody Entity = 0

// ProvisionalBit marks the handle of an entity whose spawn has not landed yet.
const ProvisionalBit Entity = 1 << 63

// Index returns the slot. Slots are dense and reused, so they suit side tables.
func (e Entity) Index() uint32 { return uint32(e) }

// Generation tells apart the entities that have used one slot. It starts at 1.
func (e Entity) Generation() uint32 { return uint32(e >> 32) }

// Provisional reports whether e stands for a spawn that has not landed yet.
func (e Entity) Provisional() bool { return e&ProvisionalBit != 0 }

func (e Entity) String() string {
	index := strconv.FormatUint(uint64(e.Index()), 10)
	switch {
	case e == Nobody:
		return "nobody"
	case e.Provisional():
		return "new#" + index
	}
	return index + "v" + strconv.FormatUint(uint64(e.Generation()), 10)
}

// Asset refers to an effect, stat, tag or other asset by the 64-bit FNV-1a
// hash of its id, so it means the same whichever mods are loaded. Zero is none.
type Asset uint64

// AssetOf returns the reference to the asset with this id, or zero for "".
func AssetOf(id string) Asset {
	if id == "" {
		return 0
	}
	hash := Asset(14695981039346656037)
	for i := range len(id) {
		hash = (hash ^ Asset(id[i])) * 1099511628211
	}
	return hash
}

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// TextBytes lists the capacities that a [Text] can have.
type TextBytes interface {
	[8]byte | [16]byte | [32]byte | [64]byte | [128]byte | [256]byte
}

// Text is a bounded string: UTF-8, padded with zero bytes.
type Text[B TextBytes] struct{ data B }

// TextOf returns as many whole characters of s as fit.
func TextOf[B TextBytes](s string) (t Text[B]) {
	t.Set(s)
	return t
}

// Set stores as many whole characters of s as fit.
func (t *Text[B]) Set(s string) {
	field := Bytes(&t.data)
	clear(field[copy(field, s):])
	cleanText(field)
}

func (t Text[B]) String() string { return string(trimText(Bytes(&t.data))) }

// Asset returns the reference to the asset whose id is this text.
func (t Text[B]) Asset() Asset { return AssetOf(string(trimText(Bytes(&t.data)))) }

func (Text[B]) isText() {}

func trimText(field []byte) []byte {
	text, _, _ := bytes.Cut(field, []byte{0})
	return text
}

// cleanText zeroes everything from the first zero byte or broken character on.
func cleanText(field []byte) {
	end := 0
	for end < len(field) && field[end] != 0 {
		r, width := utf8.DecodeRune(field[end:])
		if r == utf8.RuneError && width == 1 {
			break
		}
		end += width
	}
	clear(field[end:])
}

// Bytes returns the memory of *value, which must hold no pointers.
func Bytes[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// SliceBytes returns the memory of values, which must hold no pointers.
func SliceBytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(*new(T)))
}
