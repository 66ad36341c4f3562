package ecs

import "fmt"

// checkRoom keeps a small image from asking for much memory, through values that it counts
// but does not hold, or through many types in many archetypes. See [RestoreOptions.Room].
func (r *restoration) checkRoom(room int64) error {
	x := &r.image.index
	// Indexes count apart, as an owner's values alone may fill its limit.
	values, indexes := demand{}, demand{}
	// The host's present types are as large as it likes. Its former ones count with those of absent owners, under nil.
	ask := func(of demand, typ *Type, count, bytes int) {
		if typ.owner.limited() && typ.owner.id < r.present {
			of[typ.owner] += float64(count) * float64(bytes)
		} else if r.typesByName[typ.name] != typ {
			of[nil] += float64(count) * float64(bytes)
		}
	}
	lastTable := map[*Type]int{}
	for i, t := range x.Tables {
		var last *Type
		for _, number := range t.Types {
			typ := r.types[number]
			held, _ := x.Types[number].sizes()
			ask(values, typ, t.Rows, int(typ.size)-held)
			if lastTable[typ] = i; last == nil || typ.id > last.id {
				last = typ
			}
		}
		if last != nil {
			ask(indexes, last, last.id, 2) // table.index
		}
	}
	for typ, tables := range lastTable {
		ask(indexes, typ, tables, 8) // Type.columns
	}
	for _, l := range x.Layouts {
		bytes := l.Schema.Size
		if l.Type >= 0 {
			bytes = max(bytes, int(r.types[l.Type].size))
		}
		for _, f := range l.Schema.Fields {
			bytes -= f.Size()
		}
		if l.Type >= 0 {
			ask(values, r.types[l.Type], l.Values, bytes)
		} else {
			values[nil] += float64(l.Values) * float64(bytes)
		}
	}
	if room > 0 && (values.passes(room) || indexes.passes(room)) {
		return fmt.Errorf("the saved entities ask for over %d bytes more than the save holds; if it is sound, raise the limit StorageBytes", room)
	}
	return nil
}

// demand is bytes by owner.
type demand map[*Owner]float64

func (d demand) passes(room int64) bool {
	for _, bytes := range d {
		if bytes > float64(room) {
			return true
		}
	}
	return false
}
