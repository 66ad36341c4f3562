// Package shelf keeps entities that are out of the world, such as offline players and those
// of unloaded chunks, under keys. It is part of the world's state: it is hashed, saved, and migrates.
//
// What is put on it becomes a parcel, whose bytes never change and whose number is never used
// again. So a save only adds and deletes parcels, and what is read back from one cannot be stale.
// A saved parcel stands alone: it starts with the schemas of its values, and [ReadParcel] needs no world.
package shelf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/save"
)

// Shelf is for use between ticks or in a phase.
type Shelf struct {
	world  *ecs.World
	living *living.Binding

	// numbers lists each key's parcels, the oldest first.
	numbers map[string][]uint64
	totals  totals
	// unsaved holds the parcels that no save has committed, by number.
	unsaved map[uint64]parcel

	// saved reads the others. It is nil in a world with no save.
	saved save.Reader
	// captured is the last number that a save may hold, and taken lists those that it must delete.
	captured uint64
	taken    []string
}

// New returns an empty shelf.
func New(world *ecs.World, living *living.Binding) *Shelf {
	return &Shelf{world: world, living: living, numbers: map[string][]uint64{}, unsaved: map[uint64]parcel{}}
}

// Has reports whether anything is kept under the key. It reads no file.
func (s *Shelf) Has(key string) bool { return len(s.numbers[key]) > 0 }

// Keys lists the keys in order.
func (s *Shelf) Keys() []string { return slices.Sorted(maps.Keys(s.numbers)) }

// Len counts the entities on the shelf.
func (s *Shelf) Len() int { return int(s.totals.Entities) }

// Hash sums up which entity is under which key, and their stats and effects. The world's own hash covers their components.
func (s *Shelf) Hash() uint64 { return s.totals.Hash }

// Put takes entities out of the world with reason Unload, and adds them to what the key holds. Events that are
// waiting are delivered first, and entities that do not exist by then are skipped. See [ecs.World.Pack].
func (s *Shelf) Put(key string, entities ...ecs.Entity) {
	s.putEach(entities, func(ecs.Entity) string { return key })
}

// putEach is [Shelf.Put] for entities with different keys. List those with one key together.
func (s *Shelf) putEach(entities []ecs.Entity, keyOf func(ecs.Entity) string) {
	s.living.Settle()
	var open parcel
	var record []byte
	s.world.Pack(entities, func(p *ecs.Packing) {
		entries := s.living.Engine.Entries(p.Entity)
		record = s.living.Withdraw(record[:0], p.Entity)
		s.add(&open, keyOf(p.Entity), p, stats{record, uint32(entries)})
	})
	s.keep(open)
}

// add puts an entity in the open parcel, or closes that and opens another.
func (s *Shelf) add(open *parcel, key string, p *ecs.Packing, st stats) {
	if key != open.key || open.full() {
		s.keep(*open)
		*open = parcel{key: key}
	}
	open.add(p, st)
	s.count(key, p.Entity, st, 1)
}

func (s *Shelf) count(key string, e ecs.Entity, st stats, sign int64) {
	s.totals.count(key, e, st, sign)
	s.living.Withdrawn = int(s.totals.Entries)
}

func (s *Shelf) keep(p parcel) {
	if p.entities == 0 {
		return
	}
	s.totals.Last++
	s.totals.Parcels++
	p.data = slices.Clone(p.data)
	s.numbers[p.key], s.unsaved[s.totals.Last] = append(s.numbers[p.key], s.totals.Last), p
}

// Take brings back all that the key holds with reason Load, in the order in which it was put and under
// the same handles. Observers hear of it when the world next settles. An error means that the save is
// damaged or cannot be read: then nothing has changed, and the key keeps its entities for a later try.
func (s *Shelf) Take(key string) ([]ecs.Entity, error) { return s.take(key, s.numbers[key]) }

// takeSome is [Shelf.Take] for the key's oldest parcel, which has at most parcelEntities.
func (s *Shelf) takeSome(key string) ([]ecs.Entity, error) {
	numbers := s.numbers[key]
	return s.take(key, numbers[:min(1, len(numbers))])
}

func (s *Shelf) take(key string, numbers []uint64) ([]ecs.Entity, error) {
	items, err := s.open(key, numbers)
	if err != nil {
		return nil, err
	}
	entities := make([]ecs.Entity, len(items))
	for i, it := range items {
		entities[i] = it.Entity
		s.world.Unpack(it.PackedEntity, func(e ecs.Entity) { s.living.Readmit(e, it.record) })
		s.count(key, it.Entity, it.stats, -1)
	}
	s.forget(key, len(numbers))
	return entities, nil
}

// forget drops the key's oldest parcels.
func (s *Shelf) forget(key string, count int) {
	for _, number := range s.numbers[key][:count] {
		if delete(s.unsaved, number); number <= s.captured && s.saved != nil {
			s.taken = append(s.taken, savedKey(key, number))
		}
		s.totals.Parcels--
	}
	if s.numbers[key] = s.numbers[key][count:]; !s.Has(key) {
		delete(s.numbers, key)
	}
}

// item is an entity that is ready to come back.
type item struct {
	*ecs.PackedEntity
	stats
}

// open reads and checks parcels, so that bringing them back cannot fail.
func (s *Shelf) open(key string, numbers []uint64) (items []item, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the entities under %q cannot be read from the save: %w", key, err)
		}
	}()
	seen, reader := map[ecs.Entity]bool{}, s.world.PackedReader()
	for _, number := range numbers {
		data, err := s.read(key, number)
		if err != nil {
			return nil, err
		}
		err = eachInParcel(data, func(packed []byte, st stats) error {
			p, err := reader.Read(packed)
			if err != nil {
				return err
			}
			if seen[p.Entity] {
				return fmt.Errorf("entity %v is there twice", p.Entity)
			}
			items, seen[p.Entity] = append(items, item{p, st}), true
			return s.living.CheckRecord(st.record)
		})
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (s *Shelf) read(key string, number uint64) ([]byte, error) {
	if p, ok := s.unsaved[number]; ok {
		return p.data, nil
	}
	value, err := s.saved.Get(savedKey(key, number))
	_, data := cutLayouts(value)
	return data, err
}
