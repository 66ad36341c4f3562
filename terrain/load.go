package terrain

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Store keeps the changed columns that are not loaded, as bytes that name types by id.
// A World calls it only from Reserve, Load, Unload and Restore, never from a look-up.
type Store interface {
	// Get returns what was last put, or nil. The column stays in the store.
	Get(ColumnPos) ([]byte, error)
	// Put may keep data.
	Put(pos ColumnPos, data []byte) error
}

// MemoryStore is a [Store] in memory. Its zero value is empty.
type MemoryStore struct {
	columns map[ColumnPos][]byte
	bytes   int64
}

// Get implements [Store].
func (s *MemoryStore) Get(pos ColumnPos) ([]byte, error) { return s.columns[pos], nil }

// Put implements [Store].
func (s *MemoryStore) Put(pos ColumnPos, data []byte) error {
	const overhead = 64
	if s.columns == nil {
		s.columns = map[ColumnPos][]byte{}
	}
	if s.columns[pos] == nil {
		s.bytes += overhead
	}
	s.bytes += int64(len(data) - len(s.columns[pos]))
	s.columns[pos] = data
	return nil
}

// SetStore replaces the store. Call it before any changed column has unloaded.
func (w *World) SetStore(store Store) { w.store = store }

// Watch has hook told of each column that [World.Load] has loaded, and of each that [World.Unload] has unloaded.
func (w *World) Watch(hook func(pos ColumnPos, loaded bool)) { w.watchers = append(w.watchers, hook) }

func (w *World) tell(pos ColumnPos, loaded bool) {
	for _, hook := range w.watchers {
		hook(pos, loaded)
	}
}

const maxReserved = 32

// Reserve is [World.Load] for a world that may never look at its terrain: a few columns that
// the store lacks count as loaded at once, but are made only when something first touches any.
func (w *World) Reserve(columns []ColumnPos) error {
	var stored []ColumnPos
	for _, pos := range columns {
		if w.IsLoaded(pos) || !pos.Valid() {
			continue
		}
		if data, err := w.store.Get(pos); data != nil || err != nil {
			stored = append(stored, pos)
			continue
		}
		w.reserved = append(w.reserved, pos)
		w.asleep.Store(true)
		w.tell(pos, true)
	}
	// The first touch may be a mod's look-up, which must not take long.
	if len(w.reserved) > maxReserved {
		w.wake()
	}
	return w.Load(stored, nil)
}

func (w *World) wake() {
	if w.asleep.Load() {
		w.makeReserved()
	}
}

func (w *World) makeReserved() {
	w.waking.Lock()
	defer w.waking.Unlock()
	work := w.lighting.work // when this happens must not show
	for _, pos := range w.reserved {
		w.light(w.insert(w.generate(pos)))
	}
	w.reserved, w.lighting.work = nil, work
	w.asleep.Store(false)
}

func (w *World) generate(pos ColumnPos) *Column {
	if w.generator == nil {
		return (&Generator{}).generate(pos, 0, &w.types)
	}
	return w.generator.generate(pos, w.seed, &w.types)
}

func (w *World) insert(c *Column) *Column {
	w.columns[c.pos] = c
	w.bytes += int64(c.bytes())
	w.touch(c)
	return c
}

// Load brings in columns from the store, or else from the generator. If shape is not nil it is
// shown the generated ones before they are lit, and may build on them with [World.Shape].
// A column that the store fails to give stays unloaded, so that nothing overwrites it.
func (w *World) Load(columns []ColumnPos, shape func(generated []ColumnPos)) (err error) {
	var loaded, generated []ColumnPos
	for _, pos := range columns {
		if !pos.Valid() || w.Column(pos) != nil {
			continue
		}
		c, failure := w.fetch(pos)
		switch {
		case failure != nil:
			err = errors.Join(err, fmt.Errorf("cannot load the terrain at column %d, %d: %w", pos.X, pos.Z, failure))
			continue
		case c == nil:
			c, generated = w.generate(pos), append(generated, pos)
		default:
			w.storedHash -= c.sum()
		}
		loaded = append(loaded, w.insert(c).pos)
	}
	if shape != nil && len(generated) > 0 {
		shape(generated)
	}
	for _, pos := range loaded {
		w.tidy(w.columns[pos])
		w.lightNew(w.columns[pos])
	}
	for _, pos := range loaded {
		w.tell(pos, true)
	}
	return err
}

func (w *World) tidy(c *Column) {
	w.bytes -= int64(c.bytes())
	for i := range c.chunks {
		c.chunks[i].cells = c.chunks[i].cells.tidied()
	}
	w.bytes += int64(c.bytes())
}

func (w *World) fetch(pos ColumnPos) (*Column, error) {
	data, err := w.store.Get(pos)
	if data == nil || err != nil {
		return nil, err
	}
	return decodeColumn(pos, data, &w.types)
}

// Unload takes a column out, and puts it in the store if it has changed. If the store fails, it stays loaded.
// A mirror only forgets it, and never fails.
func (w *World) Unload(pos ColumnPos) error {
	c := w.Column(pos)
	if c == nil {
		return nil
	}
	if w.generator != nil && c.changed {
		if c.unsaved {
			if err := w.store.Put(pos, w.freeze(c).Encode()); err != nil {
				return fmt.Errorf("cannot store the terrain at column %d, %d: %w", pos.X, pos.Z, err)
			}
		}
		w.storedHash += c.sum()
	}
	w.remove(c)
	w.tell(pos, false)
	return nil
}

func (w *World) remove(c *Column) {
	if w.generator == nil {
		c.unlink() // the column still shines on its neighbours in the world that is mirrored
	} else {
		w.unlight(c)
	}
	if c.resend {
		w.changes.resends = slices.DeleteFunc(w.changes.resends, func(pos ColumnPos) bool { return pos == c.pos })
	}
	w.bytes -= int64(c.bytes())
	delete(w.columns, c.pos)
}

// SetGenerator replaces the generator. If it differs, the loaded columns that have not changed are made again.
func (w *World) SetGenerator(g *Generator) {
	if reflect.DeepEqual(g, w.generator) {
		return
	}
	w.generator = g
	unchanged := slices.DeleteFunc(w.sorted(), (*Column).Changed)
	for _, c := range unchanged {
		w.remove(c)
	}
	for _, old := range unchanged {
		c := w.insert(w.generate(old.pos))
		w.lightNew(c)
		w.changes.resend(c)
	}
}
