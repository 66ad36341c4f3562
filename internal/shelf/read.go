package shelf

import (
	"errors"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/stored"
)

// Entity is a shelved entity as it was packed, whatever has become of its types since.
type Entity struct {
	Entity ecs.Entity
	// Values are its components, and then the delayed events that wait for it.
	Values []ecs.PackedValue
	// Stats is nil unless it is Living.
	Stats *effects.Record
}

// maxPadding bounds what the rows of a parcel take beyond its own bytes, which leave their padding out.
const maxPadding = 64 << 20

// ReadParcel reads a parcel as a save holds it, and trusts none of it.
func ReadParcel(standalone []byte) (entities []Entity, err error) {
	line, data := cutLayouts(standalone)
	var layouts []ecs.PackedLayout
	if stored.Unmarshal(line, &layouts) != nil || slices.ContainsFunc(layouts, func(l ecs.PackedLayout) bool { return stored.CheckSchema(l.Schema) != nil }) {
		return nil, errors.New("the schemas of a parcel are malformed")
	}
	room := len(data) + maxPadding
	find := func(number int) (ecs.PackedLayout, bool) {
		if i, found := slices.BinarySearchFunc(layouts, number, byNumber); found {
			room -= layouts[i].Schema.Size
			return layouts[i], room >= 0
		}
		return ecs.PackedLayout{}, false
	}
	err = eachInParcel(data, func(packed []byte, st stats) (err error) {
		if len(entities) == parcelEntities {
			return errors.New("a parcel has too many entities")
		}
		var e Entity
		if e.Entity, e.Values, err = ecs.DescribePacked(packed, find); err == nil && len(st.record) > 0 {
			e.Stats = new(effects.Record)
			*e.Stats, err = effects.DescribeRecord(st.record)
		}
		entities = append(entities, e)
		return err
	})
	return entities, err
}

// EachSaved shows visit all the entities of a saved shelf, a parcel in memory at a time, until it fails.
func EachSaved(r save.Reader, visit func(key string, e Entity) error) error {
	keys, err := r.Keys(parcelPrefix)
	if err != nil {
		return err
	}
	for _, saved := range keys {
		value, err := r.Get(saved)
		if err != nil {
			return err
		}
		key, _, badKey := parseSavedKey(saved)
		entities, badValue := ReadParcel(value)
		if err := errors.Join(badKey, badValue); err != nil {
			return save.Damaged("of the entities under %q, %w", key, err)
		}
		for _, e := range entities {
			if err := visit(key, e); err != nil {
				return err
			}
		}
	}
	return nil
}
