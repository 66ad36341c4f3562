package bindgen

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// The model is what emitters see. Mods choose its names, so it keeps them in three
// types: an ident is safe as code, a note is safe in any comment, and a string
// must be quoted.

// dependency is a mod, and the types that it owns.
type dependency struct {
	// name is unique among the dependencies, whatever its case and underscores.
	name ident
	// title is the mod's id and version.
	title  note
	types  []*dataType
	tables []*tableType
	// nested are the structs that fields have, each after those that it holds.
	nested []*structure
	// omitted says which types have no binding, and why.
	omitted []note
}

// dataType is a component, event, resource, settings or kind of asset.
type dataType struct {
	structure
	owner *dependency
	// link is the name to declare it by, such as "acme:core/Purse". It is valid UTF-8 without control characters.
	link                  string
	role                  abi.Role
	readOnly, cancellable bool
	// audience is "Viewers", "Owner", or empty. Compilers want it for what is told or shown to a player.
	audience string
	// about finishes a sentence that starts with the type's name.
	about note
	// omitted says which fields are left out, and why. The host leaves those alone.
	omitted []note
	// defaults is the owner's, and defaultName a free name for it beside the types.
	defaults    value
	defaultName ident
}

type structure struct {
	// name is unique in its dependency, whatever its case and underscores.
	name   ident
	fields []field
}

type field struct {
	// name links to the owner's field in any spelling, and with underscores added.
	name ident
	shape
}

type form int

const (
	formScalar form = iota // one element of kind, which is not text
	formText               // length bytes
	formVec3               // the float32 fields X, Y and Z
	formArray              // length of element
	formStruct             // nested
	formString             // any length, in a table
	formList               // any number of element, in a table
)

// shape is the type of a field.
type shape struct {
	form    form
	kind    schema.Kind
	length  int
	element *shape
	nested  *structure
	// listName is a free name for a list's type.
	listName ident
	// A reference is to one of the host's kinds of asset, such as "Effect"; to a
	// kind of this dependency or an earlier one; or, with neither set, to any asset.
	hostKind ident
	modKind  *dataType
}

// fields returns those of a struct or a vector.
func (s shape) fields() []field {
	if s.form == formVec3 {
		axis := shape{kind: schema.KindFloat32}
		return []field{{ident{"x"}, axis}, {ident{"y"}, axis}, {ident{"z"}, axis}}
	}
	return s.nested.fields
}

// value is a default. Its shape says which parts count.
type value struct {
	// zero says that all its bytes are.
	zero bool
	// literal is a scalar as all C-like languages write it: true, -3, 0.5, 1e+20. It is
	// empty for a reference, an infinity, a NaN and -0, which only bits can give.
	literal string
	bits    uint64
	// text is valid UTF-8.
	text string
	// items are an array's elements, or the fields of a struct or vector.
	items []value
}
