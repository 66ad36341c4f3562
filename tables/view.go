package tables

// Changes holds writes that have not reached a store. Its zero value is empty.
type Changes struct {
	// rows holds nil for an entry that is deleted.
	rows map[string][]byte
	// ordered repeats rows, once something has scanned them.
	ordered *tree
	// growth is how many entries they add to what is below them.
	growth int
}

// Reset forgets the writes, and keeps their room.
func (c *Changes) Reset() {
	clear(c.rows)
	c.ordered, c.growth = nil, 0
}

func (c *Changes) set(key string, row []byte) {
	if c.rows == nil {
		c.rows = map[string][]byte{}
	}
	if c.rows[key] = row; c.ordered != nil {
		c.ordered.Set(key, row)
	}
}

func (c *Changes) inOrder() *tree {
	if c.ordered == nil {
		c.ordered = &tree{}
		for key, row := range c.rows {
			c.ordered.Set(key, row)
		}
	}
	return c.ordered
}

// View is a store as it will be once some changes have reached it. One with layers is not for concurrent use.
type View struct {
	Store *Store
	// Layers holds the changes, newest first. Any may be nil.
	Layers [2]*Changes
}

// Get returns a row, or nil.
func (v View) Get(key string) []byte {
	if row, written := v.written(key); written {
		return row
	}
	return v.Store.Get(key)
}

// GroupSize is the most keys for [View.GetGroup].
const GroupSize = 32

// GetGroup sets the first rows to those of the keys. In a large table it is faster than a [View.Get] for each.
func (v View) GetGroup(keys []string, rows [][]byte) {
	v.Store.byKey.getGroup(keys, rows)
	for i := 0; i < len(keys) && v.Layers != ([2]*Changes{}); i++ {
		if row, written := v.written(keys[i]); written {
			rows[i] = row
		}
	}
}

func (v View) written(key string) ([]byte, bool) {
	for _, layer := range v.Layers {
		if layer == nil {
			continue
		}
		if row, written := layer.rows[key]; written {
			return row, true
		}
	}
	return nil, false
}

// Put adds a change to the newest layer, which keeps key and row. A nil row deletes.
func (v View) Put(key string, row []byte) {
	newest := v.Layers[0]
	if v.Get(key) != nil {
		newest.growth--
	}
	if row != nil {
		newest.growth++
	}
	newest.set(key, row)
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
			cursors = append(cursors, newCursor(layer.inOrder(), r))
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
