package netsync

import (
	"bytes"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// portrait is all that one kind of viewer may know of an entity, as rows.
type portrait struct {
	parts []part
	// derived holds the rows that are stored nowhere else.
	derived   []byte
	instances []effects.Instance
}

type part struct {
	typ *wire.Type
	row []byte
}

// paint makes the portrait of an entity, or of the world for nobody.
func (r *Replicator) paint(p *portrait, e ecs.Entity, forOwner bool) {
	p.parts, p.derived = p.parts[:0], p.derived[:0]
	if e == ecs.Nobody {
		for _, typ := range r.content.resources {
			row, _ := r.world.Bytes(e, typ)
			p.parts = append(p.parts, part{r.content.types[typ], row})
		}
		return
	}
	chunk, alive := r.world.Row(e)
	if !alive {
		return
	}
	if forOwner {
		for typ, t := range r.partsOf(chunk, true) {
			p.addColumn(chunk, typ, t)
		}
	} else {
		for _, c := range r.shapeOf(chunk).columns {
			p.addColumn(chunk, c.typ, c.wire)
		}
	}
	if chunk.Has(r.living) {
		r.paintLife(p, e, chunk, forOwner)
	}
}

func (p *portrait) addColumn(chunk ecs.Chunk, typ *ecs.Type, t *wire.Type) {
	row, _, _ := chunk.ColumnBytes(typ)
	p.parts = append(p.parts, part{t, row})
}

// derive may move the bytes of earlier rows, whose parts then keep the old copy.
func derive[T any](p *portrait, t *wire.Type, value T) {
	start := len(p.derived)
	p.derived = append(p.derived, schema.Bytes(&value)...)
	p.parts = append(p.parts, part{t, p.derived[start:]})
}

func (r *Replicator) paintLife(p *portrait, e ecs.Entity, chunk ecs.Chunk, forOwner bool) {
	if model, own := r.effects.Model(e), r.model.Read(chunk); model.Effect == 0 && own != nil {
		derive(p, r.content.model, own[0])
	} else if model.Asset != 0 {
		derive(p, r.content.model, abi.Model{Model: abi.ModelID(model.Asset), Scale: float32(model.Scale)})
	}
	for stat, value := range r.effects.Stats(e, !forOwner) {
		derive(p, r.content.stat, abi.EntityStats{Stat: abi.StatID(stat), Value: value.Value, Min: value.Min, Max: value.Max})
	}
	p.instances = r.effects.AppendInstances(p.instances[:0], e)
	for i := range p.instances {
		in := &p.instances[i]
		effect := abi.EntityEffects{
			Effect: abi.EffectID(in.Effect), Duration: in.Duration, Charges: in.Charges, Stacks: uint32(in.Stacks), Cycles: in.Cycles, Suspended: in.Suspended,
		}
		if !in.Infinite {
			effect.Expires = r.world.Now() + uint64(in.TicksLeft)
		}
		derive(p, r.content.effect, effect)
	}
}

// disguise replaces or adds a part, which for an entry goes by its key. With no row, it removes all of the type.
func (p *portrait) disguise(t *wire.Type, row []byte) {
	same := func(other part) bool {
		return other.typ == t && (row == nil || t.Role != wire.Entry || bytes.Equal(t.Schema.Fields[0].In(other.row), t.Schema.Fields[0].In(row)))
	}
	switch i := slices.IndexFunc(p.parts, same); {
	case row == nil:
		p.parts = slices.DeleteFunc(p.parts, same)
	case i >= 0:
		p.parts[i].row = row
	default:
		p.parts = append(p.parts, part{t, row})
	}
}

// quantise sets s to the portrait, and reports whether it refers to any entity.
func (p *portrait) quantise(s *wire.State, forOwner bool, idOf func(ecs.Entity) id) (refers bool) {
	s.Reset()
	for _, part := range p.parts {
		cells := s.Append(part.typ)
		part.typ.Quantise(cells, part.row, forOwner)
		for _, i := range part.typ.EntityCells {
			cells[i] = int64(idOf(ecs.Entity(cells[i])))
			refers = refers || cells[i] != 0
		}
	}
	return refers
}
