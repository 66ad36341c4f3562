package ecs

import "fmt"

// checkRoom keeps a small image from asking for much memory, through values that it counts
// but does not hold, or through many types in many archetypes. See [RestoreOptions.Room].
func (r *restoration) checkRoom(room int64) error {
	x := &r.image.index
	// The host's own types are as large as it likes. Those that nobody declares today count together, under nil.
	asked := map[*Owner]float64{}
	ask := func(typ *Type, count, bytes int) {
		if r.typesByName[typ.name] != typ {
			asked[nil] += float64(count) * float64(bytes)
		} else if typ.owner.limited() {
			asked[typ.owner] += float64(count) * float64(bytes)
		}
	}
	lastTable := map[*Type]int{}
	for i, t := range x.Tables {
		var last *Type
		for _, number := range t.Types {
			typ := r.types[number]
			held, _ := x.Types[number].sizes()
			ask(typ, t.Rows, int(typ.size)-held)
			if lastTable[typ] = i; last == nil || typ.id > last.id {
				last = typ
			}
		}
		if last != nil {
			ask(last, last.id, 2) // table.index
		}
	}
	for typ, tables := range lastTable {
		ask(typ, tables, 8) // Type.columns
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
			ask(r.types[l.Type], l.Values, bytes)
		} else {
			asked[nil] += float64(l.Values) * float64(bytes)
		}
	}
	for _, bytes := range asked {
		if room > 0 && bytes > float64(room) {
			return fmt.Errorf("the saved entities ask for over %d bytes more than the save holds; if it is sound, raise the limit StorageBytes", room)
		}
	}
	return nil
}
