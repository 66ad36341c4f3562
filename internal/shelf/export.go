package shelf

import (
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
)

// Export copies, for another world, the first entity that a key holds, and its record of stats and effects. It changes nothing.
func (s *Shelf) Export(key string) (values []ecs.PackedValue, record []byte, err error) {
	items, err := s.open(key, s.numbers[key])
	if len(items) == 0 {
		return nil, nil, err
	}
	return items[0].Export(), items[0].record, nil
}

// Import adds an entity from another world to what a key holds. The record must be valid, or empty.
func (s *Shelf) Import(key string, in *ecs.Import, record []byte) {
	st := stats{record: record}
	if r, err := effects.DescribeRecord(record); err == nil {
		st.entries = uint32(len(r.Effects) + len(r.Modifiers) + len(r.Stats) + len(r.Tags))
	}
	var open parcel
	s.add(&open, key, s.world.PackImport(in), st)
	s.keep(open)
}

// Drop removes what a key holds for good, and tells no observer. After an error, nothing has changed.
func (s *Shelf) Drop(key string) error {
	items, err := s.open(key, s.numbers[key])
	if err != nil {
		return err
	}
	for _, it := range items {
		s.world.Discard(it.PackedEntity)
		s.count(key, it.Entity, it.stats, -1)
	}
	s.forget(key, len(s.numbers[key]))
	return nil
}
