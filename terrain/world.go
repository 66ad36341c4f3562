package terrain

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modhost/modhost/schema"
)

// Options set up a [World]. With Types alone, it is a mirror of another.
type Options struct {
	Types Types
	// Generator makes the columns that the store lacks. A mirror has none, and keeps nothing that it unloads.
	Generator *Generator
	Seed      uint64
	// Store defaults to one in memory.
	Store Store
	// LightWork is how many cells light may spread to between two calls of [World.Relight].
	// Past it, the light of an edited column waits for a later call. 0 is no limit.
	LightWork int
}

// World is the columns that are loaded.
type World struct {
	columns   map[ColumnPos]*Column
	types     typeTable
	generator *Generator
	seed      uint64
	store     Store
	watchers  []func(pos ColumnPos, loaded bool)
	// clock is the highest version of any column.
	clock uint64
	bytes int64
	// storedHash sums the hashes of the changed columns that are not loaded.
	storedHash uint64

	// reserved columns count as loaded, and are made when the terrain is first touched.
	reserved []ColumnPos
	asleep   atomic.Bool
	waking   sync.Mutex

	lighting lighting
	changes  changeLog
}

// New returns a world in which nothing is loaded.
func New(options Options) *World {
	w := &World{columns: map[ColumnPos]*Column{}, generator: options.Generator, seed: options.Seed, store: options.Store}
	if w.store == nil {
		w.store = &MemoryStore{}
	}
	w.lighting.limit = options.LightWork
	w.types.set(options.Types)
	return w
}

// Types returns the world's types. Do not change them.
func (w *World) Types() Types { return w.types.types }

// Name returns the id of a type of block or fluid, even one that only a loaded save has, or "".
func (w *World) Name(typ schema.Asset) string { return w.types.names[typ] }

// SetTypes replaces the types. A column whose light they change is lit again by
// [World.Relight], or at once if there is no limit on light.
func (w *World) SetTypes(types Types) {
	if !w.types.set(types) {
		return
	}
	for _, c := range w.sorted() {
		for i := range c.chunks {
			cells := c.chunks[i].cells
			for at, cell := range cells.palette {
				old, now := cells.traits[at], w.types.of(cell)
				if cells.traits[at] = now; cells.counts[at] > 0 && (now.opacity != old.opacity || now.light != old.light) {
					w.spoil(c)
				}
			}
		}
	}
	if w.lighting.limit == 0 {
		w.Relight()
	}
}

// Column returns a column, or nil unless it is loaded.
func (w *World) Column(pos ColumnPos) *Column {
	w.wake()
	return w.columns[pos]
}

// IsLoaded reports whether a column is loaded, without making a reserved one.
func (w *World) IsLoaded(pos ColumnPos) bool {
	w.waking.Lock()
	defer w.waking.Unlock()
	return w.columns[pos] != nil || slices.Contains(w.reserved, pos)
}

// Loaded lists the loaded columns, in order.
func (w *World) Loaded() []ColumnPos {
	w.waking.Lock()
	defer w.waking.Unlock()
	loaded := slices.AppendSeq(slices.Clone(w.reserved), maps.Keys(w.columns))
	slices.SortFunc(loaded, ColumnPos.Compare)
	return loaded
}

// Bytes returns about how much memory the loaded blocks and fluids take, with the store if it is a [MemoryStore].
func (w *World) Bytes() int64 {
	w.wake()
	return w.HeldBytes()
}

// HeldBytes is [World.Bytes] for monitoring: it leaves out the reserved columns that nothing has touched, and so makes none.
func (w *World) HeldBytes() int64 {
	if memory, ok := w.store.(*MemoryStore); ok {
		return w.bytes + memory.bytes
	}
	return w.bytes
}

func (w *World) sorted() []*Column {
	return slices.SortedFunc(maps.Values(w.columns), func(a, b *Column) int { return a.pos.Compare(b.pos) })
}

func (w *World) touch(c *Column) {
	w.clock++
	c.version = w.clock
}

// locate returns the column and the index of a place, or nil unless it is loaded.
func (w *World) locate(p Pos) (*Column, int) {
	if p.Y < MinY || p.Y > MaxY {
		return nil, 0
	}
	return w.Column(p.Column()), p.index()
}

// Cell returns what is at a place, and whether that is loaded.
func (w *World) Cell(p Pos) (Cell, bool) {
	if c, i := w.locate(p); c != nil {
		return c.cell(i), true
	}
	return Cell{}, false
}

// Block returns the block at a place, and whether that is loaded.
func (w *World) Block(p Pos) (Block, bool) {
	cell, loaded := w.Cell(p)
	return cell.Block, loaded
}

// Fluid returns the fluid at a place, and whether that is loaded.
func (w *World) Fluid(p Pos) (Fluid, bool) {
	cell, loaded := w.Cell(p)
	return cell.Fluid, loaded
}

// Light is how bright a cell is, from 0 to [MaxLight].
type Light struct {
	// Local comes from blocks and fluids, and Global from the sky.
	Local, Global uint8
}

// Light returns the light at a place, and whether that is loaded.
func (w *World) Light(p Pos) (Light, bool) {
	if c, i := w.locate(p); c != nil {
		return Light{c.level(local, i), c.level(sky, i)}, true
	}
	return Light{}, false
}
