package mod

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/modhost/modhost/schema"
)

// Component declares T as data on entities; an empty struct is a marker. Fields may
// be booleans, sized numbers, [Entity], asset references, [Text], and arrays and
// structs of those.
//
// A plain name declares a type of this mod. "Group:Name/Type" is a dependency's and
// "host/Type" the embedder's: T then needs only the fields that this mod uses, in
// any order. The same goes for every other kind of type.
func Component[T any](name string, options ...TypeOption) {
	addType[T](name, abiRoleComponent, options)
}

// Event declares T as a message, to [Send] and to [Handle].
func Event[T any](name string, options ...TypeOption) { addType[T](name, abiRoleEvent, options) }

// Resource declares T as one value for the whole world. See [ReadResource] and [WriteResource].
func Resource[T any](name string, options ...TypeOption) { addType[T](name, abiRoleResource, options) }

// Settings declares T as a resource that the operator fills in, and that no system writes.
func Settings[T any](name string, options ...TypeOption) { addType[T](name, abiRoleSettings, options) }

// TypeOption says more about a type that the mod owns.
type TypeOption func(*dataType)

// Default gives a type the value that it starts from, in place of zeros.
func Default[T any](value T) TypeOption { return func(d *dataType) { d.defaults = value } }

// ReadOnly lets other mods read a type, but not write, add, remove or send it.
func ReadOnly() TypeOption { return func(d *dataType) { d.ReadOnly = true } }

// Cancellable lets handlers change an event, or cancel it with [Tick.Cancel].
func Cancellable() TypeOption { return func(d *dataType) { d.Cancellable = true } }

// Formerly gives the name that the type had before, so that a reload keeps its data.
func Formerly(name string) TypeOption { return Renamed(name, "") }

// Renamed says that the field or nested struct now called present had the name former,
// so that a reload keeps its values. A nested name is dotted: "Home.X".
func Renamed(former, present string) TypeOption {
	return func(d *dataType) { d.renames = append(d.renames, rename{former, present}) }
}

// Discard lets a reload or a load drop the stored values of a field or nested struct
// that has gone, or no longer fits. Former is the name that it had.
func Discard(former string) TypeOption {
	return func(d *dataType) { d.discards = append(d.discards, former) }
}

// Unsaved makes a component or a resource return to its default when a save is loaded.
func Unsaved() TypeOption { return func(d *dataType) { d.handling.Unsaved = true } }

type rename struct{ former, present string }

type dataType struct {
	abiDeclareType
	name, folder string
	number       uint32
	key          typeKey
	defaults     any
	renames      []rename
	discards     []string
	handling     abiDeclareHandling
	// describe is called late, because a field may refer to a kind of asset that is not declared yet.
	describe func() (*schema.Schema, error)
}

func addType[T any](name string, role abiRole, options []TypeOption) *dataType {
	d := addTypeByKey(keyOf[T](), name, role)
	for _, option := range options {
		option(d)
	}
	d.describe = func() (*schema.Schema, error) { return schema.Of(name, defaultOf[T](d)) }
	return d
}

func defaultOf[T any](d *dataType) T {
	value, ok := d.defaults.(T)
	if !ok && d.defaults != nil {
		misuse("the default of %q is a %T; give mod.Default a %s", d.name, d.defaults, d.key.name())
	}
	return value
}

func addTypeByKey(key typeKey, name string, role abiRole) *dataType {
	mustBeLoading("a type")
	d := &dataType{name: name, key: key, number: uint32(len(declared.types) + 1)}
	d.Role = role
	d.describe = func() (*schema.Schema, error) { return schema.OfType(name, key.goType()) }
	declared.types = append(declared.types, d)
	return d
}

func (d *dataType) isResource() bool { return d.Role == abiRoleResource || d.Role == abiRoleSettings }

func (d *dataType) declare() {
	s, err := d.describe()
	if err != nil {
		misuse("%v", err)
	}
	d.Size = uint32(s.Size)
	declaration(kindDeclareType, d.abiDeclareType, d.name)
	declareFields(s)
	d.declareOptions(s)
}

func declareFields(s *schema.Schema) {
	for _, f := range s.Fields {
		field := abiDeclareField{Offset: uint32(f.Offset), Count: uint32(f.Count), Kind: abiFieldKind(f.Kind)}
		field.AssetKind.Set(f.AssetKind)
		declaration(kindDeclareField, field, f.Name)
		if f.Wire != (schema.Wire{}) {
			declaration(kindDeclareWire, abiDeclareWire{Precision: f.Precision, Secrecy: abiSecrecy(f.Secrecy)}, f.Name)
		}
	}
}

func (d *dataType) declareOptions(s *schema.Schema) {
	if d.handling != (abiDeclareHandling{}) {
		declaration(kindDeclareHandling, d.handling, "")
	}
	if d.defaults != nil {
		declaration(kindDeclareDefault, abiDeclareDefault{}, string(s.Default))
	}
	for _, r := range d.renames {
		declaration(kindDeclareRename, abiDeclareRename{Former: TextOf[[128]byte](r.former)}, r.present)
	}
	for _, former := range d.discards {
		declaration(kindDeclareDiscard, abiDeclareDiscard{}, former)
	}
	if d.folder != "" {
		declaration(kindDeclareFolder, abiDeclareFolder{}, d.folder)
	}
}

// typeKey stands for a Go type T by holding a *T.
type typeKey struct{ pointer any }

func keyOf[T any]() typeKey { return typeKey{(*T)(nil)} }

// address is that of the runtime's descriptor of *T, the first word of an interface.
func (k typeKey) address() uintptr { return *(*uintptr)(unsafe.Pointer(&k)) }

func (k typeKey) goType() reflect.Type { return reflect.TypeOf(k.pointer).Elem() }

func (k typeKey) name() string { return strings.TrimPrefix(k.goType().String(), "main.") }

// typeTable finds a declared type for every command. It is an open-addressed hash
// table, never full, because a Go map takes several calls and calls are slow in Wasm.
var typeTable []typeEntry

type typeEntry struct {
	address uintptr
	// number repeats the type's, which saves a command a load and a check.
	number uint32
	*dataType
}

// entry returns where k is in the table, or else the empty place where it would go.
func (k typeKey) entry() *typeEntry {
	address := k.address()
	for i := address >> 5; ; i++ {
		if e := &typeTable[i&uintptr(len(typeTable)-1)]; e.address == address || e.address == 0 {
			return e
		}
	}
}

func indexTypes() {
	size := 64
	for size < 4*len(declared.types) {
		size *= 2
	}
	typeTable = make([]typeEntry, size)
	for _, d := range declared.types {
		if d.Role == abiRoleParameters {
			continue // Conditions may share a Go type, and nothing looks theirs up.
		}
		e := d.key.entry()
		if e.dataType != nil {
			misuse("%s is declared as both %q and %q; declare each Go type once, and built-in types not at all",
				d.key.name(), e.name, d.name)
		}
		*e = typeEntry{d.key.address(), d.number, d}
	}
}

// find returns the declared type. User says who wants it, and declarer which function declares such types.
func (k typeKey) find(user, declarer string) *dataType {
	d := k.entry().dataType
	if d == nil {
		k.undeclared(user, declarer)
	}
	return d
}

func (k typeKey) undeclared(user, declarer string) {
	misuse("%s uses %s, which is not declared; call mod.%s[%[2]s](%[2]q) in an init function", user, k.name(), declarer)
}
