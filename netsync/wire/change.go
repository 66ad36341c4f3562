package wire

import "slices"

// Differ writes and reads the changes of states. It holds only scratch space.
type Differ struct {
	*Catalog
	// OnValues, unless it is nil, is told of each change just before its values are written, at this bit of the writer.
	OnValues func(at int, s *State, values []int64)
	// removed holds places among the old parts, and added among the new.
	removed, added []int
	addedTypes     []*Type
	reshaped       State
}

// WriteCells writes the change that gives s these values, and makes it. If nothing differs, it writes nothing and
// returns false. The state may be just the first parts of an entity, if no cell after them is moving.
func (d *Differ) WriteCells(w *Writer, s *State, values []int64) bool {
	changed, started := compare(s, values)
	if changed {
		w.Number(uint64(2 * started))
		d.writeValues(w, s, values, started)
	}
	return changed
}

// compare also counts the cells that change and were not moving.
func compare(s *State, values []int64) (changed bool, started int) {
	was, speeds := s.Values[:len(values)], s.Speeds[:len(values)]
	var differences int64
	for i, now := range values {
		difference, speed := now^was[i], speeds[i]
		differences |= difference
		started += int(uint64((difference|-difference)&^(speed|-speed)) >> 63)
	}
	return differences != 0, started
}

// writeValues writes the cells that start to change, and then those that were moving.
func (d *Differ) writeValues(w *Writer, s *State, values []int64, started int) {
	if d.OnValues != nil {
		d.OnValues(w.Len(), s, values)
	}
	was, speeds := s.Values[:len(values)], s.Speeds[:len(values)]
	at, next := cursor{parts: s.Parts}, 0
	for i := 0; started > 0; i++ {
		if speeds[i] != 0 || values[i] == was[i] {
			continue
		}
		how := at.coding(i)
		w.Number(uint64(i - next))
		if d.writeCell(w, how, was[i], values[i]); how != asMotion {
			was[i] = values[i]
		}
		next, started = i+1, started-1
	}
	writeMotion(w, values, was, speeds)
}

// writeMotion gathers small numbers in a register. It takes no branch on which cells start to move: that is too irregular to predict.
func writeMotion(w *Writer, values, was, speeds []int64) {
	was, speeds = was[:len(values)], speeds[:len(values)]
	for i := 0; i < len(values); {
		var gathered, used, large uint64
		for ; i < len(values) && used < 48; i++ {
			speed, before := values[i]-was[i], speeds[i]
			if speed|before == 0 {
				continue
			}
			moving := uint64((before | -before) >> 63)
			n := zigzag(speed-before) & moving
			if was[i], speeds[i] = values[i], speed; n >= uint64(len(smallNumbers)) {
				large, i = n, i+1
				break
			}
			gathered, used = gathered|uint64(smallNumbers[n].code)&moving<<(used&63), used+uint64(smallNumbers[n].length)&moving
		}
		if w.Bits(gathered, uint(used)); large != 0 {
			w.Number(large)
		}
	}
}

// WriteChange is [Differ.WriteCells] for a next state that may have other parts.
func (d *Differ) WriteChange(w *Writer, s, next *State) bool {
	if d.matchParts(s, next); len(d.removed)+len(d.added) == 0 {
		return d.WriteCells(w, s, next.Values)
	}
	d.reshape(s)
	_, started := compare(s, next.Values)
	w.Number(uint64(2*started + 1))
	writePlaces(w, d.removed)
	writePlaces(w, d.added)
	for _, t := range d.addedTypes {
		w.Number(uint64(t.Number))
	}
	d.writeValues(w, s, next.Values, started)
	return true
}

// matchParts keeps the parts that both states have in the same order.
func (d *Differ) matchParts(s, next *State) {
	d.removed, d.added, d.addedTypes = d.removed[:0], d.added[:0], d.addedTypes[:0]
	old, oldCell, nextCell := 0, 0, 0
	for place, t := range next.Parts {
		found, cell := old, oldCell
		for ; found < len(s.Parts) && (s.Parts[found] != t || t.Role == Entry && s.Values[cell] != next.Values[nextCell]); found++ {
			cell += s.Parts[found].Cells()
		}
		if nextCell += t.Cells(); found == len(s.Parts) {
			d.added, d.addedTypes = append(d.added, place), append(d.addedTypes, t)
			continue
		}
		for ; old < found; old++ {
			d.removed = append(d.removed, old)
		}
		old, oldCell = found+1, cell+t.Cells()
	}
	for ; old < len(s.Parts); old++ {
		d.removed = append(d.removed, old)
	}
}

// reshape removes and adds parts. New ones have cells of zero.
func (d *Differ) reshape(s *State) {
	to, removed, added := &d.reshaped, d.removed, 0
	to.Reset()
	add := func() {
		for ; added < len(d.added) && d.added[added] == len(to.Parts); added++ {
			to.Append(d.addedTypes[added])
		}
	}
	cell := 0
	for place, t := range s.Parts {
		if len(removed) > 0 && removed[0] == place {
			removed = removed[1:]
		} else {
			add()
			copy(to.Append(t), s.Values[cell:])
			copy(to.Speeds[len(to.Speeds)-t.Cells():], s.Speeds[cell:])
		}
		cell += t.Cells()
	}
	add()
	s.Set(to)
}

func writePlaces(w *Writer, places []int) {
	w.Number(uint64(len(places)))
	next := 0
	for _, place := range places {
		w.Number(uint64(place - next))
		next = place + 1
	}
}

func readPlaces(r *Reader, places []int, count, limit int) []int {
	for next := 0; len(places) < count && r.Err() == nil; next++ {
		next += r.Below(limit - next)
		places = append(places, next)
	}
	return places
}

// ReadChange makes the change that [Differ.WriteChange] wrote. After an error, s is of no use.
func (d *Differ) ReadChange(r *Reader, s *State) {
	header := r.Number()
	if header&1 != 0 {
		d.readReshaping(r, s)
	}
	moving := d.removed[:0]
	for i, speed := range s.Speeds {
		if speed != 0 {
			moving = append(moving, i)
		}
	}
	d.removed = moving
	at, next := cursor{parts: s.Parts}, 0
	for range header / 2 {
		i := next + r.Below(len(s.Values)-next)
		if r.Err() != nil {
			return
		}
		how, was := at.coding(i), s.Values[i]
		if s.Values[i] = d.readCell(r, how, was); how == asMotion {
			s.Speeds[i] = s.Values[i] - was
		}
		next = i + 1
	}
	for _, i := range moving {
		s.Speeds[i] += r.Signed()
		s.Values[i] += s.Speeds[i]
	}
}

func (d *Differ) readReshaping(r *Reader, s *State) {
	d.removed = readPlaces(r, d.removed[:0], r.Count(), len(s.Parts))
	count := r.Count()
	d.added = readPlaces(r, d.added[:0], count, len(s.Parts)-len(d.removed)+count)
	d.addedTypes = slices.Grow(d.addedTypes[:0], len(d.added))
	size := len(s.Values) + len(s.Parts)
	for range d.added {
		if t := d.readType(r); t != nil {
			d.addedTypes, size = append(d.addedTypes, t), size+1+t.Cells()
		}
	}
	if size > maxStateCells {
		r.Fail(errTooLarge)
	}
	if r.Err() == nil {
		d.reshape(s)
	}
}
