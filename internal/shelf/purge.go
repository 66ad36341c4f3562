package shelf

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/tags"
)

// Strip rewrites the parcels that hold values of types which the world has purged, or dormant effects
// and stats that are chosen. It reads every parcel, and returns how many of the latter it dropped.
func (s *Shelf) Strip(chosen func(kind tags.Kind, id string) bool) (dropped int, err error) {
	err = s.rewrite(func(items []item) (_ []item, changed bool, err error) {
		for i := range items {
			it := &items[i]
			record, n, err := s.living.PurgeRecord(it.record, chosen)
			if err != nil {
				return nil, false, err
			}
			changed = changed || it.HasPurged() || n > 0
			it.stats, dropped = stats{record, it.entries - min(it.entries, uint32(n))}, dropped+n
		}
		return items, changed, nil
	})
	return dropped, err
}

// Discard removes the chosen entities for good. It reads every parcel.
func (s *Shelf) Discard(chosen map[ecs.Entity]bool) error {
	return s.rewrite(func(items []item) (kept []item, changed bool, _ error) {
		for _, it := range items {
			if chosen[it.Entity] {
				s.world.Discard(it.PackedEntity)
			} else {
				kept = append(kept, it)
			}
		}
		return kept, len(kept) < len(items), nil
	})
}

// rewrite shows edit a copy of each key's entities, and packs what it returns afresh if it has changed any.
func (s *Shelf) rewrite(edit func([]item) (edited []item, changed bool, err error)) error {
	for _, key := range s.Keys() {
		items, err := s.open(key, s.numbers[key])
		if err != nil {
			return err
		}
		edited, changed, err := edit(slices.Clone(items))
		if err != nil {
			return err
		}
		if !changed {
			continue
		}
		for _, it := range items {
			s.count(key, it.Entity, it.stats, -1)
		}
		s.forget(key, len(s.numbers[key]))
		var open parcel
		for _, it := range edited {
			s.add(&open, key, s.world.Repack(it.PackedEntity), it.stats)
		}
		s.keep(open)
	}
	return nil
}
