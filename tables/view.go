package tables

// Changes holds writes that have not reached a store. Its zero value is empty.
type Changes struct {
	// rows holds nil for an entry that is deleted.
	rows tree
	// growth is how many entries they add to what is below them.
	growth int
}

// Len counts the keys that have been written.
func (c *Changes) Len() int { return c.rows.Len() }

// View is a store as it will be once some changes have reached it.
type View struct {
	Store *Store
	// Layers holds the changes, newest first. Any may be nil.
	Layers [2]*Changes
}

// Get returns a row, or nil.
func (v View) Get(key string) []byte {
	for _, layer := range v.Layers {
		if layer == nil {
			continue
		}
		if row, written := layer.rows.Get(key); written {
			return row
		}
	}
	return v.Store.Get(key)
}

// Put adds a change to the newest layer, which keeps key and row. A nil row deletes. It returns the row that was there.
func (v View) Put(key string, row []byte) (before []byte) {
	newest := v.Layers[0]
	if before = v.Get(key); before != nil {
		newest.growth--
	}
	if row != nil {
		newest.growth++
	}
	newest.rows.Set(key, row)
	return before
}

// Len counts the entries.
func (v View) Len() int {
	count := v.Store.Len()
	for _, layer := range v.Layers {
		if layer != nil {
			count += layer.growth
		}
	}
	return count
}

// Range is a stretch of a table, and the direction in which to walk it.
type Range struct {
	// Prefix is what every stored key in it starts with.
	Prefix string
	// After, unless it is empty, is a key. The walk starts with the one that would follow it.
	After   string
	Reverse bool
}

// Scan yields the entries of a range. For each that a layer has deleted it yields a nil row, as skipping those is work too.
func (v View) Scan(r Range, yield func(key string, row []byte) bool) {
	var room [1 + len(v.Layers)]cursor
	cursors := room[:0]
	for _, layer := range v.Layers {
		if layer != nil {
			cursors = append(cursors, newCursor(&layer.rows, r))
		}
	}
	cursors = append(cursors, newCursor(&v.Store.ordered, r))
	for {
		var first *cursor
		for i := range cursors {
			if c := &cursors[i]; c.valid && (first == nil || r.precedes(c.Key(), first.Key())) {
				first = c
			}
		}
		if first == nil {
			return
		}
		key := first.Key()
		if !yield(key, first.Value()) {
			return
		}
		for i := range cursors {
			if c := &cursors[i]; c.valid && c.Key() == key {
				c.advance(r)
			}
		}
	}
}

func (r Range) precedes(a, b string) bool {
	if r.Reverse {
		return a > b
	}
	return a < b
}
