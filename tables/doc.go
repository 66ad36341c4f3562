// Package tables stores ordered maps from keys to rows, both described by a [schema.Shape].
// It knows nothing of systems or transactions: package ecs adds those.
// A program that wants a table uses ecs.Table; this package is for hosts that handle tables as bytes.
//
//   - Describe a table with [NewLayout], and match a party's own shapes to it with [Layout.Link].
//   - A [Link] turns that party's packed keys and rows into stored ones, and back.
//   - Keep stored rows in a [Store], lay [Changes] over one, and read both through a [View].
//   - Carry a store to another layout with [Migrate].
//
// A stored key sorts as its fields do, in order. A stored row is its fixed fields without padding, then for
// each list a uint32 count and its elements without padding. NaNs are spelled alike, so that equal rows have
// equal bytes, in whichever language they were written.
package tables

// Limits on one entry, as it is stored.
const (
	MaxKeyBytes = 1 << 10
	MaxRowBytes = 1 << 20
)

// MaxPackedBytes bounds a packed row. A language's padding makes it larger than the stored one, but by less than this allows.
const MaxPackedBytes = 16 * MaxRowBytes

// rowOverhead is about what a store needs to find an entry.
const rowOverhead = 128

// Weight returns the memory that an entry takes.
func Weight(key string, row []byte) int64 { return int64(len(key) + len(row) + rowOverhead) }
