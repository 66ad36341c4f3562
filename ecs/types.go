package ecs

import (
	"fmt"
	"iter"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/modhost/modhost/schema"
)

// Role says what a [Type] is for.
type Role uint8

// The roles of a type.
const (
	RoleComponent Role = iota
	RoleEvent
	RoleResource
	// RoleAction is a command that the host adds; see [World.DefineAction].
	RoleAction
	// RoleQuestion holds the parameters for [World.Ask].
	RoleQuestion
	// RoleTable stands for a table; see [World.DefineTable].
	RoleTable
)

func (r Role) String() string {
	return [...]string{"component", "event", "resource", "action", "question", "table"}[r]
}

// TypeSpec describes a type for [World.Define].
type TypeSpec struct {
	// Schema gives the name, which is unique in a world, and the layout. It must have been checked.
	Schema *schema.Schema
	Role   Role
	// Owner is charged for the type's bytes. Nil is the host.
	Owner *Owner
	// ReadOnly tells whoever hosts other owners' code to let it only read.
	ReadOnly bool
	// Cancellable lets handlers change or cancel an event.
	Cancellable bool
	// Former is the name that the type had before, and Renames is that of [schema.NewMigration]. Both are for drafts and images.
	Former  string
	Renames map[string]string
	// Discards names former fields whose stored values may be dropped.
	Discards []string
}

// Type is a component, event, resource or action of one world.
type Type struct {
	id   int
	size uintptr
	// columns holds the type's column in each table, by the table's id, or nil.
	columns []*column
	kernel  kernel
	// assign and allocate are set only for Go types that hold pointers.
	assign   func(to, from unsafe.Pointer)
	allocate func(rows int) unsafe.Pointer

	name        string
	role        Role
	schema      *schema.Schema
	owner       *Owner
	readOnly    bool
	cancellable bool
	hasEntities bool
	// bound says that Go code relies on the layout, so that no draft may change it.
	bound    bool
	defaults unsafe.Pointer
	// These are those of its TypeSpec.
	former   string
	renames  map[string]string
	discards []string
	// rank is its place, from 1, in the image that the world was restored from; see byRank.
	rank int

	tables  []*table             // those with this component
	channel *channel             // its handlers or observers, if it has any
	hook    func(Entity, Reason) // see World.Watch
	tracker *tracker             // set if a system asks what has changed
	indexed bool                 // the spatial index is built from it
	version atomic.Uint64        // rises when a value may have changed and, if it is watched, when one comes or goes

	value, shadow unsafe.Pointer                                  // a resource and its pending write; for other roles, shadow is scratch
	apply         func(value []byte, tailType *Type, tail []byte) // of an action
}

// Typed is a [*Type], or a [Component], [Event] or [Resource] that wraps one.
type Typed interface{ Type() *Type }

// Type returns t itself.
func (t *Type) Type() *Type { return t }

// Name is unique in the type's world.
func (t *Type) Name() string { return t.name }

// Schema is nil for a Go type that holds pointers.
func (t *Type) Schema() *schema.Schema { return t.schema }

// Spec returns how the type was defined.
func (t *Type) Spec() TypeSpec {
	return TypeSpec{Schema: t.schema, Role: t.role, Owner: t.owner, ReadOnly: t.readOnly, Cancellable: t.cancellable}
}

// Handled reports whether any system handles this event, so that a sender can skip preparing it.
func (t *Type) Handled() bool { return t.channel != nil }

// Define adds a type.
func (w *World) Define(spec TypeSpec) (*Type, error) {
	t := newType(spec)
	if w.draft != nil {
		return w.redefine(t)
	}
	return t, w.register(t)
}

func newType(spec TypeSpec) *Type {
	s := spec.Schema
	t := &Type{
		name: s.Name, size: uintptr(s.Size), role: spec.Role, schema: s, owner: spec.Owner,
		readOnly: spec.ReadOnly, cancellable: spec.Cancellable, hasEntities: s.HasEntities(),
		former: spec.Former, renames: spec.Renames, discards: spec.Discards,
	}
	t.defaults = t.ValueBytes(s.Default).data
	return t
}

// maxTypes leaves half of a command's 16 bits for histories.
const maxTypes = math.MaxUint16 / 2

func (w *World) register(t *Type) error {
	if w.typesByName[t.name] != nil {
		return fmt.Errorf("%q is declared twice; give each type its own name", t.name)
	}
	err := w.enrol(t)
	if err == nil {
		w.typesByName[t.name] = t
	}
	return err
}

// enrol gives a type its id. Until it has a name in the world too, it is dormant.
func (w *World) enrol(t *Type) error {
	if len(w.types) >= maxTypes {
		return fmt.Errorf("%q is one type too many: a world holds %d", t.name, len(w.types))
	}
	if t.owner == nil {
		t.owner = w.owners[0]
	}
	if t.role == RoleResource {
		t.value, t.shadow = t.newRows(1), t.newRows(1)
		t.copy(t.value, t.defaults)
	}
	t.chooseKernel()
	t.id = len(w.types)
	w.types = append(w.types, t)
	return nil
}

// DefineAction adds a command of the host's own. Systems record it with
// [Tick.DoBytes], and apply is called in its turn among their other commands,
// with provisional handles made real. Apply may change the world directly.
func (w *World) DefineAction(s *schema.Schema, apply func(value []byte)) (*Type, error) {
	return w.DefineTailedAction(s, func(value []byte, _ *Type, _ []byte) { apply(value) })
}

// DefineTailedAction is [World.DefineAction] for a command that carries more bytes; see [Tick.DoWithTail].
// A [CommitHook] is not shown these.
func (w *World) DefineTailedAction(s *schema.Schema, apply func(value []byte, tailType *Type, tail []byte)) (*Type, error) {
	t, err := w.Define(TypeSpec{Schema: s, Role: RoleAction})
	t.apply = apply
	return t, err
}

// Type finds a type by name, or returns nil.
func (w *World) Type(name string) *Type { return w.typesByName[name] }

// Types lists the types in the order of their definition.
func (w *World) Types() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for _, t := range w.types {
			if w.typesByName[t.name] == t && !yield(t) {
				return
			}
		}
	}
}

// Watch calls hook just after an entity gains the component and just before it
// loses it. Unlike an observer it runs in the middle of a commit, so it suits
// side tables, and must not add or remove anything. A component has one hook.
func (w *World) Watch(component Typed, hook func(Entity, Reason)) {
	component.Type().hook = hook
	for _, table := range component.Type().tables {
		table.listWatched()
	}
}

// heard reports whether something is told of each entity that gains or loses the component.
func (t *Type) heard() bool { return t.hook != nil || t.channel != nil }

func (t *Type) watched() bool { return t.heard() || t.tracker != nil || t.indexed }

func (t *Type) touch() { t.version.Add(1) }

// Value is one value of a type.
type Value struct {
	typ  *Type
	data unsafe.Pointer
}

// ValueBytes copies a value that is laid out as the type's schema says.
func (t *Type) ValueBytes(value []byte) Value {
	v := Value{t, t.newRows(1)}
	copy(t.bytes(v.data), value)
	return v
}

func (t *Type) bytes(data unsafe.Pointer) []byte { return unsafe.Slice((*byte)(data), t.size) }

// scratch is room for one component or event, for use outside systems.
func (t *Type) scratch() unsafe.Pointer {
	if t.shadow == nil {
		t.shadow = t.newRows(1)
	}
	return t.shadow
}

// newRows never returns nil, so that nil can mean absent even for a marker.
func (t *Type) newRows(n int) unsafe.Pointer {
	if t.allocate != nil {
		return t.allocate(n)
	}
	// The spare word keeps a pointer to the end of the rows inside the allocation.
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, uintptr(n)*t.size/8+1)))
}

func (t *Type) copy(to, from unsafe.Pointer) {
	if t.assign != nil {
		t.assign(to, from)
		return
	}
	copyBytes(to, from, t.size)
}

func copyBytes(to, from unsafe.Pointer, size uintptr) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

func (t *Type) copyRows(to, from unsafe.Pointer, n int) {
	size := uintptr(n) * t.size
	if t.assign == nil {
		copyBytes(to, from, size)
		return
	}
	for at := uintptr(0); at < size; at += t.size {
		t.assign(unsafe.Add(to, at), unsafe.Add(from, at))
	}
}
