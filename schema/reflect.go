package schema

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
)

// ErrNotPlain is why [Of] refuses a type with pointers, strings, slices or maps.
var ErrNotPlain = errors.New("not plain data")

// Reference is implemented by named uint64 types that refer to one kind of asset.
type Reference interface{ AssetKind() string }

// Of describes the struct T, whose default value is the one given. Fields may
// be booleans, sized integers, floats, [Entity], a [Reference], [Text], and
// arrays and structs of those. Fields named _ are padding. A field's `wire` tag may hold "precision=0.01", and "owner" or "server".
func Of[T any](name string, defaults T) (*Schema, error) {
	return describe(name, reflect.TypeFor[T](), Bytes(&defaults))
}

// OfType is [Of] for a type that is known only at run time, with a default of zeros.
func OfType(name string, t reflect.Type) (*Schema, error) { return describe(name, t, nil) }

func describe(name string, t reflect.Type, defaults []byte) (*Schema, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is a %s; wrap it in a struct, so that its value has a field name", name, t.Kind())
	}
	s := &Schema{Name: name, Size: int(t.Size())}
	if err := s.addStruct(t, "", 0); err != nil {
		return nil, err
	}
	s.Default = defaults
	if err := s.Check(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Schema) addStruct(t reflect.Type, prefix string, offset int) error {
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Name == "_" {
			continue
		}
		if err := s.add(f.Type, prefix+f.Name, offset+int(f.Offset)); err != nil {
			return err
		}
		if tag, tagged := f.Tag.Lookup("wire"); tagged {
			wire, err := parseWire(tag)
			if err != nil {
				return fmt.Errorf("field %q of %s: %w", prefix+f.Name, s.Name, err)
			}
			if err := s.SetWire(prefix+f.Name, wire); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Schema) add(t reflect.Type, name string, offset int) error {
	if f, ok := leaf(t); ok {
		f.Name, f.Offset = name, offset
		s.Fields = append(s.Fields, f)
		return nil
	}
	switch t.Kind() {
	case reflect.Struct:
		return s.addStruct(t, name+".", offset)
	case reflect.Array:
		for i := range t.Len() {
			if err := s.add(t.Elem(), name+"."+strconv.Itoa(i), offset+i*int(t.Elem().Size())); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("field %q of %s is a %s, which is %w; use a sized number such as int32, a fixed array or a bounded Text",
		name, s.Name, t, ErrNotPlain)
}

var scalarKinds = [...]Kind{
	reflect.Bool: KindBool, reflect.Int8: KindInt8, reflect.Uint8: KindUint8,
	reflect.Int16: KindInt16, reflect.Uint16: KindUint16, reflect.Int32: KindInt32,
	reflect.Uint32: KindUint32, reflect.Int64: KindInt64, reflect.Uint64: KindUint64,
	reflect.Float32: KindFloat32, reflect.Float64: KindFloat64,
}

// leaf describes t if it is one field: a scalar, a text or an array of scalars.
func leaf(t reflect.Type) (Field, bool) {
	if t.Kind() == reflect.Array {
		f, ok := scalar(t.Elem())
		f.Count = t.Len()
		return f, ok
	}
	// A struct that embeds a Text has its methods too, but not its field.
	if t.Kind() == reflect.Struct && t.Implements(reflect.TypeFor[interface{ isText() }]()) && t.Field(0).Type.Kind() == reflect.Array {
		return Field{Kind: KindText, Count: int(t.Size())}, true
	}
	return scalar(t)
}

func scalar(t reflect.Type) (Field, bool) {
	if int(t.Kind()) >= len(scalarKinds) || scalarKinds[t.Kind()] == 0 {
		return Field{}, false
	}
	f := Field{Kind: scalarKinds[t.Kind()], Count: 1}
	switch value := reflect.Zero(t).Interface().(type) {
	case Entity:
		f.Kind = KindEntity
	case Asset:
		f.Kind = KindAsset
	case Reference:
		if f.Kind == KindUint64 {
			f.Kind, f.AssetKind = KindAsset, value.AssetKind()
		}
	}
	return f, true
}
