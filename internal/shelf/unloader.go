package shelf

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// MovesPerTick is how many entities may leave in a tick. As many may return, and the rest of the last one's parcel.
const MovesPerTick = 1024

// overheadPerTick bounds the average of [ecs.World.PackOverhead]: in a world with more, entities leave only every so many ticks.
const overheadPerTick = 500_000

// columnKey is the key of the entities that wait for a column.
func columnKey(pos terrain.ColumnPos) string { return fmt.Sprintf("column %d,%d", pos.X, pos.Z) }

// Unloader shelves Unloadable entities while their columns are not loaded. It
// goes by the world's state alone: all that it remembers is a cache.
type Unloader struct {
	shelf    *Shelf
	terrain  *terrain.World
	logger   *slog.Logger
	position ecs.Component[abi.Position]
	movable  *ecs.Query

	// waiting lists, in order, the loaded columns that have entities on the shelf. It is filled on the first tick, after any save has loaded.
	waiting []terrain.ColumnPos
	started bool
	// known holds, by the low bits of their places, columns that are loaded.
	known   [64][64]knownColumn
	leaving []leaver
}

type knownColumn struct {
	pos    terrain.ColumnPos
	loaded bool
}

type leaver struct {
	entity ecs.Entity
	column terrain.ColumnPos
}

// NewUnloader needs a world that has the types of [abi.Builtins].
func NewUnloader(s *Shelf, land *terrain.World, logger *slog.Logger) (*Unloader, error) {
	u, w := &Unloader{shelf: s, terrain: land, logger: logger}, s.world
	var (
		unloadable ecs.Component[abi.Unloadable]
		account    ecs.Component[abi.Account]
		viewer     ecs.Component[abi.EntityViewer]
		anchor     ecs.Component[abi.TerrainAnchor]
	)
	if err := errors.Join(u.position.Bind(w), unloadable.Bind(w), account.Bind(w), viewer.Bind(w), anchor.Bind(w)); err != nil {
		return nil, err
	}
	// What loads columns must stay, or its own would never come.
	u.movable = w.Query(ecs.And(ecs.Has(u.position, unloadable), ecs.Not(ecs.Or(ecs.Has(account), ecs.Has(viewer), ecs.Has(anchor)))))
	land.Watch(u.columnChanged)
	return u, nil
}

func (u *Unloader) columnChanged(pos terrain.ColumnPos, loaded bool) {
	u.known[pos.X&63][pos.Z&63] = knownColumn{pos, loaded && u.started}
	switch at, found := slices.BinarySearchFunc(u.waiting, pos, terrain.ColumnPos.Compare); {
	case found && !loaded:
		u.waiting = slices.Delete(u.waiting, at, at+1)
	case !found && loaded && u.started && u.shelf.Len() > 0 && u.shelf.Has(columnKey(pos)):
		u.waiting = slices.Insert(u.waiting, at, pos)
	}
}

// MoveEntities shelves those whose columns are not loaded, and brings back those whose columns are. Call it once the terrain has loaded and unloaded, and before the systems run.
func (u *Unloader) MoveEntities() {
	if !u.started {
		u.started = true
		for _, pos := range u.terrain.Loaded() {
			u.columnChanged(pos, true)
		}
	}
	if w := u.shelf.world; u.movable.Count() > 0 && w.Now()%uint64(1+w.PackOverhead()/overheadPerTick) == 0 {
		u.shelveSome()
	}
	u.returnSome()
}

func (u *Unloader) shelveSome() {
	u.shelf.living.Settle() // nothing may move between being found and being packed
	if u.findLeavers(); len(u.leaving) == 0 {
		return
	}
	slices.SortStableFunc(u.leaving, func(a, b leaver) int { return a.column.Compare(b.column) })
	entities, keys, key := make([]ecs.Entity, len(u.leaving)), make(map[ecs.Entity]string, len(u.leaving)), ""
	for i, l := range u.leaving {
		if i == 0 || l.column != u.leaving[i-1].column {
			key = columnKey(l.column)
		}
		entities[i], keys[l.entity] = l.entity, key
	}
	u.shelf.putEach(entities, func(e ecs.Entity) string { return keys[e] })
}

func (u *Unloader) findLeavers() {
	u.leaving = u.leaving[:0]
	for chunk := range u.movable.Chunks {
		for i, at := range u.position.Read(chunk) {
			pos := terrain.PosOf(schema.Vec3{X: at.X, Z: at.Z}).Column()
			known := &u.known[pos.X&63][pos.Z&63]
			switch {
			case known.loaded && known.pos == pos:
			case !pos.Valid(): // it could never return
			case u.terrain.IsLoaded(pos):
				*known = knownColumn{pos, true}
			default:
				if u.leaving = append(u.leaving, leaver{chunk.Entities()[i], pos}); len(u.leaving) == MovesPerTick {
					return
				}
			}
		}
	}
}

// returnSome waits while there are too many periodic effects, or a mod could pass their limit a column at a time.
func (u *Unloader) returnSome() {
	for returned := 0; returned < MovesPerTick && len(u.waiting) > 0 && !u.shelf.living.Overloaded(); {
		key := columnKey(u.waiting[0])
		entities, err := u.shelf.takeSome(key)
		if err != nil {
			u.logger.Error(err.Error() + "; they stay in the save, and are tried again when their column next loads")
		}
		if returned += len(entities); err != nil || !u.shelf.Has(key) {
			u.waiting = slices.Delete(u.waiting, 0, 1)
		}
	}
}
