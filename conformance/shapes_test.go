package conformance_test

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/modhost/modhost/abi"
)

// A shape is one thing that the generators must be able to write. Records and built-in
// types that have only the shapes of others need no part of their own in the suite.

func recordShapes(r abi.Record) []string {
	switch {
	case r.Core:
		return []string{"the hand-wrapped record " + r.Body.Name()}
	case r.Class == abi.Command:
		return append(fieldShapes(r.Body), "a command")
	}
	answer := "yes or no"
	if r.Many {
		answer = "many rows"
	} else if r.Row != nil {
		answer = "one row"
	}
	shapes := []string{fmt.Sprintf("a look-up that answers %s, with keys: %t", answer, r.Key != nil)}
	if r.Key != nil {
		shapes = append(fieldShapes(r.Key), shapes[0], "a key that is "+kindOf(r.Key))
	}
	if r.Row != nil {
		shapes = append(append(shapes, fieldShapes(r.Row)...), fmt.Sprintf("%s of a struct: %t", answer, r.Row.Kind() == reflect.Struct))
	}
	for field := range r.Body.Fields() {
		shapes = append(shapes, "a look-up's parameter that is "+parameterKindOf(field.Type))
	}
	return append(shapes, fieldShapes(r.Body)...)
}

func builtinShapes(b abi.Builtin) []string {
	return append(fieldShapes(b.Type),
		fmt.Sprintf("a built-in of role %d, read-only: %t, cancellable: %t", b.Role, b.ReadOnly, b.Cancellable),
		fmt.Sprintf("a built-in of role %d, with fields: %t", b.Role, b.Type.NumField() > 0))
}

func fieldShapes(t reflect.Type) (shapes []string) {
	switch {
	case t.Kind() == reflect.Array:
		return append(fieldShapes(t.Elem()), "a field that is "+kindOf(t.Elem()))
	case t.Kind() == reflect.Struct && kindOf(t) != "a text":
		for field := range t.Fields() {
			shapes = append(append(shapes, "a field that is "+kindOf(field.Type)), fieldShapes(field.Type)...)
		}
	}
	return shapes
}

// parameterKindOf tells apart only what a generator does. Other values are passed on as they are.
func parameterKindOf(t reflect.Type) string {
	if kind := kindOf(t); kind == "a text" || kind == "any asset" || kind == "an array" {
		return kind
	}
	return "a plain value"
}

func kindOf(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[abi.Entity]():
		return "an entity"
	case t == reflect.TypeFor[abi.Asset]():
		return "any asset"
	case strings.HasPrefix(t.Name(), "Text["):
		return "a text"
	case t.Kind() == reflect.Array:
		return "an array"
	case t.Kind() == reflect.Struct:
		return "a struct"
	case t.PkgPath() == "" && strings.Contains(t.Name(), "int"):
		return "an " + strings.TrimRight(t.Name(), "0123456789")
	case t.PkgPath() == "":
		return "a " + t.Name()
	case t.Kind() == reflect.Uint8:
		return "an enum"
	}
	return "a reference"
}
