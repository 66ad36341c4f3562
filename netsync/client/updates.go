package client

import (
	"cmp"
	"errors"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// maxCells bounds the memory that a server can make a client use. An entity counts as entityCells more than it has.
const (
	maxCells    = 1 << 25
	entityCells = 16
)

// EffectNews says what has become of an effect.
type EffectNews uint8

// One update can bring both EffectChanged and EffectCycled.
const (
	EffectAdded EffectNews = iota
	EffectChanged
	// EffectCycled is the cue to show a cycle.
	EffectCycled
	EffectRemoved
)

type entities struct {
	// list is in order of id.
	list  []*Entity
	cells int
	// touched lists those of the last update, if anyone needs to know.
	touched []touch
}

type touch struct {
	*Entity
	effectsBefore []abi.EntityEffects
}

func byID(e *Entity, id schema.Entity) int { return cmp.Compare(e.ID, id) }

func (m *Mirror) find(id schema.Entity) *Entity {
	if i, found := slices.BinarySearchFunc(m.list, id, byID); found {
		return m.list[i]
	}
	return nil
}

func (m *Mirror) readUpdates(r *wire.Reader) error {
	for _, t := range m.touched {
		t.NewSpawn = false
	}
	clear(m.touched)
	m.touched = m.touched[:0]
	m.Tick, m.Acknowledged = r.Number(), r.Number()
	m.readRemovals(r)
	m.readChanges(r)
	m.readFulls(r)
	if err := r.End(); err != nil {
		return err
	}
	if err := m.predict(); err != nil {
		return err
	}
	for _, t := range m.touched {
		m.announce(t)
	}
	return nil
}

// readIDs yields ids in rising order, each written as its distance from the one before.
func readIDs(r *wire.Reader) func(func(schema.Entity) bool) {
	return func(yield func(schema.Entity) bool) {
		next := 0
		for range r.Count() {
			next += r.Below(wire.MaxNetworkID + 1 - next)
			if r.Err() != nil || !yield(schema.Entity(next)) {
				return
			}
			next++
		}
	}
}

func (m *Mirror) readRemovals(r *wire.Reader) {
	var gone []schema.Entity
	for id := range readIDs(r) {
		e := m.Entity(id)
		if e == nil {
			r.Fail(errors.New("it removes an entity that the client does not have"))
			return
		}
		if gone, m.cells = append(gone, id), m.cells-e.size(); m.Removed != nil {
			m.Removed(e)
		}
	}
	if gone == nil {
		return
	}
	isGone := func(id schema.Entity) bool {
		_, found := slices.BinarySearch(gone, id)
		return found
	}
	m.list = slices.DeleteFunc(m.list, func(e *Entity) bool { return isGone(e.ID) })
	// The id may be given to another entity before a tight budget lets these be corrected.
	for _, e := range m.list {
		for t, cells := range e.state.Each {
			for _, i := range t.EntityCells {
				if isGone(schema.Entity(cells[i])) {
					cells[i] = 0
				}
			}
		}
	}
}

func (m *Mirror) readChanges(r *wire.Reader) {
	next := 0
	for range r.Count() {
		if next += r.Below(len(m.list) - next); r.Err() != nil {
			return
		}
		m.update(r, m.list[next], m.differ.ReadChange)
		next++
	}
}

func (m *Mirror) readFulls(r *wire.Reader) {
	var arrivals []*Entity
	for id := range readIDs(r) {
		e := m.find(id)
		if r.Flag() != (e == nil) {
			r.Fail(errors.New("it is wrong about whether the client has an entity"))
			return
		}
		if e == nil {
			e = &Entity{ID: id, NewSpawn: true}
			arrivals, m.cells = append(arrivals, e), m.cells+e.size()
		}
		m.update(r, e, m.Catalog.ReadFull)
	}
	if arrivals != nil {
		m.list = append(m.list, arrivals...)
		slices.SortFunc(m.list, func(a, b *Entity) int { return byID(a, b.ID) })
	}
}

func (e *Entity) size() int { return entityCells + len(e.state.Values) + len(e.state.Parts) }

func (m *Mirror) update(r *wire.Reader, e *Entity, read func(*wire.Reader, *wire.State)) {
	if m.Effect != nil {
		m.touched = append(m.touched, touch{e, e.Effects()})
	} else if e.NewSpawn || m.Changed != nil {
		m.touched = append(m.touched, touch{Entity: e})
	}
	before := e.size()
	read(r, &e.state)
	if m.cells += e.size() - before; m.cells > maxCells {
		r.Fail(errors.New("it makes the entities in view too large"))
	}
}

func (m *Mirror) announce(t touch) {
	if t.NewSpawn && m.Spawned != nil && t.ID != schema.Nobody {
		m.Spawned(t.Entity)
	} else if (!t.NewSpawn || t.ID == schema.Nobody) && m.Changed != nil {
		m.Changed(t.Entity)
	}
	if m.Effect == nil {
		return
	}
	for _, now := range t.Effects() {
		i := slices.IndexFunc(t.effectsBefore, func(was abi.EntityEffects) bool { return was.Effect == now.Effect })
		if i < 0 {
			m.Effect(t.Entity, now, EffectAdded)
			if now.Cycles > 0 && !t.NewSpawn {
				m.Effect(t.Entity, now, EffectCycled)
			}
			continue
		}
		was := t.effectsBefore[i]
		cycled := was.Cycles != now.Cycles && now.Cycles > 0
		if was.Cycles = now.Cycles; was != now {
			m.Effect(t.Entity, now, EffectChanged)
		}
		if cycled {
			m.Effect(t.Entity, now, EffectCycled)
		}
		t.effectsBefore = slices.Delete(t.effectsBefore, i, i+1)
	}
	for _, was := range t.effectsBefore {
		m.Effect(t.Entity, was, EffectRemoved)
	}
}
