package tables

import (
	"unsafe"

	"github.com/tidwall/btree"
	"github.com/zeebo/xxh3"
)

// Store holds a table's stored entries. Its zero value is empty. It may be read concurrently.
type Store struct {
	// Both have every entry: the first finds one in constant time, and the second keeps the order and is copied on write.
	byKey   map[string]entry
	ordered tree
	// epoch counts snapshots. An entry of this epoch is in none, so it may be overwritten.
	epoch  uint64
	weight int64
	writes uint64
	// peak is the most entries that byKey has held.
	peak int
	// sum is kept up once it has been asked for.
	sum     uint64
	summing bool
}

type tree = btree.Map[string, []byte]

type entry struct {
	row   []byte
	epoch uint64
}

// Text views bytes as a key, for as long as they do not change.
func Text(key []byte) string { return unsafe.String(unsafe.SliceData(key), len(key)) }

// Len counts the entries.
func (s *Store) Len() int { return len(s.byKey) }

// Weight is the sum of every entry's [Weight].
func (s *Store) Weight() int64 { return s.weight }

// Writes counts the calls of [Store.Put]. While it stays the same, so do the entries.
func (s *Store) Writes() uint64 { return s.writes }

// Get returns a row, or nil. It must not be written, and lasts until the store next changes.
func (s *Store) Get(key string) []byte { return s.byKey[key].row }

// Put stores a copy of the entry, or deletes it if row is nil.
func (s *Store) Put(key string, row []byte) {
	old := s.byKey[key]
	s.writes++
	s.count(key, old.row, -1)
	s.count(key, row, 1)
	switch {
	case row == nil:
		s.delete(key)
	case old.row != nil && len(old.row) == len(row) && old.epoch == s.epoch:
		copy(old.row, row)
	default:
		// One allocation keeps the row beside the key that a look-up has just compared.
		both := append(append(make([]byte, 0, len(key)+len(row)), key...), row...)
		key, row = Text(both[:len(key)]), both[len(key):]
		if s.byKey == nil {
			s.byKey = map[string]entry{}
		}
		s.byKey[key] = entry{row, s.epoch}
		s.ordered.Set(key, row)
		s.peak = max(s.peak, len(s.byKey))
	}
}

func (s *Store) delete(key string) {
	delete(s.byKey, key)
	s.ordered.Delete(key)
	// A map never shrinks, so tables that were filled in turn would each keep their full size.
	if s.peak > 8*len(s.byKey)+256 {
		smaller := make(map[string]entry, len(s.byKey))
		for key, e := range s.byKey { //nolint:modernize // maps.Clone keeps the size
			smaller[key] = e
		}
		s.byKey, s.peak = smaller, len(smaller)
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
