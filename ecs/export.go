package ecs

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Exported values mean the same in any world: their types go by name, and they refer to no entity but their own.

// exportedSelf stands for the entity that has the value.
const exportedSelf = Entity(math.MaxInt32) << 32

func exportValue(self Entity, typ *Type, sender *Owner, ticks uint64, value []byte) PackedValue {
	l := layout{layoutKey: layoutKey{typ, sender}, schema: typ.packedSchema()}
	row := append([]byte{}, value[:l.schema.Size]...)
	keepOnly(l.schema, row, self, exportedSelf)
	l.schema.Canonicalize(row)
	return PackedValue{l.describe(), ticks, row}
}

// keepOnly clears a row's references, but for those to one entity, which gets another handle.
func keepOnly(s *schema.Schema, row []byte, was, now Entity) {
	s.MapEntities(row, func(e Entity) Entity {
		if e == was && e != Nobody {
			return now
		}
		return Nobody
	})
}

// Export copies, for another world, what [World.Pack] would keep of each entity. It changes nothing, and
// skips those that do not exist. A call looks through all delayed events, so export many entities at once.
func (w *World) Export(entities []Entity) map[Entity][]PackedValue {
	exported := make(map[Entity][]PackedValue, len(entities))
	for _, e := range entities {
		if t := w.locate(e); t != nil {
			values := make([]PackedValue, len(t.types))
			for i, typ := range t.types {
				values[i] = exportValue(e, typ, nil, 0, typ.bytes(w.find(e, typ)))
			}
			exported[e] = values
		}
	}
	for _, key := range slices.Sorted(maps.Keys(w.timers.due)) {
		a := w.timers.due[key]
		for _, d := range a.events {
			if values, wanted := exported[d.to]; wanted {
				exported[d.to] = append(values, exportValue(d.to, d.typ, d.sender, dueTick(key, w.now)-w.now, a.value(d)))
			}
		}
	}
	return exported
}

// Export is [World.Export] for a packed entity.
func (p *PackedEntity) Export() (values []PackedValue) {
	for _, v := range p.values {
		if !v.purged() {
			values = append(values, exportValue(p.Entity, v.typ, v.sender, v.ticks, v.typ.bytes(v.now())))
		}
	}
	return values
}

// Import is exported values, as one world's types hold them. It lasts until that world adopts a draft.
type Import struct {
	// Strange holds the values of types, or from senders, that the world lacks. Misfits holds those that would lose data.
	Strange, Misfits []PackedValue
	// Loss says what the misfits would lose, and is nil if there are none.
	Loss error

	values []importedValue
}

type importedValue struct {
	layoutKey
	ticks uint64
	row   []byte
}

const (
	namedMisfits = 10
	// maxGrowth bounds the bytes that the values of one import gain, as a type may be empty in one world and large in the next.
	maxGrowth = 64 << 20
)

var errGrowth = fmt.Errorf("the values would grow by over %d MiB to fit this world's types", maxGrowth>>20)

// Import migrates exported values by the rules of [World.Adopt]. Their schemas must have been checked, and their rows must fit them. It changes nothing.
func (w *World) Import(values []PackedValue) *Import {
	in, m, taken := &Import{}, w.newMatcher(), map[*Type]bool{}
	for _, v := range values {
		key := layoutKey{typ: m.find(v.Schema.Name, v.Event)}
		if v.Event {
			key.sender = w.ownerNamed(v.Sender)
		}
		if key.typ == nil || v.Event && key.sender == nil || taken[key.typ] {
			in.Strange = append(in.Strange, v)
		} else if row, err := m.migrate(v, key.typ); err != nil {
			if in.Misfits = append(in.Misfits, v); len(in.Misfits) <= namedMisfits {
				in.Loss = errors.Join(in.Loss, err)
			}
		} else {
			in.values, taken[key.typ] = append(in.values, importedValue{key, max(v.Ticks, 1), row}), !v.Event
		}
	}
	return in
}

func (w *World) ownerNamed(name string) *Owner {
	if i := slices.IndexFunc(w.owners, func(o *Owner) bool { return o.Name == name }); i >= 0 {
		return w.owners[i]
	}
	return nil
}

// matcher finds a world's types for those of another.
type matcher struct {
	world      *World
	byFormer   map[string]*Type
	migrations map[*schema.Schema]*schema.Migration
	growth     int
}

func (w *World) newMatcher() *matcher {
	m := &matcher{world: w, byFormer: map[string]*Type{}, migrations: map[*schema.Schema]*schema.Migration{}}
	for typ := range w.Types() {
		if typ.former != "" {
			m.byFormer[typ.former] = typ
		}
	}
	return m
}

func (m *matcher) find(name string, event bool) *Type {
	role := RoleComponent
	if event {
		role = RoleEvent
	}
	for _, typ := range [...]*Type{m.world.Type(name), m.byFormer[name]} {
		if typ != nil && typ.role == role {
			return typ
		}
	}
	return nil
}

// migrate returns no bytes for a type whose values are not kept.
func (m *matcher) migrate(v PackedValue, to *Type) ([]byte, error) {
	if to.schema == nil {
		return nil, nil
	}
	if m.growth += int(to.size) - len(v.Row); m.growth > maxGrowth {
		return nil, errGrowth
	}
	migration := m.migrations[v.Schema]
	if migration == nil || migration.To != to.schema {
		migration = schema.NewMigration(v.Schema, to.schema, to.renames)
		m.migrations[v.Schema] = migration
	}
	if _, err := migration.Check(schema.Consent{Discards: to.discards}, func(f schema.Field) bool { return v.Schema.Holds(f, v.Row) }); err != nil {
		return nil, err
	}
	row := make([]byte, to.size)
	migration.Apply(row, v.Row)
	to.schema.Sanitize(row)
	return row, nil
}

func (v importedValue) of(e Entity) []byte {
	row := slices.Clone(v.row)
	if v.typ.schema != nil {
		keepOnly(v.typ.schema, row, exportedSelf, e)
	}
	return row
}

// PackImport makes a new entity that is packed from the start, so that no observer hears of it before [World.Unpack].
func (w *World) PackImport(in *Import) *Packing {
	var handle [1]Entity
	w.reserve(w.owners[0], handle[:])
	w.park(handle[0])
	p := &Packing{}
	p.begin(handle[0])
	for _, v := range in.values {
		p.add(w.ledger.layoutFor(v.typ, v.sender), v.ticks, v.of(p.Entity))
	}
	w.ledger.hash += p.hash.sum()
	w.headroom = 0
	return p
}

// PutImport gives the values to an entity that exists.
func (w *World) PutImport(e Entity, in *Import) {
	for _, v := range in.values {
		value := v.typ.ValueBytes(v.of(e))
		if v.sender != nil {
			w.addTimer(v.ticks, v.typ, e, value.data, v.sender)
		} else {
			_ = w.Put(e, value) // it exists
		}
	}
}

// Abroad is the first of 65,536 handles that no entity ever has. They stand for places outside the world.
const Abroad Entity = 0xffff << 16

// OnAbroad has export take the events that are sent to a handle from [Abroad] on, in place of their handlers.
func (w *World) OnAbroad(export func(to Entity, event PackedValue)) { w.abroad = export }

func (w *World) exportEvent(typ *Type, to Entity, value []byte) {
	row := append([]byte{}, value...)
	keepOnly(typ.schema, row, Nobody, Nobody)
	w.abroad(to, PackedValue{PackedLayout: PackedLayout{Schema: typ.schema, Event: true}, Row: row})
}

// SendFromAbroad queues other worlds' events, whose entity is then the handle that stands for where they came from.
// It drops those of a type that the world lacks, and returns why it dropped any other.
func (w *World) SendFromAbroad(from Entity, events []PackedValue) (dropped error) {
	m := w.newMatcher()
	for _, v := range events {
		typ := m.find(v.Schema.Name, true)
		if typ == nil || typ.schema == nil {
			continue
		}
		row, err := m.migrate(v, typ)
		if typ.readOnly && !typ.owner.limited() {
			err = fmt.Errorf("only the host sends %s", typ.name)
		}
		if err != nil {
			dropped = err
			continue
		}
		keepOnly(typ.schema, row, Nobody, Nobody)
		w.enqueueHere(typ, from, typ.ValueBytes(row).data, 0, w.owners[0])
	}
	return dropped
}
