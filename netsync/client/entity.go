package client

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// Entity is what the client knows of one entity. The mirror changes it in place.
type Entity struct {
	// ID is its network id, which is what a field that refers to it holds.
	ID schema.Entity
	// NewSpawn is set from its first sight until the next update.
	NewSpawn bool

	state wire.State
}

// Value is one component, resource or event. That of an entity lasts until the mirror next changes.
type Value struct {
	Type  *wire.Type
	cells []int64
}

// Row returns the value as Type.Schema lays it out.
func (v Value) Row() []byte {
	row := make([]byte, v.Type.Schema.Size)
	v.Type.Fill(row, v.cells)
	v.Type.Schema.Sanitize(row)
	return row
}

// Values yields the entity's components: EntityStats once for each stat, and EntityEffects for each effect.
func (e *Entity) Values(yield func(Value) bool) {
	if e == nil {
		return
	}
	for t, cells := range e.state.Each {
		if !yield(Value{t, cells}) {
			return
		}
	}
}

// Value finds a component by its full name: "Position" or "acme:core/Energy". The entity may be nil.
func (e *Entity) Value(name string) (Value, bool) {
	for v := range e.Values {
		if v.Type.Schema.Name == name {
			return v, true
		}
	}
	return Value{}, false
}

// Has reports whether the entity has a component.
func (e *Entity) Has(name string) bool {
	_, has := e.Value(name)
	return has || name == "NewSpawn" && e != nil && e.NewSpawn
}

// Get is [Entity.Value] and [As]. It returns false too if T does not fit the component.
func Get[T any](e *Entity, name string) (value T, ok bool) {
	v, has := e.Value(name)
	if !has {
		return value, false
	}
	value, err := As[T](v)
	return value, err == nil
}

// As reads a value into a struct of plain data, by field name. Fields that the server does not send stay zero.
func As[T any](v Value) (value T, err error) {
	link, err := v.Type.Link(reflect.TypeFor[T]())
	if err == nil {
		link.Read(schema.Bytes(&value), v.Row())
	}
	return value, err
}

func entries[T any](e *Entity) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range e.Values {
			if v.Type.Role != wire.Entry || v.Type.Schema.Name != reflect.TypeFor[T]().Name() {
				continue
			}
			if entry, err := As[T](v); err == nil && !yield(entry) {
				return
			}
		}
	}
}

// Stats lists the stats that the client may see.
func (e *Entity) Stats() []abi.EntityStats { return slices.Collect(entries[abi.EntityStats](e)) }

// Stat finds a stat by its id.
func (e *Entity) Stat(id string) (abi.EntityStats, bool) {
	for stat := range entries[abi.EntityStats](e) {
		if abi.Asset(stat.Stat) == schema.AssetOf(id) {
			return stat, true
		}
	}
	return abi.EntityStats{}, false
}

// Effects lists the entity's effects, oldest first.
func (e *Entity) Effects() []abi.EntityEffects { return slices.Collect(entries[abi.EntityEffects](e)) }

func (e *Entity) String() string { return fmt.Sprintf("entity %d", uint64(e.ID)) }
