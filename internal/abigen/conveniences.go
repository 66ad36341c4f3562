package abigen

import (
	"reflect"
	"slices"

	"github.com/modhost/modhost/abi"
)

// The choices that every emitter makes alike.

// basics are the components that Rust and Zig declare unasked. Their compilers cannot
// list the types that commands name, so the other built-ins are declared as a mod's own are.
var basics = []reflect.Type{
	reflect.TypeFor[abi.Position](), reflect.TypeFor[abi.Velocity](), reflect.TypeFor[abi.NonTicking](),
	reflect.TypeFor[abi.Living](), reflect.TypeFor[abi.Player](), reflect.TypeFor[abi.Activity](),
}

// hostKind is how a module names a reference's kind of asset, so that a kind of its own cannot take its place.
func hostKind(t reflect.Type) string { return abi.HostPrefix + assetKind(t) }

// namedAssets lists the references that a mod can make from an id in its code. A player's comes from the host.
func (m *model) namedAssets() []reflect.Type {
	return slices.DeleteFunc(slices.Clone(m.references), func(t reflect.Type) bool { return t == reflect.TypeFor[abi.PlayerID]() })
}

// alwaysAnswers reports whether a look-up has one row and no key that could be unknown, so that its function returns just that row.
func alwaysAnswers(r abi.Record) bool { return r.Key == nil && r.Row != nil && !r.Many }

// soleText returns the field of a key that holds only a text. A look-up for one such key takes a string.
func soleText(key reflect.Type) (field reflect.StructField, ok bool) {
	if key.Kind() != reflect.Struct || key.NumField() != 1 {
		return field, false
	}
	return key.Field(0), isText(key.Field(0).Type)
}
