package ecs

import (
	"fmt"
	"unsafe"

	"github.com/modhost/modhost/internal/spatial"
	"github.com/modhost/modhost/schema"
)

// Found is an entity that a spatial search found, where it was when the stage began.
type Found = spatial.Found

// spatialIndex is a resource that the world keeps up to date itself: it is
// rebuilt before a spatial system runs, if positions may have changed.
type spatialIndex struct {
	spatial.Index
	position *Type
	// What the index was built from.
	version, moves, tick, builtOn uint64
}

// IndexPositions names the component by which spatial searches find entities.
// It must be three float32s. Call it before [World.Start].
func (w *World) IndexPositions(component Typed) error {
	typ := component.Type()
	if s := typ.schema; s == nil || typ.size != unsafe.Sizeof(schema.Vec3{}) || !allFloat32(s) {
		return fmt.Errorf("%s cannot be indexed, as it is not three float32s", typ.name)
	}
	w.spatial.position = typ
	return nil
}

func allFloat32(s *schema.Schema) bool {
	size := 0
	for _, f := range s.Fields {
		if f.Kind == schema.KindFloat32 {
			size += f.Size()
		}
	}
	return size == s.Size
}

// activate starts following the component, which a world with no spatial system never pays for.
func (x *spatialIndex) activate() {
	x.position.indexed = true
	x.position.touch()
}

// refreshSpatial returns how many points it had to index, not counting each tick's first build, which everyone shares.
func (w *World) refreshSpatial() (points int) {
	x := &w.spatial
	// Row order decides the order of results, which must not depend on earlier ticks' builds.
	reordered := x.tick != w.now && x.moves != w.moves
	x.tick = w.now
	if x.version == x.position.version.Load() && !reordered {
		return 0
	}
	x.version, x.moves = x.position.version.Load(), w.moves
	x.Reset()
	for _, t := range x.position.tables {
		x.Add(t.entities, rows[schema.Vec3](t.column(x.position), Chunk{to: len(t.entities)}))
		points += len(t.entities)
	}
	x.Build()
	if x.builtOn != w.now {
		x.builtOn = w.now
		return 0
	}
	return points
}

// search is one run's state for spatial searches.
type search struct {
	spatial.Searcher
	query  *Query
	accept func(Entity) bool
}

func (t *Tick) searcher(q *Query) *spatial.Searcher {
	if !t.system.Spatial {
		panic(fmt.Sprintf("ecs: system %q may not search by position; set its Spatial", t.system.Name))
	}
	s := &t.search
	if s.accept == nil {
		s.accept = func(e Entity) bool {
			if s.query == nil {
				return t.Alive(e)
			}
			return t.Matches(e, s.query)
		}
	}
	s.query, s.Accept = q, s.accept
	if q == nil && !t.system.Serial {
		s.Accept = nil
	}
	return &s.Searcher
}

// Within appends the entities at most radius from centre that match the query, which may be nil.
func (t *Tick) Within(centre schema.Vec3, radius float32, q *Query, out []Found) []Found {
	return t.searcher(q).Radius(&t.world.spatial.Index, centre, radius, out)
}

// InBox appends the entities from lo to hi inclusive that match the query, which may be nil.
func (t *Tick) InBox(lo, hi schema.Vec3, q *Query, out []Found) []Found {
	return t.searcher(q).Box(&t.world.spatial.Index, lo, hi, out)
}

// Nearest appends the k entities nearest to centre, and at most radius from it,
// that match the query, which may be nil. They come nearest first.
func (t *Tick) Nearest(centre schema.Vec3, k int, radius float32, q *Query, out []Found) []Found {
	return t.searcher(q).Nearest(&t.world.spatial.Index, centre, k, radius, out)
}
