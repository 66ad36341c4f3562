package tables

import (
	"unsafe"

	"github.com/tidwall/btree"
	"github.com/zeebo/xxh3"
)

// Store holds a table's stored entries. Its zero value is empty. It may be read concurrently.
type Store struct {
	// Both have every entry: the first finds one in constant time, and the second keeps the order and is copied on write.
	byKey   index
	ordered tree
	// epoch counts snapshots. An entry of this epoch is in none, so it may be overwritten.
	epoch  uint64
	weight int64
	writes uint64
	// sum is kept up once it has been asked for.
	sum     uint64
	summing bool
}

type tree = btree.Map[string, []byte]

// Text views bytes as a key, for as long as they do not change.
func Text(key []byte) string { return unsafe.String(unsafe.SliceData(key), len(key)) }

// Len counts the entries.
func (s *Store) Len() int { return s.byKey.count }

// Weight is the sum of every entry's [Weight].
func (s *Store) Weight() int64 { return s.weight }

// Writes counts the calls of [Store.Put]. While it stays the same, so do the entries.
func (s *Store) Writes() uint64 { return s.writes }

// Get returns a row, or nil. It must not be written, and lasts until the store next changes.
func (s *Store) Get(key string) []byte { return s.byKey.get(key).row() }

// Put stores a copy of the entry, or deletes it if row is nil.
func (s *Store) Put(key string, row []byte) {
	old := s.byKey.get(key)
	s.writes++
	s.count(key, old.row(), -1)
	s.count(key, row, 1)
	switch {
	case row == nil && old == nil:
	case row == nil:
		s.byKey.delete(key)
		s.ordered.Delete(key)
	case old != nil && len(old.row()) == len(row) && old.epoch == s.epoch:
		copy(old.row(), row)
	default:
		e := newEntry(key, row, s.epoch)
		s.byKey.set(e)
		s.ordered.Set(e.key(), e.row())
	}
}

func (s *Store) count(key string, row []byte, sign int64) {
	if row == nil {
		return
	}
	if s.weight += sign * Weight(key, row); s.summing {
		s.sum += uint64(sign) * xxh3.HashSeed(row, xxh3.HashString(key))
	}
}

// Hash sums up the entries. Only the first call visits them, and it counts as a change.
func (s *Store) Hash() uint64 {
	if !s.summing {
		s.summing, s.weight = true, 0
		for key, row := range s.All {
			s.count(key, row, 1)
		}
	}
	return s.sum
}

// All yields the entries in order.
func (s *Store) All(yield func(key string, row []byte) bool) { s.ordered.Scan(yield) }

// Snapshot is a store as it once stood. Its zero value is empty. It may be read while the store changes.
type Snapshot struct{ entries tree }

// Snapshot takes constant time, and counts as a change.
func (s *Store) Snapshot() *Snapshot {
	s.epoch++
	return &Snapshot{*s.ordered.Copy()}
}

// All yields the entries in order.
func (s *Snapshot) All(yield func(key string, row []byte) bool) { s.entries.Scan(yield) }
