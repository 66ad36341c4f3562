package netsync

import (
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// shape is what every viewer gets of one archetype, besides what the effects engine holds.
type shape struct {
	columns []shapeColumn
	parts   []*wire.Type
	cells   int
	// references lists the cells that refer to entities.
	references []int
	living     bool
	// derived is set where the components alone do not say what has changed.
	derived bool
}

var worldShape = shape{derived: true}

type shapeColumn struct {
	typ  *ecs.Type
	wire *wire.Type
	// rows is the column of this tick.
	rows []byte
}

func (r *Replicator) shapeOf(chunk ecs.Chunk) *shape {
	lengthen(&r.shapes, chunk.Archetype()+1)
	if s := r.shapes[chunk.Archetype()]; s != nil {
		return s
	}
	s := &shape{living: chunk.Has(r.living)}
	s.derived = s.living && chunk.Has(r.model)
	for typ, t := range r.partsOf(chunk, false) {
		for _, cell := range t.EntityCells {
			s.references = append(s.references, s.cells+cell)
		}
		s.parts = append(s.parts, t)
		s.columns, s.cells = append(s.columns, shapeColumn{typ: typ, wire: t}), s.cells+t.Cells()
	}
	r.shapes[chunk.Archetype()] = s
	return s
}

// partsOf yields the components that travel as they are stored.
func (r *Replicator) partsOf(chunk ecs.Chunk, forOwner bool) func(func(*ecs.Type, *wire.Type) bool) {
	return func(yield func(*ecs.Type, *wire.Type) bool) {
		for _, typ := range chunk.Types() {
			t := r.content.types[typ]
			if t == nil || t.Role != wire.Component || t == r.content.model && chunk.Has(r.living) || t.Schema.Audience == schema.ToOwner && !forOwner {
				continue
			}
			if !yield(typ, t) {
				return
			}
		}
	}
}

func (r *Replicator) prepare(chunk ecs.Chunk) *shape {
	s := r.shapeOf(chunk)
	for i := range s.columns {
		s.columns[i].rows, _, _ = chunk.ColumnBytes(s.columns[i].typ)
	}
	return s
}
