package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
)

// handle is what the typed wrappers share.
type handle[T any] struct{ typ *Type }

// Type returns the untyped form.
func (h handle[T]) Type() *Type { return h.typ }

// Value wraps a copy of v, for the World's methods and for bundles.
func (h handle[T]) Value(v T) Value { return Value{h.typ, unsafe.Pointer(&v)} }

// Component is a typed handle to a component.
type Component[T any] struct{ handle[T] }

// Event is a typed handle to an event.
type Event[T any] struct{ handle[T] }

// Resource is a typed handle to a value that the world has one of.
type Resource[T any] struct{ handle[T] }

// Option adjusts a type that is defined from Go.
type Option func(*TypeSpec)

// ReadOnly lets mods read the type, but not write, add, remove or send it.
func ReadOnly(spec *TypeSpec) { spec.ReadOnly = true }

// Cancellable lets handlers change or cancel an event.
func Cancellable(spec *TypeSpec) { spec.Cancellable = true }

// ToViewers sends a type of plain data to the clients that see the entity.
func ToViewers(spec *TypeSpec) { spec.Schema.Audience = schema.ToViewers }

// ToOwner sends a type of plain data to the client that owns the entity.
func ToOwner(spec *TypeSpec) { spec.Schema.Audience = schema.ToOwner }

// FromClients lets clients send an event.
func FromClients(spec *TypeSpec) { spec.Schema.FromClients = true }

// Unsaved keeps the values of a type of plain data out of saves and hashes.
func Unsaved(spec *TypeSpec) { spec.Schema.Unsaved = true }

// NewComponent defines a component from a struct; see [schema.Of]. One with no
// fields is a marker, and takes no space. One that holds pointers, strings or
// slices works from Go, but is not hashed and cannot be seen by mods.
// NewComponent panics if the name is taken.
func NewComponent[T any](w *World, name string, options ...Option) Component[T] {
	return Component[T]{define[T](w, name, RoleComponent, options)}
}

// NewEvent defines an event from a struct of plain data. It panics if the name is taken.
func NewEvent[T any](w *World, name string, options ...Option) Event[T] {
	return Event[T]{define[T](w, name, RoleEvent, options)}
}

// NewResource defines a resource, which starts as the zero value. It panics if the name is taken.
func NewResource[T any](w *World, name string, options ...Option) Resource[T] {
	return Resource[T]{define[T](w, name, RoleResource, options)}
}

// ComponentOf returns a typed handle to a component that is already defined, such
// as a mod's. T must have the same fields in the same layout, which [World.Adopt] then refuses to change.
func ComponentOf[T any](w *World, name string) (Component[T], error) {
	h, err := bind[T](w, name, RoleComponent)
	return Component[T]{h}, err
}

// EventOf is like [ComponentOf], for an event.
func EventOf[T any](w *World, name string) (Event[T], error) {
	h, err := bind[T](w, name, RoleEvent)
	return Event[T]{h}, err
}

// ResourceOf is like [ComponentOf], for a resource.
func ResourceOf[T any](w *World, name string) (Resource[T], error) {
	h, err := bind[T](w, name, RoleResource)
	return Resource[T]{h}, err
}

func bind[T any](w *World, name string, role Role) (h handle[T], err error) {
	typ := w.Type(name)
	if typ == nil || typ.role != role || typ.schema == nil {
		return h, fmt.Errorf("there is no %v of plain data named %q%s", role, name, suggest.Hint(name, maps.Keys(w.typesByName)))
	}
	view, err := schema.OfType(name, reflect.TypeFor[T]())
	if err != nil {
		return h, err
	}
	link, err := schema.NewLink(view, typ.schema)
	if err == nil && !link.Identical() {
		err = fmt.Errorf("%v does not have all the fields of %s in the same order", reflect.TypeFor[T](), name)
	}
	typ.bound = typ.bound || err == nil
	return handle[T]{typ}, err
}

func define[T any](w *World, name string, role Role, options []Option) handle[T] {
	var zero T
	s, err := schema.Of(name, zero)
	spec := TypeSpec{Schema: cmp.Or(s, &schema.Schema{}), Role: role}
	for _, option := range options {
		option(&spec)
	}
	var t *Type
	switch {
	case err == nil:
		t, err = w.Define(spec)
	case errors.Is(err, schema.ErrNotPlain) && role != RoleEvent && spec.Schema.Audience == schema.ToNobody:
		t = &Type{
			name: name, size: unsafe.Sizeof(zero), role: role, defaults: unsafe.Pointer(&zero),
			assign:   func(to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) },
			allocate: func(rows int) unsafe.Pointer { return unsafe.Pointer(&make([]T, rows+1)[0]) },
		}
		err = w.register(t)
	}
	if err != nil {
		panic("ecs: " + err.Error())
	}
	return handle[T]{t}
}

// Read returns the chunk's column, which must not be written, or nil if it is optional and absent.
func (c Component[T]) Read(chunk Chunk) []T {
	if chunk.tick != nil {
		chunk.tick.require(c.typ, readable)
	}
	return rows[T](chunk.column(c.typ), chunk)
}

// Write returns the chunk's column to be changed in place, or nil if it is optional and absent.
func (c Component[T]) Write(chunk Chunk) []T {
	if chunk.tick != nil {
		chunk.tick.require(c.typ, writableInPlace)
	} else {
		c.typ.touch()
	}
	return rows[T](chunk.column(c.typ), chunk)
}

func rows[T any](c *column, chunk Chunk) []T {
	if c == nil || chunk.Len() == 0 {
		return nil
	}
	return unsafe.Slice((*T)(c.at(chunk.from)), chunk.Len())
}

// Observed returns, for an observer's chunk, the values that were added or
// removed; [Chunk.Reasons] says which.
func (c Component[T]) Observed(chunk Chunk) []T { return rows[T](chunk.subject(c.typ), chunk) }

// Get returns any entity's component, which must not be written, or nil. The
// system must have declared it.
//
//go:nosplit
func (c Component[T]) Get(t *Tick, e Entity) *T {
	// Look-ups wait on memory, and the fewer instructions each has, the more of them overlap.
	if typ := c.typ; uint(typ.id) < uint(len(t.direct)) && t.direct[typ.id] != 0 {
		return (*T)(typ.findSized(t.slots, e, unsafe.Sizeof(*new(T))))
	}
	return (*T)(t.requireAndFind(e, c.typ))
}

// GetEach appends what [Component.Get] gives for each entity. For many scattered entities it is about twice as fast.
func (c Component[T]) GetEach(t *Tick, entities []Entity, out []*T) []*T {
	t.require(c.typ, readable)
	first := len(out)
	out = slices.Grow(out, len(entities))[:first+len(entities)]
	if t.serial {
		for i, e := range entities {
			out[first+i] = (*T)(t.find(e, c.typ))
		}
	} else {
		findEach(c.typ, t.slots, entities, out[first:])
	}
	return out
}

// ErrAbsent is why [Component.Of] fails for an entity that lacks the component.
var ErrAbsent = errors.New("no such component")

// Of returns an entity's component, outside systems. The error is a [*GoneError] or wraps [ErrAbsent].
func (c Component[T]) Of(w *World, e Entity) (value T, err error) {
	if data := w.find(e, c.typ); data != nil {
		return *(*T)(data), nil
	}
	if !w.Alive(e) {
		return value, w.WhyGone(e)
	}
	return value, fmt.Errorf("entity %v, %s: %w", e, c.typ.name, ErrAbsent)
}

// Set is [World.Put] without the allocation of a [Value].
func (c Component[T]) Set(w *World, e Entity, value T) error { return w.Put(e, c.inScratch(value)) }

// Post is [World.Send] without the allocation of a [Value].
func (e Event[T]) Post(w *World, to Entity, value T) { w.Send(to, e.inScratch(value)) }

func (h handle[T]) inScratch(value T) Value {
	*(*T)(h.typ.scratch()) = value
	return Value{h.typ, h.typ.scratch()}
}

// Add records a command that gives the entity the component unless it has it.
func (c Component[T]) Add(t *Tick, e Entity, value T) { t.record(opAdd, e, c.typ, c.store(t, value)) }

// Put records a command that gives the entity the component, or replaces its value.
func (c Component[T]) Put(t *Tick, e Entity, value T) { t.record(opPut, e, c.typ, c.store(t, value)) }

func (h handle[T]) store(t *Tick, value T) uint32 {
	if h.typ.assign != nil {
		return t.box(h.Value(value).data)
	}
	at, data := t.allocate(unsafe.Sizeof(value))
	*(*T)(data) = value
	return at
}

// Send records a command that sends the event to an entity, or to the world with [Nobody].
func (e Event[T]) Send(t *Tick, to Entity, value T) { e.SendAfter(t, 0, to, value) }

// SendAfter is like Send, but the event is handled at the start of the tick that many ticks from now.
func (e Event[T]) SendAfter(t *Tick, ticks uint32, to Entity, value T) {
	t.SendBytes(to, e.typ, schema.Bytes(&value), ticks)
}

// In returns the events of a handler's chunk. Changes to them count if the event is cancellable.
func (e Event[T]) In(chunk Chunk) []T { return rows[T](chunk.subject(e.typ), chunk) }

// In returns the resource inside a system, which may write it if it declared that it would.
func (r Resource[T]) In(t *Tick) *T { return (*T)(t.resource(r.typ)) }

// Of returns the resource, outside systems.
func (r Resource[T]) Of(*World) T { return *(*T)(r.typ.value) }
